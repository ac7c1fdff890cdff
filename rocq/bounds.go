package rocq

import (
	"errors"
	"fmt"
	"slices"

	"github.com/minwidth/minwidth/expr"
)

// script is a file whose propositions the checker proves.
type script struct {
	*writer
	// About describes the problem, in the user's own words.
	About        []string
	Propositions []proposition
	// Comparison, which may be nil, compares a bound with the question's eps.
	Comparison *term
}

// proposition holds on an interval or, if it has a Point, there.
type proposition struct {
	Name, Comment string
	Body          *term
	// Lo and Hi are the rational ends of the interval, or nil.
	Lo, Hi *term
	// Point has a value for each input.
	Point []*term
}

// region is a domain as propositions.
type region struct {
	sides       []expr.Side
	constraints []constraint
}

// constraint is defined if its needs hold.
type constraint struct {
	needs []*term
	holds *term
}

// everywhere states the goals on a region with one input. A constraint must be defined wherever
// those before it hold.
func (s *script) everywhere(name, comment string, r region, goals []*term) error {
	side := r.sides[0]
	switch {
	case len(s.Values) > MaxNeurons:
		return fmt.Errorf("a bound on a whole interval is limited to %d neurons", MaxNeurons)
	case s.multiplies && (side.Lo == nil || side.Hi == nil):
		return errors.New("intervals cannot bound a product of two varying terms on a half-line; give a bounded domain")
	}
	p := proposition{Name: name, Comment: comment, Body: all(goals...)}
	for _, c := range slices.Backward(r.constraints) {
		p.Body = all(append(slices.Clone(c.needs), implies(c.holds, p.Body))...)
	}
	// The checker takes an irrational end as one more constraint.
	if side.Hi != nil {
		if p.Hi = s.Constant(*side.Hi); p.Hi.value == nil {
			p.Body, p.Hi = implies(atMost(s.Inputs[0], p.Hi), p.Body), nil
		}
	}
	if side.Lo != nil {
		if p.Lo = s.Constant(*side.Lo); p.Lo.value == nil {
			p.Body, p.Lo = implies(atMost(p.Lo, s.Inputs[0]), p.Body), nil
		}
	}
	s.Propositions = append(s.Propositions, p)
	return s.Err()
}

// at states that a point is in the region, and that the goals hold there.
func (s *script) at(name, comment string, r region, point []expr.Const, goals []*term) error {
	p := proposition{Name: name, Comment: comment}
	var parts []*term
	for i, side := range r.sides {
		p.Point = append(p.Point, s.Constant(point[i]))
		if side.Lo != nil {
			parts = append(parts, s.ordered(*side.Lo, point[i], s.Constant(*side.Lo), s.Inputs[i]))
		}
		if side.Hi != nil {
			parts = append(parts, s.ordered(*side.Hi, point[i], s.Inputs[i], s.Constant(*side.Hi)))
		}
	}
	for _, c := range r.constraints {
		parts = append(append(parts, c.needs...), c.holds)
	}
	p.Body = all(append(parts, goals...)...)
	s.Propositions = append(s.Propositions, p)
	return s.Err()
}

// ordered writes a <= b, which compares a coordinate with an end.
func (s *script) ordered(end, coordinate expr.Const, a, b *term) *term {
	t := atMost(a, b)
	if !end.IsRational() && end.String() == coordinate.String() { // intervals cannot show that pi <= pi
		t.Code = "(Same " + s.Constant(end).Code + ")"
	}
	return t
}

// Bits is the precision for cells on which float64 fails. It leaves room for the longest constant,
// and for the largest to magnify a rounding.
func (s *script) Bits() int {
	const spare, most = 32, 2048
	return min(max(s.longest, 53)+s.largest+spare, most)
}

// PointBits is the precision at a point, where plain intervals lose bits with every layer.
func (s *script) PointBits() int { return 2*s.Bits() + min(4*len(s.Values), 1024) }

// Degree is that of the Taylor models. Sums of neurons cancel, which a higher degree sees. In a
// chain it is the kinks that limit the cells.
func (s *script) Degree() int {
	if s.mixes {
		return 5
	}
	return 2
}

// Fuel is the greatest depth of bisection: enough to cut at each kink, and then to use every bit.
func (s *script) Fuel() int { return s.Bits() + 2*len(s.Values) }

// NamesInputs reports whether the inputs are separate arguments.
func (s *script) NamesInputs() bool { return len(s.Inputs) <= namedInputs }
