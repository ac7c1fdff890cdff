package chain

import (
	"context"
	"math"
	"math/big"

	"github.com/minwidth/minwidth/interval"
)

// maxSamples limits one search. The next pass goes on from where it ended.
const maxSamples = 200

// seeker chooses where to sample one piece. No bound depends on its choices.
type seeker struct {
	frame
	*piece
	curves *curves
	// bits is the relative accuracy wanted of the bounds.
	bits int
	// attained is an error that some point has, or nearly. Bounds below it need no work.
	attained *big.Float
}

func (k *seeker) refine(ctx context.Context) {
	k.seek(ctx, &k.peak, k.stepToPeak)
	k.seek(ctx, &k.kink, func(s sample) *big.Float { return k.stepToValue(s, k.knee) })
}

// isSettled reports whether the bound is as close to an attained error as is wanted.
func (k *seeker) isSettled(g *goal) bool {
	excess := k.frame.prec.sub(k.frame.prec.point(g.bound), k.frame.prec.point(k.attained)).Hi()
	return excess.Sign() <= 0 || log2(excess) <= log2(g.bound)-float64(k.bits)
}

// seek samples where Newton's method leads, and bisects when that stalls or strays.
func (k *seeker) seek(ctx context.Context, g *goal, newton func(sample) *big.Float) {
	if k.isSettled(g) {
		return
	}
	p := k.frame.prec
	length := p.sub(k.hi, k.lo)
	left, right := greater(p.sub(k.lo, length).Lo(), k.curves.leftmost()), p.add(k.hi, length).Hi()
	x, lastStep := g.x, math.Inf(1)
	if x == nil {
		// A good network meets the target near the middle of the frame.
		middle := p.new().Scale2(p.add(k.least, k.most), -1)
		x = p.quo(p.sub(middle, k.intercept), k.slope).Lo()
	}
	for range maxSamples {
		if x == nil || x.Cmp(left) <= 0 || x.Cmp(right) >= 0 {
			x, lastStep = p.new().Scale2(p.add(p.point(left), p.point(right)), -1).Lo(), math.Inf(1)
			if x.Cmp(left) <= 0 {
				return
			}
		}
		s, ok := k.curves.at(ctx, k.index, x)
		if !ok {
			right, x = x, nil
			continue
		}
		k.boundBySample(k.piece, s)
		if s.value.Lo().Cmp(k.least.Hi()) >= 0 && s.value.Hi().Cmp(k.most.Lo()) <= 0 {
			k.attained = greater(k.attained, p.sub(s.value, k.target(s.x)).Mig())
		}
		if k.isSettled(g) {
			return
		}
		step := newton(s)
		size := log2(step)
		if size+max(log2(k.slope.Hi()), log2(s.slope.Hi())) <= log2(g.bound)-float64(k.bits+3) {
			return
		}
		if step.Sign() > 0 {
			left = x
		} else {
			right = x
		}
		if step.IsInf() || size > lastStep-1 {
			x = nil
		} else {
			x, lastStep = p.add(s.x, p.point(step)).Lo(), size
		}
	}
}

// stepToPeak heads for where the curve is parallel to the target, or for the nearer end of the frame.
func (k *seeker) stepToPeak(s sample) *big.Float {
	p := k.frame.prec
	toParallel := logStep(p, s.slope, k.slope, p.new().Scale2(p.point(s.halfCurvature), 1))
	return greater(k.stepToValue(s, k.least), lesser(toParallel, k.stepToValue(s, k.most)))
}

func (k *seeker) stepToValue(s sample, y *interval.Interval) *big.Float {
	p := k.frame.prec
	return logStep(p, s.height, p.sub(y, k.curves.floors[k.index].level), s.slope)
}

// logStep is Newton's step towards log(value) = log(wanted), or 0 if rounding hides it. The
// logarithms of the height and the slope are convex, and nearly straight far to the left.
func logStep(p precision, value, wanted, derivative *interval.Interval) *big.Float {
	if wanted.Lo().Sign() <= 0 {
		return new(big.Float).SetInf(true)
	}
	difference := p.sub(wanted, value)
	if difference.ContainsZero() {
		return new(big.Float)
	}
	if log2(difference.Mag()) > log2(value.Lo())-16 {
		logRatio := math.Ln2 * (log2(wanted.Lo()) - log2(value.Lo()))
		difference.Mul(value, p.new().SetFloat64(logRatio))
	}
	step, _ := p.quo(difference, derivative).MidRad()
	return step
}
