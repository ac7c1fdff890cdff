// Package fit finds short descriptions of a sampled function: polylines, maxima of planes, and
// flows of hinges. It works in float64, and no bound rests on it.
package fit

import (
	"math"
	"slices"

	"github.com/minwidth/minwidth/approximate/internal/sample"
)

// Edge is a piece of a polyline, which leaves Start at the parameter T.
type Edge struct {
	T            float64
	Start, Slope []float64
}

// At returns the point of the edge's line at t.
func (e Edge) At(t float64) []float64 {
	point := slices.Clone(e.Start)
	for k, slope := range e.Slope {
		point[k] += slope * (t - e.T)
	}
	return point
}

// Polyline follows a trace to within tol with slopes of at least least, making each edge as
// long as it can be. The error swings from one side to the other, which takes √2 times fewer
// edges than interpolation.
func Polyline(trace []sample.Point, tol, least float64) []Edge {
	return UnevenPolyline(trace, func(int, float64) float64 { return tol }, least)
}

// UnevenPolyline is [Polyline] with a tolerance that depends on the output and on its value.
func UnevenPolyline(trace []sample.Point, tolAt func(output int, y float64) float64, least float64) []Edge {
	n := len(trace[0].Y)
	var edges []Edge
	for i, start := 0, trace[0].Y; i == 0 || i < len(trace)-1; {
		e := Edge{trace[i].U[0], start, make([]float64, n)}
		// The slopes from lo to hi keep the edge within tol of the points so far.
		lo, hi := slices.Repeat([]float64{least}, n), slices.Repeat([]float64{math.Inf(1)}, n)
		end := i
		for open := true; open && end < len(trace)-1; {
			p := trace[end+1]
			run := p.U[0] - e.T
			for k, y := range p.Y {
				tol := tolAt(k, y)
				lo[k], hi[k] = max(lo[k], (y-tol-start[k])/run), min(hi[k], (y+tol-start[k])/run)
				open = open && lo[k] <= hi[k]
			}
			if open || end == i {
				for k, y := range p.Y {
					e.Slope[k] = max(min((y-start[k])/run, hi[k]), lo[k])
				}
				end++
			}
		}
		edges = append(edges, e)
		if end == i {
			break
		}
		i, start = end, e.At(trace[end].U[0])
	}
	return edges
}

// Rising returns the trace of an increasing function that is nearest to sign times the trace
// of one output, and their distance, which is half of the deepest fall. It adds the slope tilt.
func Rising(trace []sample.Point, sign, tilt float64) ([]sample.Point, float64) {
	rising := make([]sample.Point, len(trace))
	highest, lowest, distance := math.Inf(-1), math.Inf(1), 0.0
	for i, p := range trace {
		highest = max(highest, sign*p.Y[0])
		rising[i] = sample.Point{U: p.U, Y: []float64{highest}}
	}
	for i, p := range slices.Backward(trace) {
		lowest = min(lowest, sign*p.Y[0])
		distance = max(distance, (rising[i].Y[0]-lowest)/2)
		rising[i].Y[0] = (rising[i].Y[0]+lowest)/2 + tilt*p.U[0]
	}
	return rising, distance
}

// Zigzag follows a strictly rising trace to within tol, and changes its slope only by ratio or
// 1/ratio, whenever the error reaches tol. It stops at limit edges.
func Zigzag(trace []sample.Point, tol, ratio float64, limit int) []Edge {
	first := Polyline(trace, tol, 0)[0]
	edges := []Edge{first}
	for i := 1; i < len(trace) && len(edges) < limit; {
		e, from, to := edges[len(edges)-1], trace[i-1], trace[i]
		miss := e.At(to.U[0])[0] - to.Y[0]
		if math.Abs(miss) <= tol*(1+1e-6) {
			i++
			continue
		}
		drift := e.Slope[0] - (to.Y[0]-from.Y[0])/(to.U[0]-from.U[0])
		t := max(to.U[0]-(miss-math.Copysign(tol, miss))/drift, from.U[0], e.T)
		slope := e.Slope[0] * math.Pow(ratio, math.Copysign(1, miss))
		edges = append(edges, Edge{t, e.At(t), []float64{slope}})
	}
	return edges
}
