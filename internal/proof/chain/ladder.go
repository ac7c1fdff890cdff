package chain

import (
	"context"
	"math/big"

	"github.com/minwidth/minwidth/interval"
)

const (
	shortestRun = 16
	maxDegree   = 48
	// maxExponent limits the binary exponent of each W, and the sum of those of the gains.
	// With maxDegree it keeps every number far from big.Float's underflow, which would round
	// an upper bound down to 0.
	maxExponent = 1 << 23
)

// ladder bounds the steps W ↦ expm1(μW) from one side.
type ladder struct {
	rounding
	bits      int
	gains     []*big.Float // μ
	exponents int
	// runs[level][i] composes the i-th run of shortestRun<<level steps.
	runs [][]*run
}

func newLadder(bits int, mode big.RoundingMode) *ladder {
	return &ladder{rounding: rounding{precisionFor(bits), mode}, bits: bits}
}

// end returns the ladder's side of x.
func (l *ladder) end(x *interval.Interval) *big.Float {
	if l.isUp() {
		return x.Hi()
	}
	return x.Lo()
}

func isModerate(x *big.Float) bool {
	exponent := x.MantExp(nil)
	return x.Sign() > 0 && !x.IsInf() && max(exponent, -exponent) <= maxExponent
}

// push appends the step with the given gain.
func (l *ladder) push(gain *interval.Interval) error {
	exponent := l.end(gain).MantExp(nil)
	if !isModerate(l.end(gain)) || l.exponents > maxExponent {
		return ErrPrecision
	}
	l.exponents += max(exponent, -exponent)
	l.gains = append(l.gains, l.new().Set(l.end(gain)))
	return nil
}

// composeRuns builds the runs that the steps pushed so far have completed.
func (l *ladder) composeRuns(ctx context.Context, threads int) error {
	degree := min(l.bits/3+2, maxDegree)
	for level := 0; shortestRun<<level <= len(l.gains); level++ {
		if level == len(l.runs) {
			l.runs = append(l.runs, nil)
		}
		built := len(l.runs[level])
		fresh := make([]*run, len(l.gains)/(shortestRun<<level)-built)
		err := forEach(ctx, threads, len(fresh), func(k int) {
			if i := built + k; level == 0 {
				fresh[k] = l.runOf(l.gains[i*shortestRun:(i+1)*shortestRun], degree)
			} else {
				fresh[k] = l.compose(l.runs[level-1][2*i+1], l.runs[level-1][2*i])
			}
		})
		if err != nil {
			return err
		}
		l.runs[level] = append(l.runs[level], fresh...)
	}
	return nil
}

// climb takes jet through the first steps. jet[k] bounds the k-th derivative of W over k!,
// for k up to 2 at most. It fails if W leaves the moderate range, or ctx ends.
func (l *ladder) climb(ctx context.Context, jet []big.Float, steps int) bool {
	c := climber{ladder: l, jet: jet, outer: l.zeros(len(jet)), scratch: l.zeros(3), z: l.prec.new(), value: l.prec.new()}
	for done := 0; isModerate(&jet[0]) && ctx.Err() == nil; c.chainRule() {
		if done == steps {
			return true
		}
		if length := c.longestRun(done, steps); length > 0 {
			done += length
			continue
		}
		if !c.step(l.gains[done]) {
			return false
		}
		done++
	}
	return false
}

// climber holds the state of one climb. outer is the jet of the latest run or step, at jet[0].
type climber struct {
	*ladder
	jet, outer, scratch []big.Float
	z, value            *interval.Interval
}

// longestRun evaluates the longest accurate run that starts after done steps and ends
// within steps. It returns its length, or 0 if there is none.
func (c *climber) longestRun(done, steps int) int {
	if len(c.runs) == 0 || done%shortestRun != 0 {
		return 0
	}
	log2W := log2(&c.jet[0])
	for level := len(c.runs) - 1; level >= 0; level-- {
		length := shortestRun << level
		if done%length != 0 || done+length > steps || done/length >= len(c.runs[level]) {
			continue
		}
		h := c.runs[level][done/length]
		if degree := h.degreeFor(log2W, c.bits); degree > 0 && h.at(c.outer, &c.jet[0], degree, &c.scratch[0]) {
			return length
		}
	}
	return 0
}

// step evaluates expm1(μW), unless that would be immoderately large.
func (c *climber) step(gain *big.Float) bool {
	z := c.scratch[0].Mul(gain, &c.jet[0])
	if z.Cmp(big.NewFloat(maxExponent)) > 0 {
		return false
	}
	c.outer[0].Set(c.end(c.value.Expm1(c.z.SetFloat(z))))
	if len(c.outer) > 1 {
		c.outer[1].Mul(interval.AddRounded(z, &c.outer[0], big.NewFloat(1)), gain)
	}
	if len(c.outer) > 2 {
		c.outer[2].Mul(z.Mul(&c.outer[1], gain), big.NewFloat(0.5))
	}
	return true
}

func (c *climber) chainRule() {
	a, b, t := &c.scratch[0], &c.scratch[1], &c.scratch[2]
	if len(c.jet) > 2 {
		a.Mul(t.Mul(&c.jet[1], &c.jet[1]), &c.outer[2])
		interval.AddRounded(&c.jet[2], a, b.Mul(&c.jet[2], &c.outer[1]))
	}
	if len(c.jet) > 1 {
		c.jet[1].Set(t.Mul(&c.jet[1], &c.outer[1]))
	}
	c.jet[0].Set(&c.outer[0])
}
