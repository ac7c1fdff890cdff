package direct

import (
	"context"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

const (
	// An exact bound may take this many operations, and a few evaluations of the graph besides.
	linearOperations, linearEvaluations = 200_000, 16
	// maxConjunctions limits the normal form of a condition.
	maxConjunctions = 1 << 10
)

// Exactly bounds a cell on which the problem is piecewise linear, with rational data and few kinks.
// It cuts the cell at the kinks, and solves linear programs on each region. A constraint that is not
// linear is left out, which only enlarges the domain. It reports false if it cannot give a bound.
func (p *Prover) Exactly(ctx context.Context, c Cell) (bound Bound, ok bool) {
	inputs, variables := inputsOf(c)
	if inputs == nil {
		return Bound{}, false
	}
	b := &budget{ctx: ctx, limit: linearOperations + linearEvaluations*Operations(p.problem.Graph)}
	bound = Bound{Outside: true, Holds: true}
	for later := []region{{inside: slices.Repeat([]*big.Rat{new(big.Rat)}, variables)}}; len(later) > 0; {
		l := &linearizer{b, later[len(later)-1], later[:len(later)-1]}
		outputs, err := graph.Walk[form](p.problem.Graph, l, inputs)
		if err != nil || !p.include(&bound, solver{b, outputs, inputs}, l.region) || b.Err() != nil {
			return Bound{Operations: b.spent}, false
		}
		later = l.later
	}
	bound.Operations, bound.Upper = b.spent, new(big.Float).SetInf(true)
	if bound.Exact != nil {
		bound.Upper.SetPrec(c.precision()).SetMode(big.ToPositiveInf).SetRat(bound.Exact)
	}
	return bound, true
}

// inputsOf maps [0,1]ⁿ onto the cell. It returns nil if an end is irrational.
func inputsOf(c Cell) (inputs []form, variables int) {
	lows, highs := c.Ends()
	variables, v := len(c.Place)/2, 0
	for i, side := range c.Sides {
		if lows[i].Exact == nil || highs[i].Exact == nil {
			return nil, 0
		}
		input := constantForm(lows[i].Exact, variables)
		if !side.IsFlat() {
			v++
			input[v] = new(big.Rat).Sub(highs[i].Exact, lows[i].Exact)
		}
		inputs = append(inputs, input)
	}
	return inputs, variables
}

// include widens a bound to cover a region, and reports whether it could.
func (p *Prover) include(bound *Bound, s solver, r region) bool {
	domains := []conjunction{nil}
	for _, constraint := range p.problem.Constraints {
		if ways := s.ways(constraint); ways != nil && len(ways)*len(domains) <= maxConjunctions {
			domains = both(domains, ways)
		}
	}
	// The excess is the greatest, over the ways in which the goal can fail, of the least of their forms.
	failures := s.ways(p.problem.Goal.Not())
	for _, domain := range domains {
		inside := s.solve(domain, r)
		if inside == nil {
			continue
		}
		if failures == nil {
			return false
		}
		bound.Outside = false
		closure := region{slices.Concat(r.walls, domain.forms()), inside}
		for _, failure := range failures {
			value, point := s.maximin(failure.forms(), closure.walls, inside)
			if value == nil {
				return false
			}
			var counterexample []*big.Rat
			if value.Sign() >= 0 {
				counterexample = s.solve(slices.Concat(domain, failure), r)
			}
			if bound.Exact == nil || value.Cmp(bound.Exact) > 0 {
				bound.Exact, bound.Peak = value, s.point(point)
			}
			if counterexample != nil {
				bound.Holds, bound.Counterexample = false, s.point(counterexample)
			}
		}
	}
	return true
}

// inequality says that a form is at least 0, or above 0.
type inequality struct {
	form
	strict bool
}

type conjunction []inequality

func (c conjunction) forms() (forms []form) {
	for _, inequality := range c {
		forms = append(forms, inequality.form)
	}
	return forms
}

// solver decides conditions on outputs that are affine.
type solver struct {
	*budget
	outputs, inputs []form
}

func (s solver) point(t []*big.Rat) (point []expr.Const) {
	for _, input := range s.inputs {
		point = append(point, expr.FromRat(s.at(input, t)))
	}
	return point
}

// ways returns conjunctions of which one holds just where c does, or nil if c is not linear or too long.
func (s solver) ways(c graph.Condition) []conjunction {
	atom := func(atom graph.Condition) []conjunction {
		f := s.outputs[atom.Output]
		if f == nil {
			return nil
		}
		if !atom.Negated {
			f = s.negated(f)
		}
		return []conjunction{{{f, atom.Strict}}}
	}
	all := func(a, b []conjunction) []conjunction {
		if len(a)*len(b) > maxConjunctions {
			return nil
		}
		return both(a, b)
	}
	either := func(a, b []conjunction) []conjunction {
		if a == nil || b == nil {
			return nil
		}
		return slices.Concat(a, b)
	}
	return graph.Fold(c, atom, all, either)
}

func both(a, b []conjunction) (ways []conjunction) {
	for _, first := range a {
		for _, second := range b {
			ways = append(ways, slices.Concat(first, second))
		}
	}
	return ways
}

// solve returns a point of the region that meets a conjunction, or nil if there is none or the budget
// runs out. It first finds one that meets it with ≥ throughout, and then lifts the strict ones off 0.
func (s solver) solve(c conjunction, r region) []*big.Rat {
	if len(c) == 0 {
		return r.inside
	}
	value, point := s.maximin(c.forms(), r.walls, r.inside)
	if value == nil || value.Sign() < 0 {
		return nil
	}
	strict := slices.DeleteFunc(slices.Clone(c), func(i inequality) bool { return !i.strict })
	if value.Sign() > 0 || len(strict) == 0 {
		return point
	}
	if value, point = s.maximin(strict.forms(), slices.Concat(r.walls, c.forms()), point); value == nil || value.Sign() <= 0 {
		return nil
	}
	return point
}
