package graph

import (
	"iter"
	"math/big"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/interval"
)

// Connective says how a [Condition] is made.
type Connective int

// The connectives.
const (
	// Atom says that an output, or its negative, is at most 0 or below 0.
	Atom Connective = iota
	// All says that every term holds.
	All
	// Any says that some term holds.
	Any
)

// Condition is a statement about the outputs of a graph.
//
// It also stands for a number, its excess. That of an atom is the output or its negative, that of
// All is the greatest among the terms, and that of Any the least. A condition holds where its excess
// is negative and fails where that is positive; at 0, strictness decides.
type Condition struct {
	Connective Connective
	// Output, counted from 0, Negated and Strict describe an atom.
	Output          int
	Negated, Strict bool
	// Terms, of which there is at least one, belong to the other connectives.
	Terms []Condition
}

// AllOf returns the conjunction of one or more terms.
func AllOf(terms ...Condition) Condition { return joined(All, terms) }

// AnyOf returns the disjunction of one or more terms.
func AnyOf(terms ...Condition) Condition { return joined(Any, terms) }

func joined(connective Connective, terms []Condition) Condition {
	if len(terms) == 1 {
		return terms[0]
	}
	c := Condition{Connective: connective}
	for _, term := range terms {
		if term.Connective == connective {
			c.Terms = append(c.Terms, term.Terms...)
		} else {
			c.Terms = append(c.Terms, term)
		}
	}
	return c
}

// Not returns the opposite condition, whose excess is the negative of c's.
func (c Condition) Not() Condition {
	if c.Connective == Atom {
		return Condition{Output: c.Output, Negated: !c.Negated, Strict: !c.Strict}
	}
	opposite := Condition{Connective: All + Any - c.Connective, Terms: make([]Condition, len(c.Terms))}
	for i, term := range c.Terms {
		opposite.Terms[i] = term.Not()
	}
	return opposite
}

// Atoms yields the atoms of c, from left to right.
func (c Condition) Atoms() iter.Seq[Condition] {
	return func(yield func(Condition) bool) { c.eachAtom(yield) }
}

func (c Condition) eachAtom(yield func(Condition) bool) bool {
	if c.Connective == Atom {
		return yield(c)
	}
	for _, term := range c.Terms {
		if !term.eachAtom(yield) {
			return false
		}
	}
	return true
}

// Fold computes c's excess in any arithmetic, from the excess of each atom.
func Fold[V any](c Condition, atom func(Condition) V, greater, lesser func(a, b V) V) V {
	if c.Connective == Atom {
		return atom(c)
	}
	join := greater
	if c.Connective == Any {
		join = lesser
	}
	total := Fold(c.Terms[0], atom, greater, lesser)
	for _, term := range c.Terms[1:] {
		total = join(total, Fold(term, atom, greater, lesser))
	}
	return total
}

func (c Condition) signed(outputs []expr.Value) expr.Value {
	if c.Negated {
		return negated(outputs[c.Output])
	}
	return outputs[c.Output]
}

func negated(v expr.Value) expr.Value {
	opposite := expr.Value{Enclosure: interval.New(v.Enclosure.Prec()).Neg(v.Enclosure)}
	if v.Exact != nil {
		opposite.Exact = new(big.Rat).Neg(v.Exact)
	}
	return opposite
}

// Excess encloses c's excess, given the outputs at a point or on a box.
func (c Condition) Excess(outputs []expr.Value) expr.Value {
	extreme := func(op expr.Op) func(a, b expr.Value) expr.Value {
		return func(a, b expr.Value) expr.Value {
			return expr.Node{Op: op}.At(a, b, max(a.Enclosure.Prec(), b.Enclosure.Prec()))
		}
	}
	atom := func(atom Condition) expr.Value { return atom.signed(outputs) }
	return Fold(c, atom, extreme(expr.OpMax), extreme(expr.OpMin))
}

// Holds reports whether c holds, given the outputs at a point or on a box, and whether that is
// certain: the same throughout, and shown by outputs that are surely defined.
func (c Condition) Holds(outputs []expr.Value) (holds, certain bool) {
	// In the order true, unknown, false, a conjunction is the greater and a disjunction the lesser.
	const yes, unknown, no = -1, 0, 1
	atom := func(atom Condition) int {
		holds, certain := atMostZero(atom.signed(outputs), atom.Strict)
		switch {
		case !certain:
			return unknown
		case holds:
			return yes
		}
		return no
	}
	truth := Fold(c, atom, func(a, b int) int { return max(a, b) }, func(a, b int) int { return min(a, b) })
	return truth == yes, truth != unknown
}

// atMostZero reports whether v ≤ 0, or v < 0 if strict, and whether that is certain.
func atMostZero(v expr.Value, strict bool) (holds, certain bool) {
	passes := func(sign int) bool { return sign < 0 || sign == 0 && !strict }
	if v.Exact != nil {
		return passes(v.Exact.Sign()), true
	}
	if !v.Enclosure.Defined() || v.Enclosure.IsEmpty() {
		return false, false
	}
	holds = passes(v.Enclosure.Hi().Sign())
	return holds, holds || !passes(v.Enclosure.Lo().Sign())
}
