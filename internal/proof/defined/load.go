package defined

import (
	"math/big"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
)

// load returns a term for each node of p. An input whose side is flat becomes its constant.
func (g *algebra) load(p *expr.Program, sides []expr.Side) []*term {
	terms := make([]*term, len(p.Nodes))
	for i, n := range p.Nodes {
		var operands [2]*term
		for k, operand := range n.Operands() {
			operands[k] = terms[operand]
		}
		switch {
		case n.Op == expr.OpVar && sides[n.N].IsFlat():
			terms[i] = g.constant(*sides[n.N].Lo)
		case n.Op == expr.OpActivate:
			terms[i] = g.activate(n, operands[0])
		default:
			terms[i] = g.term(n, operands[0], operands[1])
		}
	}
	return terms
}

// activate spells an activation that has a kink with min and max, whose branches a proof can follow.
func (g *algebra) activate(n expr.Node, x *term) *term {
	if form, ok := n.Act.Exponential(); ok {
		above, below := g.apply(expr.OpMax, x, g.integer(0)), g.apply(expr.OpMin, x, g.integer(0))
		curve := g.apply(expr.OpExpm1, g.mul(g.number(form.Rate), below), nil)
		return g.add(g.mul(g.number(form.Slope), above), g.mul(g.number(form.Scale), curve))
	}
	if n.Act.Kind() == activation.LeakyReLU {
		slope := n.Act.Params()[0]
		if slope.Cmp(big.NewRat(1, 1)) > 0 {
			return g.apply(expr.OpMin, x, g.mul(g.number(slope), x))
		}
		return g.apply(expr.OpMax, x, g.mul(g.number(slope), x))
	}
	low, high, ok := n.Act.Clamp()
	if !ok {
		return g.term(n, x, nil)
	}
	if low != nil {
		x = g.apply(expr.OpMax, x, g.number(low))
	}
	if high != nil {
		x = g.apply(expr.OpMin, x, g.number(high))
	}
	return x
}

func (g *algebra) constant(c expr.Const) *term {
	p := c.Program()
	return g.load(p, nil)[p.Outputs[0]]
}
