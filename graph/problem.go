package graph

import "github.com/minwidth/minwidth/expr"

// Problem is the form of every question: the sup of the goal's excess, over the points of a box at
// which the constraints hold. An error is the excess of "e ≤ 0 and -e ≤ 0", the ends of a range are
// those of "g ≤ 0" and of "-g ≤ 0", and a claim is true if its excess is negative throughout.
//
// A constraint need be defined only where those before it hold, and the goal where they all do.
type Problem struct {
	Graph       *Graph
	Goal        Condition
	Constraints []Condition
	Sides       []expr.Side
}

// Conjuncts lists the constraints in order, with the terms of a conjunction in its place.
func (p *Problem) Conjuncts() (terms []Condition) {
	for _, c := range p.Constraints {
		if c.Connective == All {
			terms = append(terms, c.Terms...)
		} else {
			terms = append(terms, c)
		}
	}
	return terms
}

// Distance returns the problem whose excess is the largest |a - b| among the outputs. Its first
// outputs are those differences, and the domain's constraints follow. The sizes must agree.
func Distance(a, b *Graph, domain *expr.Domain) *Problem {
	builder := NewBuilder(a.Inputs())
	first, second := builder.Call(a, builder.Input()), builder.Call(b, builder.Input())
	differences := make([]Entry, len(first))
	var atoms []Condition
	for k := range differences {
		differences[k].Node = builder.Arithmetic(expr.OpSub, builder.Gather(first[k]), builder.Gather(second[k]))
		atoms = append(atoms, Condition{Output: k}, Condition{Output: k, Negated: true})
	}
	return builder.Problem(differences, AllOf(atoms...), domain)
}

// Problem returns the problem of a goal about these results, on a domain.
func (b *Builder) Problem(results []Entry, goal Condition, domain *expr.Domain) *Problem {
	p := &Problem{Goal: goal, Sides: domain.Sides}
	if domain.Where != nil {
		results = results[:len(results):len(results)]
		for k, constraint := range b.Program(domain.Where, b.Input()) {
			strict := k < len(domain.Strict) && domain.Strict[k]
			p.Constraints = append(p.Constraints, Condition{Output: len(results), Strict: strict})
			results = append(results, constraint)
		}
	}
	p.Graph = b.Finish(results...)
	return p
}

// Greatest returns the problem whose excess is the greatest of g's outputs on a domain. Its first
// outputs are those of g, and the domain's constraints follow.
func Greatest(g *Graph, domain *expr.Domain) *Problem {
	builder := NewBuilder(g.Inputs())
	atoms := make([]Condition, g.Outputs())
	for k := range atoms {
		atoms[k].Output = k
	}
	return builder.Problem(builder.Call(g, builder.Input()), AllOf(atoms...), domain)
}
