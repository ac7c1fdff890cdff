package fit

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/minwidth/minwidth/approximate/internal/sample"
)

// A heavily damped step is short, so the loss must fall by what the gradient predicts.
func TestGradientPredictsTheLoss(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	normals := func(n int) (v []float64) {
		for range n {
			v = append(v, random.NormFloat64()/3)
		}
		return v
	}
	var points []sample.Point
	for range 50 {
		points = append(points, sample.Point{U: normals(2), Y: normals(2)})
	}
	dragging := Couplings(2, 2)
	dragging.Smooth, dragging.Dragging = true, true
	for _, shape := range []Shape{Couplings(2, 2), dragging, Invertible(3, false), Invertible(3, true)} {
		f := &Flow{Shape: shape, Readout: [][]float64{normals(shape.Width + 1), normals(shape.Width + 1)}}
		for range 3 {
			u := Unit{normals(shape.Read), normals(shape.Width - shape.Write), random.NormFloat64() / 20}
			f.tidy(&u)
			f.Units = append(f.Units, u)
		}
		const power, damping = 4, 1e11
		d := descent{points: points, power: power, unit: 2, decay: 0.01}.over(f, []int{0, 1, 2}, f.Read+1)
		s := d.linearise(t.Context(), f)
		predicted := 0.0
		for _, g := range s.Gradient {
			predicted += 2 * (power / 2) * (power / 2) * g * g / (damping * d.unit * d.unit)
		}
		assert.InEpsilon(t, predicted, d.loss(f)-d.loss(d.moved(f, s, d.optimizer.Move(s.System, damping))), 1e-2, "%+v", shape)
	}
}

// The best line misses x² by h²/8 on a length h, so 10 edges are the fewest within 0.0051 on [-1,1].
func TestPolylineIsNearlyShortest(t *testing.T) {
	const tol = 0.0051
	trace := sample.Trace(t.Context(), func(u []float64) (sample.Point, bool) { return sample.Point{U: u, Y: []float64{u[0] * u[0]}}, true }, 1e-7, nil)
	edges := Polyline(trace, tol, math.Inf(-1))
	assert.Contains(t, []int{10, 11}, len(edges))
	for _, p := range trace {
		next := slices.IndexFunc(append(edges, Edge{T: 2}), func(e Edge) bool { return e.T > p.U[0] })
		assert.InDelta(t, p.Y[0], edges[next-1].At(p.U[0])[0], tol+1e-12)
	}
}
