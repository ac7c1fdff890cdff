package supnorm

import (
	"math"
	"math/big"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/search"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/number"
)

// hopeless limits the work on an error that may be zero. It allows three times as much if the error
// is at least known not to be.
func (r *run) hopeless(lower *big.Float) (Reason, search.Work) {
	threshold := r.goal.threshold(lower, r.negligible(), lower.Prec()+64)
	switch {
	case lower.Sign() == 0 && threshold.Cmp(r.negligible()) <= 0:
		return ReasonTooSmall, search.Patience
	case threshold.Cmp(new(big.Float).SetMantExp(r.scale(), search.Resolution)) <= 0:
		return ReasonTooSmall, 3 * search.Patience
	}
	return "", 0
}

// negligible is the error below which a search that has found none stops looking.
func (r *run) negligible() *big.Float {
	scale := big.NewFloat(1)
	if s := r.scale(); s.Sign() > 0 && s.Cmp(scale) < 0 {
		scale.Set(s)
	}
	return scale.SetMantExp(scale, search.Resolution)
}

// targetScale is the largest value of the target at a few scattered points of the box.
func (p Problem) targetScale() *big.Float {
	const prec = 64
	scale := new(big.Float)
	for _, start := range []float64{0.19, 0.53, 0.87} {
		point := make([]*interval.Interval, len(p.Domain.Sides))
		for i, side := range p.Domain.Sides {
			_, fraction := math.Modf(start + 0.382*float64(i))
			point[i] = along(side, interval.New(prec).SetFloat64(fraction))
		}
		for _, value := range p.Target.Enclose(point, prec) {
			if !value.IsEmpty() {
				scale = number.Max(scale, value.Mig())
			}
		}
	}
	return scale
}

// along returns the point a fraction of the way along a side, or along a unit stretch at
// the finite end of an unbounded one.
func along(side expr.Side, fraction *interval.Interval) *interval.Interval {
	enclose := func(c *expr.Const) *interval.Interval { return c.Enclose(interval.New(fraction.Prec())) }
	switch {
	case side.Lo != nil && side.Hi != nil:
		low, high := enclose(side.Lo), enclose(side.Hi)
		return low.Add(low, high.Mul(high.Sub(high, low), fraction))
	case side.Lo != nil:
		return fraction.Add(enclose(side.Lo), fraction)
	case side.Hi != nil:
		return fraction.Sub(enclose(side.Hi), fraction)
	}
	return fraction
}
