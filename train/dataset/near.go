package dataset

import (
	"math/rand/v2"
	"slices"

	"github.com/minwidth/minwidth/expr"
)

// Near returns for each point a random one of the domain, about that share of each side away.
// It returns the point itself where it finds no other.
func Near(domain *expr.Domain, points [][]float64, share float64, random *rand.Rand) [][]float64 {
	b, near := boxOf(domain), make([][]float64, len(points))
	for k, x := range points {
		near[k] = make([]float64, len(x))
		for i := range x {
			near[k][i] = x[i] + share*(b.hi[i]-b.lo[i])*random.NormFloat64()
		}
		b.clamp(near[k])
	}
	if domain.Where == nil {
		return near
	}
	constraints := newEvaluator(domain.Where)
	for range pullsPerPoint / 3 {
		b.pull(constraints, near)
	}
	for k, excess := range constraints.at(near) {
		if !(slices.Max(excess) <= pulledExcess) {
			near[k] = points[k]
		}
	}
	return near
}
