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
	maxExponent     = 1 << maxExponentBits
	maxExponentBits = 23
)

// ladder bounds the steps W ↦ expm1(μW) from one side.
type ladder struct {
	rounding
	gains     []positive // μ
	exponents int
	// runs[level][i] composes the i-th run of shortestRun<<level steps.
	runs [][]*run
}

func newLadder(side rounding) *ladder { return &ladder{rounding: side} }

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
	l.gains = append(l.gains, l.zeros(1)...)
	l.setFloat(&l.gains[len(l.gains)-1], l.end(gain))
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
				fresh[k] = l.calculator().runOf(l.gains[i*shortestRun:(i+1)*shortestRun], degree)
			} else {
				fresh[k] = l.calculator().compose(l.runs[level-1][2*i+1], l.runs[level-1][2*i])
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
func (l *ladder) climb(ctx context.Context, jet []positive, steps int) bool {
	c := climber{calculator: l.calculator(), runs: l.runs, jet: jet, outer: l.zeros(len(jet))}
	for done := 0; jet[0].isModerate() && ctx.Err() == nil; c.chainRule() {
		if done == steps {
			return true
		}
		if length := c.longestRun(done, steps); length > 0 {
			done += length
			continue
		}
		if !c.step(&l.gains[done]) {
			return false
		}
		done++
	}
	return false
}

// climber holds the state of one climb. outer is the jet of the latest run or step, at jet[0].
type climber struct {
	*calculator
	runs       [][]*run
	jet, outer []positive
}

// longestRun evaluates the longest accurate run that starts after done steps and ends
// within steps. It returns its length, or 0 if there is none.
func (c *climber) longestRun(done, steps int) int {
	if len(c.runs) == 0 || done%shortestRun != 0 {
		return 0
	}
	log2W := c.jet[0].log2()
	for level := len(c.runs) - 1; level >= 0; level-- {
		length := shortestRun << level
		if done%length != 0 || done+length > steps || done/length >= len(c.runs[level]) {
			continue
		}
		h := c.runs[level][done/length]
		if degree := h.degreeFor(log2W, c.bits); degree > 0 && c.expand(c.outer, h, &c.jet[0], degree) {
			return length
		}
	}
	return 0
}

// step evaluates expm1(μW), unless that would be immoderately large.
func (c *climber) step(gain *positive) bool {
	value := &c.outer[0]
	if c.mul(value, gain, &c.jet[0]); value.magnitude() > maxExponentBits {
		return false
	}
	c.expm1(value, value)
	if len(c.outer) > 1 {
		c.mulAdd(&c.outer[1], value, gain, gain)
	}
	if len(c.outer) > 2 {
		c.mul(&c.outer[2], &c.outer[1], gain)
		c.divide(&c.outer[2], &c.outer[2], 2)
	}
	return true
}

// chainRule uses up outer.
func (c *climber) chainRule() {
	if len(c.jet) > 2 {
		c.mul(&c.outer[2], &c.outer[2], &c.jet[1])
		c.mul(&c.jet[2], &c.jet[2], &c.outer[1])
		c.mulAdd(&c.jet[2], &c.outer[2], &c.jet[1], &c.jet[2])
	}
	if len(c.jet) > 1 {
		c.mul(&c.jet[1], &c.jet[1], &c.outer[1])
	}
	c.set(&c.jet[0], &c.outer[0])
}
