package sample

import (
	"context"
	"math"
	"slices"
)

// MaxTrace is the number of points at which a trace stops growing finer.
const MaxTrace = 2_000_000

// Trace samples a curve on [-1,1] in increasing order, so finely that the chords seem to stay
// within tol of it. The marks are among the points. Where at reports no value, a chord bridges
// the gap. It grows no finer once ctx ends.
func Trace(ctx context.Context, at func(u []float64) (Point, bool), tol float64, marks []float64) []Point {
	const start, finest = 1024, 1e-15
	places := slices.Clone(marks)
	for i := range start + 1 {
		places = append(places, 2*float64(i)/start-1)
	}
	slices.Sort(places)
	places = slices.Compact(places)

	var points []Point
	var refine func(u0, u1 float64, y0, y1 []float64)
	refine = func(u0, u1 float64, y0, y1 []float64) {
		if u1-u0 < finest || len(points) >= MaxTrace || ctx.Err() != nil {
			return
		}
		u := (u0 + u1) / 2
		middle, ok := at([]float64{u})
		split := y0 == nil || y1 == nil
		if !ok {
			middle.Y = nil
			split = y0 != nil || y1 != nil
		}
		for k := 0; k < len(middle.Y) && !split; k++ {
			split = math.Abs((y0[k]+y1[k])/2-middle.Y[k]) > tol
		}
		if split {
			refine(u0, u, y0, middle.Y)
		}
		if ok {
			points = append(points, middle)
		}
		if split {
			refine(u, u1, middle.Y, y1)
		}
	}
	var last []float64
	for i, u := range places {
		p, ok := at([]float64{u})
		if !ok {
			p.Y = nil
		}
		if i > 0 {
			refine(places[i-1], u, last, p.Y)
		}
		if last = p.Y; ok {
			points = append(points, p)
		}
	}
	return points
}

// Within is like [Target.At], but has no value outside the domain.
func (t *Target) Within(u []float64) (Point, bool) {
	if !t.inside(u) {
		return Point{}, false
	}
	return t.At(u)
}
