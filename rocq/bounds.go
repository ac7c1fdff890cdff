package rocq

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/proof/defined"
	"github.com/minwidth/minwidth/taylor"
)

// script is a file whose propositions the checker proves. It is what templates/bounds.v needs.
type script struct {
	*writer
	// About describes the problem, in the user's own words.
	About        []string
	Propositions []proposition
	// Comparison, which may be nil, compares a bound with the question's eps.
	Comparison *term

	theorem Theorem
	// foreseen, if set, is a reason why the checker could not cover the domain.
	foreseen error
	// obstacle is the first reason for which a proposition was left out, and uncovered the first for one
	// about a whole region.
	obstacle, uncovered error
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

func newScript(ctx context.Context, inputs int) *script {
	return &script{writer: newWriter(ctx, inputs)}
}

// finish refuses a verdict of proved that the file would not bear out.
func (s *script) finish(verdict certificate.Verdict) (*Theorem, error) {
	switch {
	case s.Err() != nil:
		return nil, s.Err()
	case len(s.Propositions) == 0:
		return nil, cmp.Or(s.obstacle, errors.New("the certificate has no bound or witness to state"))
	case verdict == certificate.Proved && s.uncovered != nil:
		return nil, s.uncovered
	}
	return s.theorem.render("bounds.v", s)
}

// everywhere states the goals on a region, or notes why it cannot. A constraint must be defined
// wherever those before it hold. The part says in words what the goals are.
func (s *script) everywhere(part, name, comment string, r region, goals []*term) {
	if err := s.obstacleOn(r); err != nil {
		s.uncovered = cmp.Or(s.uncovered, err)
		s.omit(part, err)
		return
	}
	p, side := proposition{Name: name, Comment: comment, Body: all(goals...)}, r.sides[0]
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
	s.Propositions, s.theorem.States = append(s.Propositions, p), append(s.theorem.States, part)
}

func (s *script) omit(part string, why error) {
	s.obstacle = cmp.Or(s.obstacle, why)
	s.theorem.Omits = append(s.theorem.Omits, fmt.Sprintf("%s (%v)", part, why))
}

// obstacleOn says why the checker could not cover a region, as far as that can be foreseen.
func (s *script) obstacleOn(r region) error {
	switch side := r.sides[0]; {
	case len(r.sides) > 1:
		return errors.New("a bound on a whole domain is proved for one input only")
	case len(s.Values) > MaxNeurons:
		return fmt.Errorf("a bound on a whole interval is limited to %d neurons", MaxNeurons)
	case s.multiplies && (side.Lo == nil || side.Hi == nil):
		return errors.New("intervals cannot bound a product of two varying terms on a half-line; give a bounded domain")
	}
	return s.foreseen
}

// checkBases looks, with one input, for a power whose base may be 0 on the domain.
func (s *script) checkBases(g *graph.Graph, domain *expr.Domain) {
	for _, n := range g.Nodes {
		if n.Kind != graph.Arithmetic || n.Op != expr.OpPow || g.Inputs() > 1 {
			continue
		}
		if exponent := g.Nodes[n.Operands[1]]; exponent.Kind == graph.Constant && exponent.Size == 1 {
			if r, _ := exponent.Constants[0].Rat(); isHalfInteger(r) {
				continue
			}
		}
		b := graph.Extend(g)
		logarithm := b.Finish(b.Entries(b.Apply(n.Operands[0], activation.Of(activation.Log)))...)
		if defined.Network(s.ctx, taylor.NewBig(53), logarithm, domain) != nil {
			s.foreseen = errors.New("the base of a power may be 0, where Rocq's Rpower is not the power")
		}
	}
}

// witness is a point or, if it has an end, the unnamed solution of an equation between the two.
type witness struct{ point, end []expr.Const }

// at states that a witness is in the region, and that the goals hold there.
func (s *script) at(part, name, comment string, r region, w witness, goals []*term) {
	if s.Err() != nil {
		return
	}
	if w.end != nil {
		s.omit(part, errors.New("the witness solves an equation, and is known only to lie between two points"))
		return
	}
	p, point := proposition{Name: name, Comment: comment}, w.point
	var conditions []*term
	for i, side := range r.sides {
		p.Point = append(p.Point, s.Constant(point[i]))
		if side.Lo != nil {
			conditions = append(conditions, s.ordered(*side.Lo, point[i], s.Constant(*side.Lo), s.Inputs[i]))
		}
		if side.Hi != nil {
			conditions = append(conditions, s.ordered(*side.Hi, point[i], s.Inputs[i], s.Constant(*side.Hi)))
		}
	}
	for _, c := range r.constraints {
		conditions = append(append(conditions, c.needs...), c.holds)
	}
	p.Body = all(append(conditions, goals...)...)
	s.Propositions, s.theorem.States = append(s.Propositions, p), append(s.theorem.States, part)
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
