package train

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/minwidth/minwidth/train/dataset"
	"github.com/minwidth/minwidth/train/internal/model"
)

// climbers is the number of points that look for peaks of the error between the samples.
const climbers = 256

// audit keeps the score of a candidate above the aim honest: where its error hides between
// the points, they gain more, up to thrice their number.
func (p *problem) audit(ctx context.Context, c *candidate) {
	if p.HasClaim() && p.pool.Len() < 3*p.training.Len() {
		p.feedPeaks(ctx, c, nil, 1.1*c.score)
	}
}

// feedPeaks climbs the error from the given points or, without any, from the worst known. It adds
// to the pool the peaks that are above a level, if one is clearly so, and reports whether it did.
func (p *problem) feedPeaks(ctx context.Context, c *candidate, from [][]float64, level float64) bool {
	tape := p.newTape(c.net.Shape)
	if from == nil {
		known := slices.Concat(p.pool.Inputs, p.validation.Inputs)
		errors := pointErrors(tape, c.net, slices.Concat(p.points, p.heldBack))
		for _, k := range largest(errors, climbers) {
			from = append(from, known[k])
		}
	}
	heights := p.heights(tape, c.net, from)
	for share := 0.1; share > 1e-4 && ctx.Err() == nil; share *= 0.8 {
		near := dataset.Near(p.Domain, from, share, c.random)
		for k, height := range p.heights(tape, c.net, near) {
			if height > heights[k] {
				from[k], heights[k] = near[k], height
			}
		}
	}
	if !(slices.Max(heights) > 1.02*level) {
		return false
	}
	var peaks [][]float64
	for _, k := range largest(heights, len(heights)) {
		if heights[k] > level && !slices.ContainsFunc(peaks, func(x []float64) bool { return p.scaling.close(x, from[k]) }) {
			peaks = append(peaks, from[k])
		}
	}
	set, _ := dataset.At(p.Target, peaks) // heights has evaluated them all
	p.addPoints(set)
	return true
}

// heights returns the error at each point, or zeros if the target fails at one of them.
func (p *problem) heights(tape *model.Tape, net model.Net, inputs [][]float64) []float64 {
	set, err := dataset.At(p.Target, inputs)
	if err != nil || set.Len() < len(inputs) {
		return make([]float64, len(inputs))
	}
	heights := pointErrors(tape, net, p.scaling.points(set))
	floats.Scale(p.scaling.unit, heights)
	return heights
}

// pointErrors returns the largest error among the outputs at each point, and 0 at any that
// the tape was stopped before.
func pointErrors(tape *model.Tape, net model.Net, points model.Points) []float64 {
	worst := make([]float64, 0, len(points)*model.Lanes)
	tape.Errors(net, points, func(errors []float64) {
		size := 0.0
		for _, e := range errors {
			size = max(size, math.Abs(e))
		}
		worst = append(worst, size)
	})
	return worst[:points.Len()]
}

// largest returns the indices of up to count values, from the largest down.
func largest(values []float64, count int) []int {
	indices := make([]int, len(values))
	for k := range indices {
		indices[k] = k
	}
	slices.SortFunc(indices, func(a, b int) int { return cmp.Compare(values[b], values[a]) })
	return indices[:min(count, len(indices))]
}
