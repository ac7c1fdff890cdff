package compare

import (
	"context"
	"math/big"
	"strconv"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/network"
)

// farthest returns a point of a bounded domain at which the networks are far apart, and a
// proved lower bound on their distance there. The point is nil if none was found.
func farthest(ctx context.Context, a, b *network.Network, domain *expr.Domain) (*big.Float, []expr.Const) {
	ctx, cancel := cutoff.Grace(ctx)
	defer cancel()
	low, high := ends(domain)
	x := ascend(ctx, a, b, low, high)
	// Constraints may cut the point off. Then it retreats towards the centre.
	for _, share := range []float64{1, 0.99, 0.9, 0.7, 0.5, 0.25, 0.1, 0} {
		point := make([]expr.Const, len(x))
		for i, side := range domain.Sides {
			point[i] = coordinate(side, share*x[i]+(1-share)*(low[i]/2+high[i]/2))
		}
		if domain.Contains(point) {
			return distanceAt(ctx, a, b, point), point
		}
	}
	return new(big.Float), nil
}

// ends rounds the ends of the sides. An infinite end becomes the other one, or else 0.
func ends(domain *expr.Domain) (low, high []float64) {
	for _, side := range domain.Sides {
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

// centre returns a point of the domain's box.
func centre(domain *expr.Domain) []expr.Const {
	low, high := ends(domain)
	point := make([]expr.Const, len(low))
	for i, side := range domain.Sides {
		point[i] = coordinate(side, low[i]/2+high[i]/2)
	}
	return point
}

// coordinate returns a short number of the side that is near x.
func coordinate(side expr.Side, x float64) expr.Const {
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

// distanceAt is at most the largest |a - b| among the outputs at a point.
func distanceAt(ctx context.Context, a, b *network.Network, point []expr.Const) *big.Float {
	const bits = 96
	lower := new(big.Float)
	first, err := a.At(ctx, point, bits)
	if err != nil {
		return lower
	}
	second, err := b.At(ctx, point, bits)
	if err != nil {
		return lower
	}
	for k := range first {
		difference := interval.New(bits).Sub(first[k].Enclosure, second[k].Enclosure)
		if difference.Defined() && difference.Mig().Cmp(lower) > 0 {
			lower = difference.Mig()
		}
	}
	return lower
}
