package defined

import (
	"context"
	"slices"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// holdsWork is what [Holds] may spend.
const holdsWork = 5_000

// Holds tries the rules of signs on a problem's goal, without splitting its box. To say that g ≤ 0 is to say
// that sqrt(-g) is defined, so the rules that settle such a guard show ties too, as in sin(x) ≤ x on [0,1].
//
// The problem must be defined on its domain, and have no jump. The work is in steps of about a microsecond.
func Holds(ctx context.Context, p *graph.Problem) (holds bool, work int) {
	c := newChecker(ctx, p, nil)
	region := c.casesOf(nil)
	for _, constraint := range p.Constraints {
		region = c.cutCases(region, constraint, p.Graph.Results)
	}
	// After ctx has ended, the terms may not have been loaded in full.
	return c.shows(p.Goal, region) && ctx.Err() == nil, c.whole.work
}

// shows reports whether a condition on the outputs is proved on every cell of a region.
func (c *checker) shows(goal graph.Condition, region cases) bool {
	switch goal.Connective {
	case graph.All:
		return !slices.ContainsFunc(goal.Terms, func(term graph.Condition) bool { return !c.shows(term, region) })
	case graph.Any:
		// Each term may assume that those before it fail.
		for _, term := range goal.Terms {
			if c.shows(term, region) {
				return true
			}
			region = c.cutCases(region, term.Not(), c.graph.Results)
		}
		return false
	case graph.Atom:
	}
	k := c.conditionOf(goal, c.graph.Results)
	isOpen := func(part *cell) bool {
		if part.work > holdsWork {
			return true
		}
		centre := part.pin(part.variables(k.term), func(_ int, s *side) expr.Const { return s.centre() })
		return !part.isEmpty() && !newProver(part, centre, holdsWork).prove(k.term, k.allowed, maxDepth)
	}
	return !slices.ContainsFunc(region.cells, isOpen)
}
