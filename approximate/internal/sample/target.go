// Package sample evaluates a target in float64 at points of its domain. No bound rests on it.
//
// Points are in unit coordinates, in which each side of the domain's box is [-1,1].
package sample

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/estimate"
)

// ErrOverflow reports a domain or a target beyond the range of float64.
var ErrOverflow = errors.New("the domain or the target is too large for the float64 in which networks are built; scale it down")

// huge is the size past which a square could overflow.
const huge = 1e150

// Point is a point U in unit coordinates, and the target's value Y there.
type Point struct{ U, Y []float64 }

// Target is a function on a bounded domain. It serves one goroutine.
type Target struct {
	Inputs, Outputs int
	// Center and Radius give the box: x = Center + Radius·u.
	Center, Radius []float64
	// Random is seeded, so the same request gives the same network.
	Random *rand.Rand

	low, high   []float64
	eval, where func(x []float64) []float64
}

// New prepares the target, whose domain must be bounded.
func New(target *expr.Program, domain *expr.Domain) (*Target, error) {
	t := &Target{Inputs: target.Inputs, Outputs: len(target.Outputs), eval: estimate.Program(target), Random: rand.New(rand.NewPCG(1, 2))}
	if domain.Where != nil {
		t.where = estimate.Program(domain.Where)
	}
	for _, side := range domain.Sides {
		lo, _ := side.Lo.Float64()
		hi, _ := side.Hi.Float64()
		if max(-lo, hi) > huge {
			return nil, ErrOverflow
		}
		t.low, t.high = append(t.low, lo), append(t.high, hi)
		t.Center, t.Radius = append(t.Center, (lo+hi)/2), append(t.Radius, (hi-lo)/2)
	}
	return t, nil
}

// Place returns the point of the box with unit coordinates u.
func (t *Target) Place(u []float64) []float64 {
	x := make([]float64, len(u))
	for i := range x {
		x[i] = min(max(t.Center[i]+t.Radius[i]*u[i], t.low[i]), t.high[i])
	}
	return x
}

// Unit returns the unit coordinates of a point of the box.
func (t *Target) Unit(x []expr.Const) []float64 {
	u := make([]float64, len(x))
	for i := range u {
		if value, _ := x[i].Float64(); t.Radius[i] > 0 {
			u[i] = min(max((value-t.Center[i])/t.Radius[i], -1), 1)
		}
	}
	return u
}

// At evaluates anywhere in the box, and reports whether every output has a usable value.
func (t *Target) At(u []float64) (Point, bool) {
	y := t.eval(t.Place(u))
	return Point{u, y}, !slices.ContainsFunc(y, func(v float64) bool { return !(math.Abs(v) < huge) })
}

// Jacobian returns the columns of the derivative near a point, by differences. A column is 0 where
// the target has no value.
func (t *Target) Jacobian(p Point) (columns [][]float64) {
	for i, u := range p.U {
		step := -math.Copysign(1.0/64, u)
		moved := slices.Clone(p.U)
		moved[i] += step
		column := make([]float64, t.Outputs)
		if q, ok := t.At(moved); ok {
			floats.Scale(1/step, floats.SubTo(column, q.Y, p.Y))
		}
		columns = append(columns, column)
	}
	return columns
}

func (t *Target) inside(u []float64) bool {
	return t.where == nil || !slices.ContainsFunc(t.where(t.Place(u)), func(v float64) bool { return !(v <= 0) })
}

// Scatter returns up to count points of the domain in random order, with extra weight on its
// boundary, where errors peak. A domain too thin to be hit is replaced by its box. There are
// fewer if ctx ends.
func (t *Target) Scatter(ctx context.Context, count int) []Point {
	const reach, patience = 1.06, 50
	var points, outside []Point
	for try := 0; len(points) < count && try < patience*count && ctx.Err() == nil; try++ {
		u := make([]float64, t.Inputs)
		for i := range u {
			if t.Radius[i] > 0 {
				u[i] = min(max(reach*(2*t.Random.Float64()-1), -1), 1)
			}
		}
		inside := t.inside(u)
		if !inside && len(points) > 0 && t.Random.IntN(8*try) < len(points) {
			u, inside = t.boundary(points[t.Random.IntN(len(points))].U, u), true
		}
		if !inside && len(outside) >= count {
			continue
		}
		switch p, ok := t.At(u); {
		case ok && inside:
			points = append(points, p)
		case ok:
			outside = append(outside, p)
		}
	}
	if len(points) < count/100 {
		return append(points, outside...)
	}
	return points
}

// boundary returns a point of the domain at which the segment from in to out leaves it.
func (t *Target) boundary(in, out []float64) []float64 {
	for range 24 {
		middle := make([]float64, len(in))
		for i := range middle {
			middle[i] = (in[i] + out[i]) / 2
		}
		if t.inside(middle) {
			in = middle
		} else {
			out = middle
		}
	}
	return in
}

// Select returns the points with only those outputs.
func Select(points []Point, outputs []int) []Point {
	selected := make([]Point, len(points))
	for i, p := range points {
		selected[i] = Point{p.U, make([]float64, len(outputs))}
		for j, k := range outputs {
			selected[i].Y[j] = p.Y[k]
		}
	}
	return selected
}
