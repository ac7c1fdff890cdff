package defined

import (
	"context"
	"math/big"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// loader is the [graph.Algebra] of terms. What it returns after its context has ended means nothing.
type loader struct {
	context.Context
	*algebra
}

func (l loader) Constant(c expr.Const) *term { return l.constant(c) }

func (l loader) Sum(row graph.Row, bias expr.Const, x []*term) *term {
	total := l.constant(bias)
	if l.Err() != nil {
		return total
	}
	l.budget += workPerNode * len(row.Weights)
	for k, w := range row.Weights {
		if !w.IsZero() {
			total = l.add(total, l.mul(l.constant(w), x[row.Column(k)]))
		}
	}
	return total
}

func (l loader) Operate(operation expr.Node, a, b *term) *term { return l.operate(operation, a, b) }

func (l loader) Choose(test, then, otherwise *term) *term {
	return l.apply(opChoice, test, l.apply(opBranches, then, otherwise))
}

// operate ignores the operands beyond the arity.
func (g *algebra) operate(n expr.Node, a, b *term) *term {
	switch {
	case n.Op == expr.OpActivate:
		return g.activate(n.Act, a)
	case n.Op == expr.OpProvided:
		return a
	case n.Op == expr.OpMul && a == b:
		return g.power(a, 2)
	case n.Op.Arity() == 0:
		a, b = nil, nil
	case n.Op.Arity() == 1:
		b = nil
	}
	if isSlopeWithJump(n) {
		return g.slopeWithJump(n, a, b)
	}
	return g.term(n, a, b)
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
	if act.Jumps() {
		return g.slopeWithJump(expr.Node{Op: expr.OpActivate, Act: act}, x, nil)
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
	if r, ok := c.Rat(); ok {
		return g.number(r)
	}
	p := c.Program()
	terms := make([]*term, len(p.Nodes))
	for i, n := range p.Nodes {
		terms[i] = g.operate(n, terms[n.A], terms[n.B])
	}
	return terms[p.Outputs[0]]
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
