package dataset

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/train/internal/model"
)

const (
	// overhang is the share of the points that land on the faces of a box of four or more sides.
	overhang = 0.05
	// triesPerPoint bounds the candidates drawn for each point wanted.
	triesPerPoint = 16
	// pullsPerPoint bounds the Newton steps that pull one candidate into the domain.
	pullsPerPoint = 12
	// pulledExcess is by how much a point may break a constraint, which lets equations be met.
	pulledExcess = 1e-12
)

// box is a domain's sides in float64.
type box struct{ lo, hi []float64 }

// boxOf needs a bounded domain.
func boxOf(d *expr.Domain) (b box) {
	for _, side := range d.Sides {
		lo, _ := side.Lo.Float64()
		hi, _ := side.Hi.Float64()
		b.lo, b.hi = append(b.lo, lo), append(b.hi, hi)
	}
	return b
}

// sequence returns a generator of points in the box: the multiples of (1/ρ, 1/ρ², ...) modulo 1,
// where ρ^(d+1) = ρ+1. In many dimensions those line up, and a fixed random stream does better.
func (b box) sequence() func() []float64 {
	const mostDimensions = 8
	d := float64(len(b.lo))
	root := 2.0
	for range 64 {
		root = math.Pow(1+root, 1/(d+1))
	}
	phase, random := make([]float64, len(b.lo)), rand.New(rand.NewPCG(1, 1))
	return func() []float64 {
		x, step := make([]float64, len(phase)), 1.0
		for i := range x {
			u := phase[i]
			if step /= root; d > mostDimensions {
				u = random.Float64()
			}
			_, phase[i] = math.Modf(u + step)
			x[i] = b.lo[i] + (b.hi[i]-b.lo[i])*(0.5+(u-0.5)*(1+overhang*min(d/4, 1)/d))
		}
		b.clamp(x)
		return x
	}
}

func (b box) clamp(x []float64) {
	for i := range x {
		x[i] = min(max(x[i], b.lo[i]), b.hi[i])
	}
}

// spread returns up to count points of the domain, evenly spread in every prefix.
// A domain too thin to be hit, such as a curve, gets points that are pulled onto it.
func spread(ctx context.Context, d *expr.Domain, count int) ([][]float64, error) {
	if !d.Bounded() {
		return nil, errors.New("a mean error needs a bounded domain; give finite ends, such as [-10,10]")
	}
	b := boxOf(d)
	if slices.ContainsFunc(slices.Concat(b.lo, b.hi), outOfRange) {
		return nil, errors.New("the domain reaches beyond 1e100, the limit of training; scale it down")
	}
	next, points := b.sequence(), make([][]float64, 0, count)
	if d.Where == nil {
		for range count {
			points = append(points, next())
		}
		return points, nil
	}
	constraints, block := newEvaluator(d.Where), make([][]float64, model.Lanes)
	for _, pulls := range []int{0, pullsPerPoint} {
		for try := 0; try < count*triesPerPoint/(1+pulls) && len(points) < count; try += len(block) {
			for i := range block {
				block[i] = next()
			}
			for range pulls {
				b.pull(constraints, block)
			}
			for i, excess := range constraints.at(block) {
				if slices.Max(excess) <= pulledExcess {
					points = append(points, block[i])
				}
			}
			if ctx.Err() != nil && len(points) > 1 {
				break
			}
		}
	}
	return points[:min(len(points), count)], nil
}

// pull moves each point by one Newton step towards the constraint that it breaks most.
func (b box) pull(constraints *evaluator, points [][]float64) {
	const h = 1e-7 // of a side, for differences
	for _, x := range points {
		probes := [][]float64{x}
		for i := range x {
			probes = append(probes, slices.Clone(x))
			probes[i+1][i] += h * (b.hi[i] - b.lo[i])
		}
		values := constraints.at(probes)
		excess, squares := slices.Max(values[0]), 0.0
		if !(excess > 0) {
			continue
		}
		worst := slices.Index(values[0], excess)
		for _, moved := range values[1:] {
			squares += (moved[worst] - excess) * (moved[worst] - excess)
		}
		for i, moved := range values[1:] {
			x[i] -= excess * (moved[worst] - excess) / squares * h * (b.hi[i] - b.lo[i])
		}
		b.clamp(x)
	}
}
