package defined

import "github.com/minwidth/minwidth/expr"

// derivative returns dt/dx, or nil if t has a kink or an activation that depends on x.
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
	switch t.Op {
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
		return g.mul(t, g.add(byBase, g.mul(db, g.apply(expr.OpLog, t.a, nil))))
	case expr.OpNumber, expr.OpPi, expr.OpE, expr.OpVar, expr.OpNeg, expr.OpPowInt, expr.OpExp, expr.OpExpm1,
		expr.OpLog, expr.OpLog1p, expr.OpSqrt, expr.OpSin, expr.OpCos, expr.OpTan, expr.OpAtan, expr.OpTanh,
		expr.OpErf, expr.OpAbs, expr.OpMin, expr.OpMax, expr.OpActivate, expr.OpRotX, expr.OpRotY:
	}
	if slope := g.slope(t); slope != nil {
		return g.mul(slope, da)
	}
	return nil
}

// slope returns the derivative of a smooth function of one operand with respect to that operand.
func (g *algebra) slope(t *term) *term {
	one := g.integer(1)
	switch t.Op {
	case expr.OpNeg:
		return g.integer(-1)
	case expr.OpPowInt:
		return g.mul(g.integer(t.N), g.power(t.a, t.N-1))
	case expr.OpExp, expr.OpExpm1:
		return g.apply(expr.OpExp, t.a, nil)
	case expr.OpLog:
		return g.power(t.a, -1)
	case expr.OpLog1p:
		return g.power(g.add(one, t.a), -1)
	case expr.OpSqrt:
		return g.power(g.mul(g.integer(2), t), -1)
	case expr.OpSin:
		return g.apply(expr.OpCos, t.a, nil)
	case expr.OpCos:
		return g.neg(g.apply(expr.OpSin, t.a, nil))
	case expr.OpTan:
		return g.add(one, g.power(t, 2))
	case expr.OpAtan:
		return g.power(g.add(one, g.power(t.a, 2)), -1)
	case expr.OpTanh:
		return g.sub(one, g.power(t, 2))
	case expr.OpErf:
		scale := g.apply(expr.OpDiv, g.integer(2), g.apply(expr.OpSqrt, g.apply(expr.OpPi, nil, nil), nil))
		return g.mul(scale, g.apply(expr.OpExp, g.neg(g.power(t.a, 2)), nil))
	case expr.OpNumber, expr.OpPi, expr.OpE, expr.OpVar, expr.OpAdd, expr.OpSub, expr.OpMul, expr.OpDiv, expr.OpPow,
		expr.OpAbs, expr.OpMin, expr.OpMax, expr.OpActivate, expr.OpRotX, expr.OpRotY:
	}
	return nil
}
