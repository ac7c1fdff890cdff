package approximate

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/approximate/internal/fit"
	"github.com/minwidth/minwidth/approximate/internal/machine"
	"github.com/minwidth/minwidth/approximate/internal/sample"
)

// grower returns a function that grows one flow for these outputs further at each call, and
// takes in the points that have been missed.
func (j *job) grower(shape fit.Shape, outputs []int, limit int) func(context.Context, float64) (*fit.Flow, float64) {
	var g *fit.Grower
	joined := 0
	return func(ctx context.Context, tol float64) (*fit.Flow, float64) {
		if g == nil {
			g = fit.NewGrower(shape, sample.Select(j.points, outputs), j.target.Random)
		}
		for _, p := range sample.Select(j.missed[joined:], outputs) {
			g.Join(p)
		}
		joined = len(j.missed)
		return g.Reach(ctx, tol, limit)
	}
}

// affineParts returns what a flow of couplings gives without its units.
func (j *job) affineParts(m *machine.Machine, flow *fit.Flow) []machine.Form {
	var forms []machine.Form
	for _, row := range flow.Readout {
		forms = append(forms, m.Form(row[flow.Width], row[:j.inputs]...))
	}
	return forms
}

// affine needs no hidden layer, so it serves every width and activation.
func (j *job) affine() route {
	grow := j.grower(fit.Couplings(j.inputs, j.outputs), span(0, j.outputs), 0)
	return route{"an affine map", j.dialect, func(ctx context.Context, tol float64) *plan {
		flow, miss := grow(ctx, tol)
		return &plan{miss: miss, run: func(m *machine.Machine) []machine.Form { return j.affineParts(m, flow) }}
	}}
}

// couplings keeps the inputs, and adds to the outputs a sum of up to limit hinges of them.
func (j *job) couplings(d machine.Dialect, limit int) route {
	name := map[machine.Style]string{
		machine.Kink:      "fitted additive couplings",
		machine.Smooth:    "additive couplings with smooth hinges",
		machine.Rectifier: "hinges in spare neurons",
	}[d.Style]
	grow := j.grower(j.couplingShape(d), span(0, j.outputs), limit)
	return route{name, d, func(ctx context.Context, tol float64) *plan { return j.couplingPlan(grow(ctx, tol)) }}
}

// spline is couplings for smooth hinges of one input, if it takes fewer than a polyline has knots.
func (j *job) spline(d machine.Dialect, limit int) route {
	return route{"a spline of smooth hinges", d, func(ctx context.Context, tol float64) *plan {
		knots := len(fit.Polyline(j.trace(ctx, tol), tol, math.Inf(-1))) - 1
		// A smooth error is well sampled by a coarser trace.
		flow, miss := fit.Spline(ctx, j.couplingShape(d), j.trace(ctx, 50*tol), tol, min(limit, knots-1))
		if flow == nil {
			return nil
		}
		return j.couplingPlan(flow, miss)
	}}
}

func (j *job) couplingShape(d machine.Dialect) fit.Shape {
	shape := fit.Couplings(j.inputs, j.outputs)
	shape.Smooth = d.Style == machine.Smooth
	shape.Dragging = shape.Smooth && j.Width == shape.Width
	return shape
}

func (j *job) couplingPlan(flow *fit.Flow, miss float64) *plan {
	return &plan{miss: miss, run: func(m *machine.Machine) []machine.Form {
		j.addFlow(m, flow, span(j.inputs, j.inputs+j.outputs), span(j.inputs+j.outputs, j.Width))
		return j.outputRegisters(m)
	}}
}

// addFlow adds the outputs of a flow of couplings to those registers.
func (j *job) addFlow(m *machine.Machine, flow *fit.Flow, outputs, spares []int) {
	for k, part := range j.affineParts(m, flow) {
		m.Add(outputs[k], part)
	}
	j.couple(m, flow.Units, outputs, spares, nothingFollows)
}

// sequel says how many hinges will read the registers after a coupling.
type sequel int

const (
	nothingFollows sequel = iota
	fewFollow
	// manyFollow rules out large weights, through which a certifier's bounds on the registers swell.
	manyFollow
)

// couple adds units of the inputs to the outputs. A layer makes one hinge in each spare
// register, and a Kink makes as many in the inputs themselves as are independent. Those bend the
// inputs, which Lemma 13 undoes in a second layer. A bend that is weak enough need not be undone,
// at the price of large weights. The bend of a smooth hinge stays, and the fit has allowed for it.
func (j *job) couple(m *machine.Machine, units []fit.Unit, outputs, spares []int, then sequel) {
	if len(units) == 0 {
		return
	}
	reads := len(units[0].Normal)
	const mostWeak = 1000 // more would have to be so weak that float64 cannot certify them
	weak := m.Family.Fixed == nil && m.Family.Kind == activation.LeakyReLU
	weak = weak && !j.Float32 && then != manyFollow && len(units) <= mostWeak
	ratio, inPlace := m.Strong(), reads
	switch {
	case m.Style == machine.Rectifier:
		ratio, inPlace = 0, 0
	case m.Style == machine.Smooth:
		ratio, inPlace = 1-fit.Softness/2, max(0, 1-len(spares))
	case len(spares) >= reads:
		inPlace = 0
	case weak:
		ratio = 1 - m.Fineness
	}
	for units = slices.Clone(units); len(units) > 0; {
		if m.Style == machine.Kink && m.Ratio == 0 && !weak && !j.Float32 {
			// A bend a little weaker than the push keeps the layer well conditioned, and adds little to a bound.
			ratio = 1 - min(max(floats.Norm(units[0].Push, 2)/16, 1e-4), 0.5)
		}
		var hinges, undoing []machine.Hinge
		add := func(h machine.Hinge, u fit.Unit) {
			for k, push := range u.Push {
				h.Push[outputs[k]] = push
			}
			hinges = append(hinges, h)
		}
		for _, spare := range spares[:min(len(spares), len(units))] {
			m.Set(spare, m.Form(units[0].Offset, units[0].Normal...))
			h := m.Hinge(m.Register(spare))
			h.Push[spare] = ratio - 1
			add(h, units[0])
			units = units[1:]
		}
		var group []fit.Unit
		group, units = independent(units, inPlace)
		var normals [][]float64
		for _, u := range group {
			normals = append(normals, u.Normal)
		}
		for i, dual := range duals(normals) {
			side := m.Form(group[i].Offset, group[i].Normal...)
			floats.Scale(ratio-1, dual)
			add(m.Hinge(side, dual...), group[i])
			floats.Scale(-1/ratio, dual)
			undoing = append(undoing, m.Hinge(side, dual...))
		}
		m.Bend(ratio, hinges...)
		if m.Style == machine.Kink && !weak && len(undoing) > 0 && (then != nothingFollows || len(units) > 0) {
			m.Bend(1/ratio, undoing...)
		}
		if weak { // bends that go up and down in turn largely cancel
			ratio = 1 / ratio
		}
	}
}

// independent takes up to count of the first units, whose normals are far from dependent. It
// reorders the units.
func independent(units []fit.Unit, count int) (taken, rest []fit.Unit) {
	const apart, window = 0.25, 200
	var basis [][]float64
	for i := 0; i < min(len(units), window) && len(basis) < count; i++ {
		if across := orthogonal(units[i].Normal, basis); floats.Norm(across, 2) >= apart {
			u := units[i]
			copy(units[len(basis)+1:], units[len(basis):i])
			units[len(basis)] = u
			basis = append(basis, unit(across))
		}
	}
	return units[:len(basis)], units[len(basis):]
}
