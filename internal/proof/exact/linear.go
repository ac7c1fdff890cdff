package exact

import (
	"math/big"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/piecewise"
)

// Every function in this file is right on the span it is given, and arbitrary outside it.

// outputs returns those of a graph with one input, or nil if it fails.
func (b *budget) outputs(g *graph.Graph, span piecewise.Span) []*piecewise.Func {
	for i := range g.Nodes {
		for _, act := range g.Nodes[i].Functions {
			if _, ok := act.Linear(); !ok {
				b.fail()
				return nil
			}
		}
	}
	return b.chain(g.Stretches(), span)
}

// chain composes stretches, each with one input. A balanced tree touches each knot
// logarithmically often, where going layer by layer would take quadratic time.
func (b *budget) chain(stretches []*graph.Graph, span piecewise.Span) []*piecewise.Func {
	if len(stretches) == 1 {
		outputs, _ := graph.Walk(stretches[0], linear{b, span}, []*piecewise.Func{piecewise.Identity()})
		return outputs
	}
	half := len(stretches) / 2
	inner := b.chain(stretches[:half], span)
	if !b.afford(0, max(bitsOf(span.Lo), bitsOf(span.Hi))) {
		return nil
	}
	outputs := b.chain(stretches[half:], shorten(inner[0].Range(span)))
	for i, outer := range outputs {
		outputs[i] = b.compose(outer, inner[0]).Restrict(span)
	}
	return outputs
}

// linear is the [graph.Algebra] of piecewise-linear functions on a span.
type linear struct {
	*budget
	span piecewise.Span
}

func (l linear) Err() error { return errIf(l.failed) }

func (l linear) Constant(c expr.Const) *piecewise.Func { return piecewise.Constant(l.rational(c)) }

func (l linear) Sum(row graph.Row, bias expr.Const, x []*piecewise.Func) *piecewise.Func {
	terms := []*piecewise.Func{l.Constant(bias)}
	for k, weight := range row.Weights {
		if !weight.IsZero() && !l.failed {
			terms = append(terms, l.scale(x[row.Column(k)], l.rational(weight)))
		}
	}
	return l.sum(terms)
}

func (l linear) Operate(operation expr.Node, f, g *piecewise.Func) *piecewise.Func {
	return l.operate(operation, f, g, l.span).Restrict(l.span)
}

// Choose serves a test of one sign, since a piecewise-linear function cannot jump.
func (l linear) Choose(test, then, otherwise *piecewise.Func) *piecewise.Func {
	switch values := test.Range(l.span); {
	case values.Lo != nil && values.Lo.Sign() >= 0:
		return then
	case values.Hi != nil && values.Hi.Sign() < 0:
		return otherwise
	}
	return l.fail()
}

func (b *budget) rational(c expr.Const) *big.Rat {
	if r, ok := c.Rat(); ok {
		return r
	}
	b.fail()
	return new(big.Rat)
}

func (b *budget) operate(node expr.Node, f, g *piecewise.Func, span piecewise.Span) *piecewise.Func {
	switch node.Op { //nolint:exhaustive // the method declines any other
	case expr.OpAdd:
		return b.add(f, g)
	case expr.OpSub:
		return b.add(f, g.Neg())
	case expr.OpNeg:
		return b.scale(f, big.NewRat(-1, 1))
	case expr.OpMax:
		return b.max(f, g, span)
	case expr.OpMin:
		return b.max(f.Neg(), g.Neg(), span).Neg()
	case expr.OpMul:
		if c, ok := constantValue(f); ok {
			return b.scale(g, c)
		}
		if c, ok := constantValue(g); ok {
			return b.scale(f, c)
		}
	case expr.OpDiv:
		if c, ok := constantValue(g); ok && c.Sign() != 0 {
			return b.scale(f, c.Inv(c))
		}
	case expr.OpPowInt, expr.OpRotX:
		if node.N == 1 {
			return f
		}
	case expr.OpRotY:
		if node.N == 1 {
			return g
		}
	case expr.OpActivate:
		if act, ok := node.Act.Linear(); ok {
			return b.compose(act, f)
		}
	}
	return b.fail()
}

func constantValue(f *piecewise.Func) (*big.Rat, bool) {
	slope, intercept := f.Piece(0)
	return intercept, f.Pieces() == 1 && slope.Sign() == 0
}
