package supnorm

import (
	"context"
	"math/big"
	"strconv"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/cutoff"
)

// farthest returns a point of a bounded domain at which the networks are far apart, and a
// proved lower bound on their distance there. The point is nil if none was found.
func farthest(ctx context.Context, difference graph.Function, domain *expr.Domain) (*big.Float, []expr.Const) {
	ctx, cancel := cutoff.Grace(ctx)
	defer cancel()
	low, high := floatEnds(domain.Sides)
	x := ascend(ctx, difference, low, high)
	// Constraints may cut the point off. Then it retreats towards the centre.
	for _, share := range []float64{1, 0.99, 0.9, 0.7, 0.5, 0.25, 0.1, 0} {
		point := make([]expr.Const, len(x))
		for i, side := range domain.Sides {
			point[i] = shortCoordinate(side, share*x[i]+(1-share)*(low[i]/2+high[i]/2))
		}
		if domain.Contains(point) {
			return sizeAt(ctx, difference, point), point
		}
	}
	return new(big.Float), nil
}

// floatEnds rounds the ends of the sides. An infinite end becomes the other one, or else 0.
func floatEnds(sides []expr.Side) (low, high []float64) {
	for _, side := range sides {
		lo, hi := finiteEnds(side)
		l, _ := lo.Float64()
		h, _ := hi.Float64()
		low, high = append(low, l), append(high, h)
	}
	return low, high
}

func finiteEnds(side expr.Side) (lo, hi expr.Const) {
	switch {
	case side.Lo != nil && side.Hi != nil:
		return *side.Lo, *side.Hi
	case side.Lo != nil:
		return *side.Lo, *side.Lo
	case side.Hi != nil:
		return *side.Hi, *side.Hi
	}
	return lo, hi
}

// centreOf returns a point of a box.
func centreOf(sides []expr.Side) []expr.Const {
	low, high := floatEnds(sides)
	point := make([]expr.Const, len(low))
	for i, side := range sides {
		point[i] = shortCoordinate(side, low[i]/2+high[i]/2)
	}
	return point
}

// shortCoordinate returns a short number of the side that is near x.
func shortCoordinate(side expr.Side, x float64) expr.Const {
	lo, hi := finiteEnds(side)
	low, _ := lo.Float64()
	high, _ := hi.Float64()
	if low < x && x < high {
		for _, digits := range []int{6, 12, 17} {
			c, err := expr.ParseConst(strconv.FormatFloat(x, 'g', digits, 64))
			if near, _ := c.Float64(); err == nil && max(near-x, x-near) <= 1e-5*(high-low) && side.Contains(c) {
				return c
			}
		}
	}
	if x >= high {
		return hi
	}
	return lo
}

// sizeAt is at most the largest size of an output at a point.
func sizeAt(ctx context.Context, f graph.Function, point []expr.Const) *big.Float {
	const bits = 64
	lower := new(big.Float)
	outputs, _ := f.At(ctx, point, bits) // none if the time is up
	for _, output := range outputs {
		if output.Enclosure.Defined() && output.Enclosure.Mig().Cmp(lower) > 0 {
			lower = output.Enclosure.Mig()
		}
	}
	return lower
}
