package approximate

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/minwidth/minwidth/approximate/internal/fit"
	"github.com/minwidth/minwidth/approximate/internal/machine"
	"github.com/minwidth/minwidth/approximate/internal/sample"
	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/network"
)

// chordShare is the part of a tolerance that the chords of a trace may use up.
const chordShare = 1.0 / 200

// trace samples a target with one input.
func (j *job) trace(ctx context.Context, tol float64) []sample.Point {
	var marks []float64
	for _, p := range j.missed {
		marks = append(marks, p.U[0])
	}
	if trace := sample.Trace(ctx, j.target.Within, tol*chordShare, marks); len(trace) > 0 {
		return trace
	}
	return sample.Trace(ctx, j.target.At, tol*chordShare, marks)
}

// tooDeep reports whether that many layers are past the limit, and notes the obstacle if so.
func (j *job) tooDeep(layers int, trace []sample.Point) bool {
	if layers < network.MaxDepth && len(trace) < sample.MaxTrace {
		return false
	}
	j.pastLimit = true
	j.obstacle = cutoff.Reason(fmt.Sprintf(
		"this eps needs more than the limit of %d layers or %d samples", network.MaxDepth, sample.MaxTrace))
	return true
}

// probesAt returns the points of the trace at or just after the corners and at its ends.
func probesAt(edges []fit.Edge, trace []sample.Point) []sample.Point {
	const most = 300
	probes := []sample.Point{trace[0], trace[len(trace)-1]}
	for i := 0; i < len(edges); i += 1 + len(edges)/most {
		index, _ := slices.BinarySearchFunc(trace, []float64{edges[i].T}, func(p sample.Point, u []float64) int { return slices.Compare(p.U, u) })
		probes = append(probes, trace[min(index, len(trace)-1)])
	}
	return probes
}

// polyline keeps the one input in a register, and adds every output's change of slope in the
// same layer. No bend is undone, so a knot costs one layer, or less with spare registers.
func (j *job) polyline(d machine.Dialect) route {
	name := "a polyline by couplings"
	if d.Style == machine.Rectifier {
		name = "a polyline that uses up the input"
	}
	return route{name, d, func(ctx context.Context, tol float64) *plan {
		trace := j.trace(ctx, tol)
		edges := fit.UnevenPolyline(trace, func(k int, y float64) float64 { return tol * j.slack(k, y) }, math.Inf(-1))
		if j.tooDeep(len(edges), trace) {
			return nil
		}
		outputs := span(1, 1+j.outputs)
		return &plan{miss: tol, probes: probesAt(edges, trace), run: func(m *machine.Machine) []machine.Form {
			switch spares := span(1+j.outputs, j.Width); {
			case len(spares) > 1:
				addEdge(m, edges[0], 0, outputs)
				j.couple(m, knotsOf(edges), outputs, spares, nothingFollows)
			case d.Style == machine.Rectifier:
				useUp(m, [][]fit.Edge{edges}, outputs)
			default:
				addEdge(m, edges[0], 0, outputs)
				bendAlong(m, knotsOf(edges))
			}
			return j.outputRegisters(m)
		}}
	}}
}

// addEdge adds the line of an edge, as a function of one register, to others.
func addEdge(m *machine.Machine, e fit.Edge, input int, outputs []int) {
	for k, constant := range e.At(0) {
		m.Add(outputs[k], m.Line(input, e.Slope[k], constant))
	}
}

// knotsOf returns the hinges that turn the line of the first edge into the polyline.
func knotsOf(edges []fit.Edge) []fit.Unit {
	var knots []fit.Unit
	for i, e := range edges[1:] {
		knots = append(knots, fit.Unit{Normal: []float64{1}, Offset: -e.T, Push: floats.SubTo(slices.Clone(e.Slope), e.Slope, edges[i].Slope)})
	}
	return knots
}

// bendAlong makes the knots from left to right, bending the input down and up in turn. Right of
// the last bend its register is still affine in the input: gain·u + shift.
func bendAlong(m *machine.Machine, knots []fit.Unit) {
	ratio, gain, shift := m.Strong(), 1.0, 0.0
	for _, knot := range knots {
		corner := shift - gain*knot.Offset
		h := m.Hinge(m.Form(-corner, 1), ratio-1)
		floats.AddScaled(h.Push[1:1+len(knot.Push)], 1/gain, knot.Push)
		m.Bend(ratio, h)
		gain *= ratio
		ratio, shift = 1/ratio, corner+gain*knot.Offset
	}
}

// useUp adds a polyline in each input to the outputs with a Rectifier. Each layer raises every
// input to its next knot and pays the outputs for the part that it cut off.
func useUp(m *machine.Machine, polylines [][]fit.Edge, outputs []int) {
	for knot := 1; ; knot++ {
		var hinges []machine.Hinge
		for i, edges := range polylines {
			if knot < len(edges) {
				h := m.Hinge(m.Form(edges[knot].T))
				h.Side[i], h.Push[i] = -1, 1
				for k, slope := range edges[knot-1].Slope {
					h.Push[outputs[k]] = -slope
				}
				hinges = append(hinges, h)
			}
		}
		if hinges == nil {
			break
		}
		m.Bend(0, hinges...)
	}
	for i, edges := range polylines {
		addEdge(m, edges[len(edges)-1], i, outputs)
	}
}

// monotone bends the only register once for each knot. With a fixed slope the bends come in
// one size, and the network zigzags about the target.
func (j *job) monotone() route {
	name := "a monotone polyline (Hwang's Lemma 11)"
	if j.dialect.Ratio > 0 {
		name = "a monotone zigzag of one slope"
	}
	return route{name, j.dialect, func(ctx context.Context, tol float64) *plan {
		trace, sign := j.trace(ctx, tol), 1.0
		_, fall := fit.Rising(trace, 1, 0)
		if _, rise := fit.Rising(trace, -1, 0); rise < fall {
			sign = -1
		}
		edges, miss := j.risingEdges(trace, sign, tol)
		if j.tooDeep(len(edges), trace) {
			return nil
		}
		return &plan{miss: miss, probes: probesAt(edges, trace), run: func(m *machine.Machine) []machine.Form {
			climb(m, 0, edges, sign)
			return []machine.Form{m.Register(0)}
		}}
	}}
}

// risingEdges returns a rising polyline near sign times a trace, with slopes that the dialect can
// make, and its error. That exceeds tol if the trace falls too far.
func (j *job) risingEdges(trace []sample.Point, sign, tol float64) ([]fit.Edge, float64) {
	tilt := tol / 32
	rising, distance := fit.Rising(trace, sign, tilt)
	band := tol - tilt - distance
	if band < tilt {
		band = max(distance/16, tilt)
	}
	if j.dialect.Ratio > 0 {
		return fit.Zigzag(rising, band, j.dialect.Ratio, network.MaxDepth), distance + tilt + band
	}
	return fit.Polyline(rising, band, tilt), distance + tilt + band
}

// climb replaces a register with sign times a rising polyline of it.
func climb(m *machine.Machine, register int, edges []fit.Edge, sign float64) {
	m.Set(register, m.Line(register, edges[0].Slope[0], edges[0].At(0)[0]))
	for i, e := range edges[1:] {
		bendAt(m, register, e.Start[0], e.Slope[0]/edges[i].Slope[0])
	}
	m.Set(register, m.Line(register, sign, 0))
}

// bendAt multiplies a register's slope by a ratio above a height.
func bendAt(m *machine.Machine, register int, height, ratio float64) {
	h := m.Hinge(m.Line(register, 1, -height), m.Line(register, ratio-1, 0).Linear()...)
	switch {
	case math.Abs(ratio-1) < 1e-14:
	case m.Style == machine.Kink && m.Ratio == 0:
		m.Bend(ratio, h)
	default:
		m.Turn(h)
	}
}
