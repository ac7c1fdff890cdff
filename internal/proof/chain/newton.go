package chain

import (
	"cmp"
	"context"
	"math"
	"math/big"

	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/number"
)

// maxSamples limits one search. The next pass goes on from where it ended.
const maxSamples = 200

// seeker chooses where to sample, in one piece after another. No bound depends on its choices.
type seeker struct {
	frame
	*piece
	curves *curves
	// bits is the relative accuracy wanted of the bounds.
	bits int
	// attained is the greatest error seen at a point. Upper bounds near it need no work.
	attained goal
	// skew is how far the last piece's peak was from its centre. Neighbours are much alike.
	skew *interval.Interval
}

func (k *seeker) refine(ctx context.Context, c *piece, f frame) {
	k.piece, k.frame = c, f
	// A good network meets the target near the middle of the frame.
	p := k.prec
	centre := p.quo(p.sub(p.new().Scale2(p.add(k.least, k.most), -1), k.intercept), k.slope)
	guess := p.add(centre, k.skew).Lo()
	if peak := k.seek(ctx, &k.peak, guess, k.stepToPeak); peak != nil {
		k.skew = p.sub(p.point(peak), centre)
	}
	k.seek(ctx, &k.kink, guess, func(s sample) *big.Float { return k.stepToValue(s, k.knee) })
}

func (k *seeker) isSettled(g *goal) bool { return isNear(g.bound, k.attained.bound, k.bits) }

// log2Size estimates the error, of which a bound that is still crude says little.
func (k *seeker) log2Size(g *goal) float64 {
	if k.attained.bound.Sign() > 0 {
		return log2(k.attained.bound)
	}
	return log2(g.bound)
}

// seek samples where Newton's method leads, and bisects when that stalls or strays. It
// returns where it would have looked next, if it settled the bound.
func (k *seeker) seek(ctx context.Context, g *goal, guess *big.Float, newton func(sample) *big.Float) *big.Float {
	if k.isSettled(g) {
		return nil
	}
	p := k.prec
	length := p.sub(k.hi, k.lo)
	left, right := number.Max(p.sub(k.lo, length).Lo(), k.curves.leftmost()), p.add(k.hi, length).Hi()
	x, lastStep := cmp.Or(g.x, guess), math.Inf(1)
	for range maxSamples {
		if x == nil || x.Cmp(left) <= 0 || x.Cmp(right) >= 0 {
			x, lastStep = p.new().Scale2(p.add(p.point(left), p.point(right)), -1).Lo(), math.Inf(1)
			if x.Cmp(left) <= 0 {
				return nil
			}
		}
		s, ok := k.curves.at(ctx, k.index, x)
		if !ok {
			right, x = x, nil
			continue
		}
		k.boundBySample(k.piece, s)
		isInside := s.value.Lo().Cmp(k.least.Hi()) >= 0 && s.value.Hi().Cmp(k.most.Lo()) <= 0
		if seen := p.sub(s.value, k.target(s.x)).Mig(); isInside && seen.Cmp(k.attained.bound) > 0 {
			k.attained = goal{seen, k.segment, x, k.log2Gain(s)}
		}
		step := newton(s)
		size := log2(step)
		var next *big.Float
		if !step.IsInf() {
			next = p.add(s.x, p.point(step)).Lo()
		}
		if k.isSettled(g) || size+k.log2Gain(s) <= k.log2Size(g)-float64(k.bits+2) {
			return next
		}
		if step.Sign() > 0 {
			left = x
		} else {
			right = x
		}
		if size > lastStep-1 {
			next = nil
		}
		x, lastStep = next, size
	}
	return nil
}

// stepToPeak heads for where the curve is parallel to the target, or for the nearer end of the frame.
func (k *seeker) stepToPeak(s sample) *big.Float {
	p := k.prec
	toParallel := logStep(p, s.slope, k.slope, p.new().Scale2(p.point(s.halfCurvature), 1))
	return number.Max(k.stepToValue(s, k.least), number.Min(toParallel, k.stepToValue(s, k.most)))
}

func (k *seeker) stepToValue(s sample, y *interval.Interval) *big.Float {
	p := k.prec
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
