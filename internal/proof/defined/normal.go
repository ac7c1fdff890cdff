package defined

import (
	"math/big"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/proof/polynomial"
)

// normal returns t multiplied out. The result is defined, and equals t, wherever t is defined.
func (g *algebra) normal(t *term) *term {
	if t == nil {
		return nil
	}
	return g.sum(g.expand(t))
}

// expand returns t as a polynomial whose atoms are variables, irrational constants, other functions
// of normal operands, and whatever is too large to multiply out.
func (g *algebra) expand(t *term) normalForm {
	p, known := g.polynomials[t]
	if t.isChoice() {
		return polynomial.Of(t)
	}
	if !known {
		// The budget is tested on the way back up, where the work is done.
		for _, operand := range []*term{t.a, t.b}[:t.Op.Arity()] {
			g.expand(operand)
		}
		p = polynomial.Of(t)
		if g.work <= g.budget {
			if expanded, ok := g.expandOperation(t); ok && isSmall(expanded) {
				p = expanded
			}
		}
		g.polynomials[t] = p
	}
	return p
}

func (g *algebra) expandOperation(t *term) (normalForm, bool) {
	switch t.Op {
	case expr.OpNumber:
		return polynomial.Constant[*term](t.Value), true
	case expr.OpE:
		return g.expand(g.call(activation.Exp, g.integer(1))), true
	case expr.OpAdd:
		return g.addMultiple(g.expand(t.a), big.NewRat(1, 1), g.expand(t.b)), true
	case expr.OpSub:
		return g.addMultiple(g.expand(t.a), big.NewRat(-1, 1), g.expand(t.b)), true
	case expr.OpNeg:
		return g.addMultiple(nil, big.NewRat(-1, 1), g.expand(t.a)), true
	case expr.OpMul:
		return g.product(g.expand(t.a), g.expand(t.b))
	case expr.OpDiv:
		return g.product(g.expand(t.a), g.expand(g.power(t.b, -1)))
	case expr.OpPowInt:
		if 0 <= t.N && t.N <= maxExponent {
			p, ok := polynomial.Constant[*term](big.NewRat(1, 1)), true
			for i := int64(0); i < t.N && ok; i++ {
				p, ok = g.product(p, g.expand(t.a))
			}
			return p, ok
		}
	case expr.OpPi, expr.OpVar, expr.OpPow, expr.OpMin, expr.OpMax, expr.OpActivate, expr.OpRotX, expr.OpRotY,
		expr.OpAtan2, expr.OpLookup, expr.OpProvided:
	}
	return g.expandAtom(g.term(t.Node, g.normal(t.a), g.normal(t.b))), true
}

// expandAtom knows the few identities that irrational ends of a domain tend to need.
func (g *algebra) expandAtom(t *term) normalForm {
	switch {
	case t.Op == expr.OpNumber:
		return polynomial.Constant[*term](t.Value)
	case t.Applies(activation.Log) && t.a.Applies(activation.Exp), t.Applies(activation.Exp) && t.a.Applies(activation.Log):
		return g.expand(t.a.a)
	case t.isTrigonometric():
		if value := atMultipleOfPi(t.Act.Kind(), g.expand(t.a)); value != nil {
			return polynomial.Constant[*term](value)
		}
	}
	return polynomial.Of(t)
}

func (t *term) isTrigonometric() bool {
	return t.Applies(activation.Sin) || t.Applies(activation.Cos) || t.Applies(activation.Tan)
}

// atMultipleOfPi returns the sine, cosine or tangent of the angle, if that is a rational multiple
// of π and the value is rational; otherwise nil.
func atMultipleOfPi(kind activation.Kind, angle normalForm) *big.Rat {
	if len(angle) != 1 || len(angle[0].Powers) != 1 || angle[0].Powers[0].Atom.Op != expr.OpPi || angle[0].Powers[0].Exponent != 1 {
		return nil
	}
	exact := new(big.Rat).Mul(angle[0].Coefficient, big.NewRat(180, 1))
	if !exact.IsInt() {
		return nil
	}
	degrees := new(big.Int).Mod(exact.Num(), big.NewInt(360)).Int64()
	halves := map[int64]int64{0: 0, 30: 1, 90: 2, 150: 1, 180: 0, 210: -1, 270: -2, 330: -1}
	switch kind {
	case activation.Sin:
	case activation.Cos:
		degrees = (degrees + 90) % 360
	case activation.Tan:
		degrees, halves = degrees%180, map[int64]int64{0: 0, 45: 2, 135: -2}
	default:
		return nil
	}
	if n, ok := halves[degrees]; ok {
		return big.NewRat(n, 2)
	}
	return nil
}
