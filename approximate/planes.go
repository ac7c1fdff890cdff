package approximate

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/minwidth/minwidth/approximate/internal/fit"
	"github.com/minwidth/minwidth/approximate/internal/machine"
	"github.com/minwidth/minwidth/approximate/internal/sample"
	"github.com/minwidth/minwidth/internal/cutoff"
)

const (
	maxPlanes = 20_000
	// coarsest is the first step over which a target is smoothed.
	coarsest = 1.0 / 8
	// bowlShare is the part of the tolerance that goes to taking the bowl away again.
	bowlShare = 0.12
)

// planes serves a Rectifier, which cannot undo a bend. While the last register is empty it makes
// the hinges of all outputs but one. That one plus a bowl is convex, so the last register builds
// it as a running maximum of planes. Then the bowl is taken away, which uses up the inputs.
func (j *job) planes(d machine.Dialect) route {
	growers := make([]func(context.Context, float64) (*fit.Flow, float64), j.outputs)
	return route{"a running maximum of planes", d, func(ctx context.Context, tol float64) *plan {
		bowl, planes := j.cover(ctx, tol*(1-bowlShare))
		if planes == nil {
			return nil
		}
		others := slices.Delete(span(0, j.outputs), bowl.Output, bowl.Output+1)
		if growers[bowl.Output] == nil {
			growers[bowl.Output] = j.grower(fit.Couplings(j.inputs, len(others)), others, fit.MaxUnits)
		}
		flow, miss := &fit.Flow{}, 0.0
		if len(others) > 0 {
			flow, miss = growers[bowl.Output](ctx, tol)
		}
		polylines := j.negated(ctx, bowl, tol*bowlShare/float64(j.inputs))
		return &plan{miss: max(miss, tol), run: func(m *machine.Machine) []machine.Form {
			last := j.Width - 1
			j.addFlow(m, flow, span(j.inputs, last), []int{last})
			for i, coefficients := range planes {
				plane := m.Form(coefficients[j.inputs], coefficients[:j.inputs]...)
				if i == 0 {
					m.Set(last, plane)
					continue
				}
				h := m.Hinge(plane)
				h.Side[last], h.Push[last] = -1, 1
				m.Bend(0, h)
			}
			useUp(m, polylines, []int{last})
			return slices.Insert(j.outputRegisters(m)[:len(others)], bowl.Output, m.Line(last, bowl.Sign, 0))
		}}
	}}
}

func (j *job) newBowl(ctx context.Context, output int, sign, step float64) *fit.Bowl {
	count := min(len(j.points), int(200/step))
	return fit.NewBowl(ctx, j.target, slices.Concat(j.points[:count], j.missed), output, sign, step)
}

// shallowestBowl chooses the output, and its sign, that needs the fewest planes.
func (j *job) shallowestBowl(ctx context.Context) (best *fit.Bowl) {
	for output := range j.outputs {
		for _, sign := range []float64{1, -1} {
			if b := j.newBowl(ctx, output, sign, coarsest); best == nil || b.Planes < best.Planes {
				best = b
			}
		}
	}
	return best
}

// cover returns a bowl, and planes within tol of the convex function. It smooths the target less
// and less until there are some. An output that is convex or concave as it is may need no bowl.
func (j *job) cover(ctx context.Context, tol float64) (*fit.Bowl, [][]float64) {
	const finest = 1.0 / 2048
	bowl := j.shallowestBowl(ctx)
	for ; bowl.Step >= finest && ctx.Err() == nil; bowl = j.newBowl(ctx, bowl.Output, bowl.Sign, bowl.Step/2) {
		expected := int(min(bowl.Planes*math.Pow(2/tol, float64(j.inputs)/2)/2, maxPlanes))
		for k := 0; k < 2*j.outputs && bowl.Step == coarsest && ctx.Err() == nil; k++ {
			flat := fit.Flat(j.target, k/2, float64(1-2*(k%2)))
			if planes := j.coverTwice(ctx, flat, tol, min(expected, 200), min(expected, 2000)); planes != nil {
				return flat, planes
			}
		}
		if expected == maxPlanes {
			break
		}
		if planes := j.coverTwice(ctx, bowl, tol, expected, maxPlanes); planes != nil {
			return bowl, planes
		}
	}
	j.pastLimit = true
	j.obstacle = cutoff.Reason(fmt.Sprintf(
		"this eps needs more than the limit of %d planes; one more neuron would take far fewer layers", maxPlanes))
	return nil, nil
}

// coverTwice covers one set of points so tightly that a larger one finds few holes, and then
// fills those. It returns nil if it fails.
func (j *job) coverTwice(ctx context.Context, bowl *fit.Bowl, tol float64, expected, limit int) [][]float64 {
	const perPlane, most = 150, 500_000
	count := min(perPlane*expected+5000, most)
	planes := bowl.Cover(ctx, nil, j.freshPoints(ctx, count), 0.85*tol, limit)
	if planes == nil {
		return nil
	}
	return bowl.Cover(ctx, planes, j.freshPoints(ctx, min(3*count, most)), tol, limit)
}

func (j *job) freshPoints(ctx context.Context, count int) []sample.Point {
	return append(j.target.Scatter(ctx, count), j.missed...)
}

// negated returns a polyline for minus each term of the bowl.
func (j *job) negated(ctx context.Context, bowl *fit.Bowl, tol float64) [][]fit.Edge {
	polylines := make([][]fit.Edge, j.inputs)
	for i := range polylines {
		trace := line(ctx, func(u float64) float64 { return -bowl.Term(i, u) }, -1, 1, tol)
		polylines[i] = fit.Polyline(trace, tol, math.Inf(-1))
	}
	return polylines
}
