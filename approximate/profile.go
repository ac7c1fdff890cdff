package approximate

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/minwidth/minwidth/approximate/internal/fit"
	"github.com/minwidth/minwidth/approximate/internal/machine"
	"github.com/minwidth/minwidth/approximate/internal/sample"
	"github.com/minwidth/minwidth/network"
)

// profile is a curve on [-1,1] in a form that a dialect can make: a line, plus units. Those are
// hinges from left to right or, for a Curved dialect, terms of the activation.
type profile struct {
	line  fit.Edge
	units []fit.Unit
	// add adds the curve's value to a vector.
	add fit.Profile
}

// profileOf follows a curve to within tol. If normal is set, the curve will be added to the
// registers from which that normal reads its parameter.
func (j *job) profileOf(
	ctx context.Context, d machine.Dialect, curve func(u float64) []float64, normal []float64, tol float64,
) profile {
	at := func(u []float64) (sample.Point, bool) { return sample.Point{U: u, Y: curve(u[0])}, true }
	if d.Style == machine.Curved {
		const points = 600
		var trace []sample.Point
		for _, u := range floats.Span(make([]float64, points), -1, 1) {
			trace = append(trace, sample.Point{U: []float64{u}, Y: curve(u)})
		}
		return j.termsOf(ctx, trace, tol)
	}
	trace := sample.Trace(ctx, at, tol/16, nil)
	if normal != nil && d.Style == machine.Kink && d.Ratio > 0 {
		return zigzagOf(trace, normal, d.Ratio, tol)
	}
	return polylineOf(fit.Polyline(trace, tol, math.Inf(-1)))
}

func polylineOf(edges []fit.Edge) profile {
	return profile{edges[0], knotsOf(edges), func(sum []float64, u float64) {
		e := edges[max(sort.Search(len(edges), func(i int) bool { return edges[i].T > u })-1, 0)]
		for k, slope := range e.Slope {
			sum[k] += e.Start[k] + slope*(u-e.T)
		}
	}}
}

func (j *job) termsOf(ctx context.Context, trace []sample.Point, tol float64) profile {
	sigma := j.dialect.Member().Estimate()
	line, units := fit.Terms(ctx, sigma, trace, tol, j.target.Random)
	return profile{line, units, func(sum []float64, u float64) {
		floats.Add(sum, line.At(u))
		for _, unit := range units {
			floats.AddScaled(sum, sigma(unit.Normal[0]*u+unit.Offset), unit.Push)
		}
	}}
}

// zigzagOf serves one fixed slope, whose hinges change the slope of their side only by powers of
// the ratio. The curve's part across the normal is a shear, and its part along it zigzags.
func zigzagOf(trace []sample.Point, normal []float64, ratio, tol float64) profile {
	dual := scaled(1/floats.Dot(normal, normal), normal)
	var across, along []sample.Point
	for _, p := range trace {
		part := floats.Dot(normal, p.Y)
		across = append(across, sample.Point{U: p.U, Y: plus(p.Y, -part, dual)})
		along = append(along, sample.Point{U: p.U, Y: []float64{p.U[0] + part}})
	}
	// A zigzag's depth falls fastest with its tolerance, so it takes most.
	shears := fit.Polyline(across, tol/4, math.Inf(-1))
	for i, e := range shears {
		shears[i].Start = plus(e.Start, -floats.Dot(normal, e.Start), dual)
		shears[i].Slope = plus(e.Slope, -floats.Dot(normal, e.Slope), dual)
	}
	zigzag := fit.Zigzag(along, tol*floats.Norm(normal, 2), ratio, network.MaxDepth)
	for i, e := range zigzag {
		zigzag[i] = fit.Edge{T: e.T, Start: scaled(e.Start[0]-e.T, dual), Slope: scaled(e.Slope[0]-1, dual)}
	}
	a, b := polylineOf(shears), polylineOf(zigzag)
	units := slices.Concat(a.units, b.units)
	slices.SortStableFunc(units, func(u, v fit.Unit) int { return cmp.Compare(v.Offset, u.Offset) })
	line := fit.Edge{Start: plus(a.line.At(0), 1, b.line.At(0)), Slope: plus(a.line.Slope, 1, b.line.Slope)}
	return profile{line, units, func(sum []float64, u float64) {
		a.add(sum, u)
		b.add(sum, u)
	}}
}

// rises reports whether adding a profile of hinges keeps the order of the side that has this normal.
func (p profile) rises(normal []float64) bool {
	const least = 1e-3
	slope := 1 + floats.Dot(normal, p.line.Slope)
	for _, u := range p.units {
		if slope < least {
			break
		}
		slope += floats.Dot(normal, u.Push)
	}
	return slope >= least
}

// addLine adds the profile's line, as a function of a side, to the registers from first on.
func (p profile) addLine(m *machine.Machine, side machine.Form, first int) {
	forms := make([]machine.Form, first+len(p.line.Slope))
	for i := range forms {
		forms[i] = m.Register(i)
	}
	for k, constant := range p.line.At(0) {
		floats.AddScaled(forms[first+k], p.line.Slope[k], side)
		forms[first+k][m.Width] += constant
	}
	m.Map(forms)
}

// unitsAlong returns the units as functions of the registers that a side reads.
func (p profile) unitsAlong(normal []float64, offset float64) []fit.Unit {
	units := make([]fit.Unit, len(p.units))
	for i, u := range p.units {
		units[i] = fit.Unit{Normal: scaled(u.Normal[0], normal), Offset: u.Normal[0]*offset + u.Offset, Push: u.Push}
	}
	return units
}

// move adds the profile of a side to the first registers, which that side reads.
//
// Hinges go from left to right. Right of the last one the side is still affine in its old value,
// as gain·u + shift, and elsewhere it is less. Terms need a spare register that keeps the old value.
func (p profile) move(m *machine.Machine, side machine.Form, nudge float64) {
	size := len(p.line.Slope)
	normal := side[:size]
	if m.Style == machine.Curved {
		m.Set(size, side)
		p.addLine(m, side, 0)
		addTerms(m, p.unitsAlong(m.Register(size)[:size+1], 0), span(0, size), m.Width-size-1)
		return
	}
	p.addLine(m, side, 0)
	gain, shift := 1+floats.Dot(normal, p.line.Slope), floats.Dot(normal, p.line.At(0))
	dual, owed := scaled(1/floats.Dot(normal, normal), normal), 0.0
	for _, u := range p.units {
		// A Kink needs two layers for a ratio of exactly 1. It bends by a nudge instead, which the
		// next hinge makes up for.
		wanted := floats.Dot(normal, u.Push) + owed
		made := math.Copysign(max(math.Abs(wanted), nudge), wanted)
		push := plus(u.Push, made-wanted+owed, dual)
		owed = wanted - made

		corner := shift - gain*u.Offset
		h := m.Hinge(m.Form(side[m.Width]-corner, normal...), scaled(1/gain, push)...)
		if nudge > 0 {
			m.Bend(1+made/gain, h)
		} else {
			m.Turn(h)
		}
		gain += made
		shift = corner + gain*u.Offset
	}
}

// addTerms adds terms of the activation to the outputs, in that many of the last neurons at a time.
func addTerms(m *machine.Machine, units []fit.Unit, outputs []int, spares int) {
	for group := range slices.Chunk(units, spares) {
		var terms []machine.Hinge
		for _, u := range group {
			terms = append(terms, m.Hinge(m.Form(u.Offset, u.Normal...), spread(u.Push, outputs, m.Width)...))
		}
		m.Apply(terms...)
	}
}
