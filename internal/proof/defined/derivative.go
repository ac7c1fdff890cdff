package defined

import (
	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
)

// derivative returns dt/dx, or nil if t has a kink or a jump that depends on x.
// On a box where t and the result are both defined throughout, t is differentiable in x: each rule
// below is itself undefined wherever its operation is defined but has no derivative.
func (g *algebra) derivative(t, x *term) *term {
	switch {
	case t == x:
		return g.integer(1)
	case t == nil || t.a == nil:
		return g.integer(0)
	}
	key := [2]*term{t, x}
	result, known := g.derivatives[key]
	if !known {
		if da, db := g.derivative(t.a, x), g.derivative(t.b, x); da != nil && db != nil {
			result = g.chainRule(t, da, db)
		}
		g.derivatives[key] = result
	}
	return result
}

func (g *algebra) chainRule(t, da, db *term) *term {
	if da.is(0) && db.is(0) {
		return da
	}
	switch t.Op { //nolint:exhaustive // any other operation is given no derivative
	case expr.OpAdd:
		return g.add(da, db)
	case expr.OpSub:
		return g.sub(da, db)
	case expr.OpMul:
		return g.add(g.mul(da, t.b), g.mul(t.a, db))
	case expr.OpDiv:
		return g.mul(g.sub(da, g.mul(t, db)), g.power(t.b, -1))
	case expr.OpPow:
		byBase := g.mul(g.mul(t.b, da), g.power(t.a, -1))
		return g.mul(t, g.add(byBase, g.mul(db, g.call(activation.Log, t.a))))
	}
	if slope := g.slope(t); slope != nil {
		return g.mul(slope, da)
	}
	return nil
}

// slope returns the derivative of a smooth function of one operand with respect to that operand.
func (g *algebra) slope(t *term) *term {
	switch t.Op { //nolint:exhaustive // any other operation is given no derivative
	case expr.OpNeg:
		return g.integer(-1)
	case expr.OpPowInt:
		return g.mul(g.integer(t.N), g.power(t.a, t.N-1))
	case expr.OpActivate:
		derivative, ok := t.Act.Derivative()
		if !ok || !t.Act.Smooth() {
			return nil
		}
		if formula, ok := derivative.Formula(); ok {
			return g.spell(formula, t.a)
		}
		return g.activate(derivative, t.a)
	}
	return nil
}
