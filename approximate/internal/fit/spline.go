package fit

import (
	"context"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/minwidth/minwidth/approximate/internal/sample"
)

// Spline fits a trace with at most limit smooth couplings of that shape, and returns the flow and
// its error, or nil if that exceeds tol. They all face left, and so span what is nearly a
// quadratic spline. Its error on an interval grows as the cube of the length, which tells how to
// move the knots until the errors are level, and how many are needed.
func Spline(ctx context.Context, shape Shape, trace []sample.Point, tol float64, limit int) (best *Flow, reached float64) {
	const spare = 4 // rounds after the last gain
	rounds := 30
	ends := floats.Span(make([]float64, 3), trace[0].U[0], trace[len(trace)-1].U[0])
	for round := 0; round < rounds && len(ends)-1 <= limit && ctx.Err() == nil; round++ {
		f := &Flow{Shape: shape}
		for _, end := range ends[1:] {
			f.Units = append(f.Units, Unit{[]float64{-1}, make([]float64, len(trace[0].Y)), end})
		}
		starts := make([]int, len(ends))
		for i, end := range ends[:len(ends)-1] {
			starts[i] = sort.Search(len(trace), func(s int) bool { return trace[s].U[0] >= end })
		}
		starts[len(ends)-1] = len(trace)
		if !f.solve(thinned(trace, starts)) {
			break
		}
		errors := f.errors(trace)
		worst := slices.Max(errors)
		if worst <= tol && (best == nil || len(f.Units) < len(best.Units)) {
			best, reached, rounds = f, worst, round+spare
		}
		// Interval i should become shares[i+1] - shares[i] intervals.
		shares := make([]float64, len(ends))
		for i := range f.Units {
			peak := floats.Norm(errors[starts[i]:starts[i+1]], math.Inf(1))
			shares[i+1] = shares[i] + min(max(math.Pow(peak/(0.85*tol), 0.25), 0.7), 2)
		}
		ends = levelled(ends, shares)
	}
	return best, reached
}

// thinned returns a few points of each interval, and the last of the trace.
func thinned(trace []sample.Point, starts []int) []sample.Point {
	const each = 8
	points := []sample.Point{trace[len(trace)-1]}
	for i, start := range starts[:len(starts)-1] {
		for s := start; s < starts[i+1]; s += max(1, (starts[i+1]-start)/each) {
			points = append(points, trace[s])
		}
	}
	return points
}

// levelled returns ends between which the shares grow by equal steps of at most 1.
func levelled(ends, shares []float64) []float64 {
	total := shares[len(shares)-1]
	moved := floats.Span(make([]float64, int(math.Ceil(total))+1), 0, total)
	for k, share := range moved {
		i := min(max(sort.SearchFloat64s(shares, share), 1), len(ends)-1)
		moved[k] = ends[i-1] + (ends[i]-ends[i-1])*(share-shares[i-1])/(shares[i]-shares[i-1])
	}
	return moved
}

// Project returns the couplings with the sides of these units that fit the points best, or nil.
func Project(units []Unit, points []sample.Point) *Flow {
	f := &Flow{Shape: Couplings(len(points[0].U), len(points[0].Y))}
	for _, u := range units {
		f.Units = append(f.Units, Unit{Normal: u.Normal, Offset: u.Offset})
	}
	if !f.solve(points) {
		return nil
	}
	return f
}

// solve gives a flow of couplings the pushes and readout of least squares. It works by QR, since
// the Gram matrix of a spline's units is too near singular.
func (f *Flow) solve(points []sample.Point) bool {
	const ridge = 1e-11
	size, outputs := len(f.Units)+f.Read+1, len(points[0].Y)
	a, b := mat.NewDense(len(points)+size, size, nil), mat.NewDense(len(points)+size, outputs, nil)
	p := f.newPass()
	for i, point := range points {
		f.features(a.RawRowView(i), p, point.U, nil)
		b.SetRow(i, point.Y)
	}
	for j := range f.Units {
		a.Set(len(points)+j, j, ridge)
	}
	var x mat.Dense
	if x.Solve(a, b) != nil {
		return false
	}
	f.Readout = make([][]float64, outputs)
	for k := range f.Readout {
		f.Readout[k] = make([]float64, f.Width+1)
		f.Readout[k][f.Write+k] = 1
	}
	f.weigh(slices.Collect(slices.Chunk(x.RawMatrix().Data, outputs)))
	return true
}
