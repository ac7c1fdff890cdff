package vnnlib

import (
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/graph"
)

// Formula is a condition on the variables, with no negation. An [graph.Atom] says that Sum is at most
// 0, or below 0 if Strict. [graph.All] of no terms is true, and [graph.Any] of none is false; these
// stand only alone. Every other connective has two terms or more, and none of its own kind.
type Formula struct {
	Connective graph.Connective
	Sum        Sum
	Strict     bool
	Terms      []*Formula
}

func truth(value bool) *Formula {
	if value {
		return &Formula{Connective: graph.All}
	}
	return &Formula{Connective: graph.Any}
}

// Is reports whether f is the constant with this value.
func (f *Formula) Is(value bool) bool {
	return len(f.Terms) == 0 && f.Connective == truth(value).Connective
}

func atom(sum Sum, strict bool) *Formula {
	if len(sum.Terms) == 0 {
		return truth(sum.Constant.Sign() < 0 || sum.Constant.Sign() == 0 && !strict)
	}
	return &Formula{Sum: sum, Strict: strict}
}

func join(connective graph.Connective, terms ...*Formula) *Formula {
	joined := &Formula{Connective: connective}
	for _, term := range terms {
		switch {
		case term.Connective == connective:
			joined.Terms = append(joined.Terms, term.Terms...)
		case term.Is(connective == graph.Any):
			return term
		default:
			joined.Terms = append(joined.Terms, term)
		}
	}
	if len(joined.Terms) == 1 {
		return joined.Terms[0]
	}
	return joined
}

// parts lists the formulas that, joined by the connective, make f.
func (f *Formula) parts(connective graph.Connective) []*Formula {
	if f.Connective == connective {
		return f.Terms
	}
	return []*Formula{f}
}

// Conjuncts lists the formulas that together say f.
func (f *Formula) Conjuncts() []*Formula { return f.parts(graph.All) }

// size counts the terms of all the sums.
func (f *Formula) size() int {
	size := len(f.Sum.Terms)
	for _, term := range f.Terms {
		size += term.size()
	}
	return size
}

// everyAtom reports whether all the atoms pass a test.
func (f *Formula) everyAtom(test func(*Formula) bool) bool {
	if f.Connective == graph.Atom {
		return test(f)
	}
	return !slices.ContainsFunc(f.Terms, func(term *Formula) bool { return !term.everyAtom(test) })
}

// keeping takes each atom that fails a test for true. With no negation, f implies the result.
func (f *Formula) keeping(test func(*Formula) bool) *Formula {
	if f.Connective == graph.Atom && test(f) {
		return f
	} else if f.Connective == graph.Atom {
		return truth(true)
	}
	terms := make([]*Formula, len(f.Terms))
	for i, term := range f.Terms {
		terms[i] = term.keeping(test)
	}
	return join(f.Connective, terms...)
}

// formula reads a condition, or its opposite if negated.
func (r *reader) formula(negated bool) *Formula {
	if word := r.ahead.text; word == "true" || word == "false" {
		r.next()
		return truth((word == "true") != negated)
	}
	head := r.enter("a condition in brackets")
	defer r.leave()
	all, some := connectives(negated)
	switch head.text {
	case "not":
		return r.formula(!negated)
	case "=>":
		return join(some, r.formula(!negated), r.formula(negated))
	case "and":
		return join(all, r.formulas(negated)...)
	case "or":
		return join(some, r.formulas(negated)...)
	case "<=", "<", ">=", ">", "=", "==", "!=":
		return r.chain(head, negated)
	}
	r.unexpected(head, "and, or, not, => or a comparison")
	return truth(true)
}

// connectives returns those of "and" and "or", which a negation exchanges.
func connectives(negated bool) (all, some graph.Connective) {
	if negated {
		return graph.Any, graph.All
	}
	return graph.All, graph.Any
}

func (r *reader) formulas(negated bool) []*Formula {
	terms := []*Formula{r.formula(negated)}
	for r.more() {
		terms = append(terms, r.formula(negated))
	}
	return terms
}

// chain reads the operands of a comparison, which holds between each and the next.
func (r *reader) chain(relation token, negated bool) *Formula {
	var links []*Formula
	// Tools disagree on what a chain of != means.
	for left := r.sum(); len(links) == 0 || r.more() && relation.text != "!="; {
		right := r.sum()
		links = append(links, r.compare(relation.text, left, right, negated))
		left = right
	}
	all, _ := connectives(negated)
	return join(all, links...)
}

func (r *reader) compare(relation string, a, b Sum, negated bool) *Formula {
	below := func(a, b Sum, strict bool) *Formula {
		if negated {
			a, b, strict = b, a, !strict
		}
		return atom(r.add(a, r.scale(b, minusOne)), strict)
	}
	all, some := connectives(negated)
	switch relation {
	case "<=", "<":
		return below(a, b, relation == "<")
	case ">=", ">":
		return below(b, a, relation == ">")
	case "!=":
		return join(some, below(a, b, true), below(b, a, true))
	}
	return join(all, below(a, b, false), below(b, a, false))
}

// These are never modified, as no number in a [Sum] is.
var zero, one, minusOne = big.NewRat(0, 1), big.NewRat(1, 1), big.NewRat(-1, 1)
