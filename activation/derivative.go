package activation

import (
	"slices"

	"github.com/minwidth/minwidth/interval"
)

// maxOrder is that of the highest derivative on offer. One more is made, to bound its slopes.
const maxOrder = 2

// Derivative returns the derivative of a. There is none if a jumps, as the derivative of relu does,
// or is a second derivative already.
//
// At a kink of a the derivative does not exist. It has no exact value there, and an enclosure that
// meets the kink is not Defined, but still holds the values on the sides that it reaches. A kink
// is no part of what [Activation.Domain] excludes.
func (a Activation) Derivative() (Activation, bool) {
	if a.order >= maxOrder || a.Jumps() {
		return Activation{}, false
	}
	return a.Slope(), true
}

// Slope returns the derivative of a between its breakpoints, whether or not a jumps. The slope of
// a second derivative serves for bounds, but has no slope of its own.
func (a Activation) Slope() Activation {
	a.order++
	return a
}

// Base returns the function of which a is a derivative, and the order, which may be 0.
func (a Activation) Base() (base Activation, order int) {
	return Activation{kind: a.kind, member: a.member}, int(a.order)
}

// Jumps reports whether a is discontinuous at one of its breakpoints.
func (a Activation) Jumps() bool {
	return a.order > 0 && slices.ContainsFunc(a.Breakpoints(), func(b Breakpoint) bool { return b.Jumps })
}

// differentiate fills in the formulas of a derivative, from those of the order below.
func (a Activation) differentiate(f *form) {
	below := a
	below.order--
	if below.own().slope != nil {
		f.terms = []*term{below.slopeAt(variable, variable.apply(below))}
		return
	}
	f.breakpoints = slices.Clone(below.form().breakpoints)
	for _, t := range below.form().terms {
		f.terms = append(f.terms, t.derivative(map[*term]*term{}))
	}
}

// findJumps counts as a jump whatever is not shown, in exact arithmetic, to be none.
func (f *form) findJumps() {
	for i := range f.breakpoints {
		b := &f.breakpoints[i]
		left, right := f.pieces[i].Formula.at(b.At), f.pieces[i+1].Formula.at(b.At)
		b.Jumps = left == nil || !sameNumber(left, right)
		b.missing = b.missing || b.Jumps
	}
}

// Slopes sets z to an enclosure of (a(s) - a(t))/(s - t) for all distinct s and t in x where a is
// defined, and returns z.
func (a Activation) Slopes(z, x *interval.Interval) *interval.Interval {
	jumps := slices.ContainsFunc(a.Breakpoints(), func(b Breakpoint) bool { return b.Jumps && x.ContainsRat(b.At) })
	if jumps || !a.Domain().avoidsPoles(x) {
		return z.SetEntire()
	}
	// A continuous function is the integral of its slope, to which single points do not matter.
	defined := x.Defined()
	if a.Slope().Enclose(z, x).IsEmpty() {
		return z.SetEntire()
	}
	return z.SetBounds(z.Lo(), z.Hi()).Restricted(defined)
}
