package defined

import (
	"context"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/proof/cover"
	"github.com/minwidth/minwidth/taylor"
)

// maxModels is the most cells on which the guards of one vector are modelled.
const maxModels = 1 << 14

// modelSearch is [cover.Goal] in some arithmetic.
type modelSearch func(ctx context.Context, p *graph.Problem) (suspect cover.Box, proved bool)

func searchWith[T any](arithmetic taylor.Arithmetic[T]) modelSearch {
	return func(ctx context.Context, p *graph.Problem) (cover.Box, bool) {
		return cover.Goal(ctx, arithmetic, p, maxModels)
	}
}

// byModels tries Taylor models on obligations with one premise, if they involve a network. If that
// fails it may return a small box in which a guard is likely to fail.
func (c *checker) byModels(open []obligation, r rule) (suspect []*side, proved bool) {
	if len(open) == 0 {
		return nil, true
	}
	domain := expr.Domain{Sides: c.sides}
	if !domain.Bounded() || len(taylor.Varying(c.sides)) == 0 || !slices.ContainsFunc(open, c.isLayered) {
		return nil, false
	}
	b := problemBuilder{Builder: graph.Extend(c.graph)}
	var goals, constraints []graph.Condition
	for _, o := range open {
		g, _ := c.abstractGuard(o.Entry, r)
		x, y := c.operands(o.Entry)
		goals = append(goals, b.guard(g, [2]graph.Entry{x, y}))
	}
	for known := open[0].known; known != nil; known = known.before {
		constraints = append(constraints, b.moved(known.condition, known.outputs))
	}
	slices.Reverse(constraints)
	box, proved := c.search(c.ctx, &graph.Problem{
		Graph: b.Finish(b.results...), Goal: graph.AllOf(goals...), Constraints: constraints, Sides: c.sides,
	})
	if proved {
		return nil, true
	}
	return c.sidesOf(box), false
}

// sidesOf returns about the part of the whole box that a cell stands for, and never more than the whole.
func (c *checker) sidesOf(box cover.Box) []*side {
	sides := slices.Clone(c.whole.sides)
	for v, input := range taylor.Varying(c.sides) {
		lo, hi := sides[input].inner()
		if lo.Cmp(hi) > 0 {
			continue
		}
		at := func(t float64) *expr.Const {
			x := new(big.Rat).SetFloat64((t + 1) / 2)
			x.Mul(x, new(big.Rat).Sub(hi, lo))
			return new(expr.FromRat(x.Add(x, lo)))
		}
		s := box[v]
		sides[input] = &side{Side: expr.Side{Lo: at(s.Center - s.Radius), Hi: at(s.Center + s.Radius)}}
	}
	return sides
}

// problemBuilder turns guards and premises into conditions on the outputs of a new graph.
type problemBuilder struct {
	*graph.Builder
	results []graph.Entry
}

func (b *problemBuilder) output(e graph.Entry) int {
	b.results = append(b.results, e)
	return len(b.results) - 1
}

func (b *problemBuilder) moved(c graph.Condition, outputs []graph.Entry) graph.Condition {
	if c.Connective == graph.Atom {
		c.Output = b.output(outputs[c.Output])
	}
	c.Terms = slices.Clone(c.Terms)
	for i, term := range c.Terms {
		c.Terms[i] = b.moved(term, outputs)
	}
	return c
}

func (b *problemBuilder) guard(g guard, operands [2]graph.Entry) graph.Condition {
	var alternatives []graph.Condition
	for _, conditions := range g.cases {
		var terms []graph.Condition
		for _, k := range conditions {
			output := b.output(graph.Entry{Node: b.node(k.term, operands)})
			below := graph.Condition{Output: output, Strict: k.allowed&zero == 0}
			above := graph.Condition{Output: output, Negated: true, Strict: below.Strict}
			switch k.allowed &^ zero { //nolint:exhaustive // the only other guard is that a term is not zero
			case negative:
				terms = append(terms, below)
			case positive:
				terms = append(terms, above)
			default:
				terms = append(terms, graph.AnyOf(below, above))
			}
		}
		alternatives = append(alternatives, graph.AllOf(terms...))
	}
	return graph.AnyOf(alternatives...)
}

func (b *problemBuilder) node(t *term, operands [2]graph.Entry) graph.ID {
	switch {
	case t.Op == expr.OpVar:
		return b.Gather(operands[t.N])
	case t.a == nil:
		return b.Constant(t.Const())
	case t.b == nil:
		return b.Operate(t.Node, b.node(t.a, operands))
	}
	return b.Operate(t.Node, b.node(t.a, operands), b.node(t.b, operands))
}
