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
			terms[i] = g.activate(n.Act, operands[0])
		default:
			terms[i] = g.term(n, operands[0], operands[1])
		}
	}
	return terms
}

// activate spells a function that has a kink with abs, min and max, whose branches a proof can follow.
func (g *algebra) activate(act activation.Activation, x *term) *term {
	if formula, ok := act.Formula(); ok && !act.Smooth() {
		return g.spell(formula, x)
	}
	if slope, ok := act.Hinge(); ok && act.Kind() != activation.Abs {
		if slope.Cmp(big.NewRat(1, 1)) > 0 {
			return g.apply(expr.OpMin, x, g.mul(g.number(slope), x))
		}
		return g.apply(expr.OpMax, x, g.mul(g.number(slope), x))
	}
	low, high, ok := act.Clamp()
	if !ok {
		return g.term(expr.Node{Op: expr.OpActivate, Act: act}, x, nil)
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

func (g *algebra) spell(f activation.Formula, x *term) *term {
	return activation.Evaluate[*term](f, speller{g}, x)
}

// speller turns the steps of a formula into terms.
type speller struct{ g *algebra }

func (s speller) Number(r *big.Rat) *term { return s.g.number(r) }
func (s speller) Pi() *term               { return s.g.apply(expr.OpPi, nil, nil) }
func (s speller) Add(u, v *term) *term    { return s.g.add(u, v) }
func (s speller) Mul(u, v *term) *term    { return s.g.mul(u, v) }
func (s speller) Square(v *term) *term    { return s.g.power(v, 2) }

func (s speller) Affine(v *term, scale, shift *big.Rat) *term {
	return s.g.add(s.g.mul(s.g.number(scale), v), s.g.number(shift))
}

func (s speller) Apply(f activation.Activation, v *term) *term {
	if f.Kind() == activation.Reciprocal {
		return s.g.power(v, -1)
	}
	return s.g.activate(f, v)
}
