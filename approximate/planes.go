package approximate

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/minwidth/minwidth/approximate/internal/fit"
	"github.com/minwidth/minwidth/approximate/internal/machine"
	"github.com/minwidth/minwidth/approximate/internal/sample"
)

const (
	maxPlanes = 20_000
	// bowlShare is the part of the tolerance that goes to taking the bowl away again.
	bowlShare = 0.12
)

// planes serves a Rectifier, which cannot undo a bend. While the last register is empty it makes
// the hinges of all outputs but one. That one plus a bowl is convex, so the last register builds
// it as a running maximum of planes. Then the bowl is taken away, which uses up the inputs.
func (j *job) planes(d machine.Dialect) route {
	var bowl *fit.Bowl
	var others []int
	var grow func(context.Context, float64) (*fit.Flow, float64)
	return route{"a running maximum of planes (Theorem 21)", d, func(ctx context.Context, tol float64) *plan {
		if bowl == nil {
			bowl = j.shallowestBowl()
			others = slices.Delete(span(0, j.outputs), bowl.Output, bowl.Output+1)
			grow = j.grower(fit.Couplings(j.inputs, len(others)), others, fit.MaxUnits)
		}
		var planes [][]float64
		if bowl, planes = j.cover(ctx, bowl, tol*(1-bowlShare)); planes == nil {
			return nil
		}
		flow, miss := &fit.Flow{}, 0.0
		if len(others) > 0 {
			flow, miss = grow(ctx, tol)
		}
		polylines := j.negated(bowl, tol*bowlShare/float64(j.inputs))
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
			output := m.Form(0)
			output[last] = bowl.Sign
			return slices.Insert(j.outputRegisters(m)[:len(others)], bowl.Output, output)
		}}
	}}
}

func (j *job) newBowl(output int, sign, step float64) *fit.Bowl {
	count := min(len(j.points), int(200/step))
	return fit.NewBowl(j.target, slices.Concat(j.points[:count], j.missed), output, sign, step)
}

// shallowestBowl chooses the output, and its sign, that needs the fewest planes.
func (j *job) shallowestBowl() (best *fit.Bowl) {
	for output := range j.outputs {
		for _, sign := range []float64{1, -1} {
			if b := j.newBowl(output, sign, 1.0/8); best == nil || b.Planes < best.Planes {
				best = b
			}
		}
	}
	return best
}

// cover returns planes within tol of the convex function, smoothing the target less and less
// until there are some.
func (j *job) cover(ctx context.Context, bowl *fit.Bowl, tol float64) (*fit.Bowl, [][]float64) {
	const finest, perPlane, most = 1.0 / 2048, 150, 500_000
	for ; bowl.Step >= finest && ctx.Err() == nil; bowl = j.newBowl(bowl.Output, bowl.Sign, bowl.Step/2) {
		expected := bowl.Planes * math.Pow(2/tol, float64(j.inputs)/2) / 2
		if expected > maxPlanes {
			break
		}
		count := min(int(perPlane*expected)+5000, most)
		// The first cover is tight enough to leave few holes between its points for the second.
		planes, ok := bowl.Cover(ctx, nil, j.freshPoints(count), 0.85*tol, maxPlanes)
		if ok {
			planes, ok = bowl.Cover(ctx, planes, j.freshPoints(min(3*count, most)), tol, maxPlanes)
		}
		if ok {
			return bowl, planes
		}
		if len(planes) >= maxPlanes {
			break
		}
	}
	j.obstacle = fmt.Sprintf("this eps needs more than the limit of %d planes; one more neuron would take far fewer layers", maxPlanes)
	return bowl, nil
}

func (j *job) freshPoints(count int) []sample.Point {
	return append(j.target.Scatter(count), j.missed...)
}

// negated returns a polyline for minus each term of the bowl.
func (j *job) negated(bowl *fit.Bowl, tol float64) [][]fit.Edge {
	polylines := make([][]fit.Edge, j.inputs)
	for i := range polylines {
		term := func(u []float64) (sample.Point, bool) {
			return sample.Point{U: u, Y: []float64{-bowl.Term(i, u[0])}}, true
		}
		polylines[i] = fit.Polyline(sample.Trace(term, tol*chordShare, nil), tol, math.Inf(-1))
	}
	return polylines
}
