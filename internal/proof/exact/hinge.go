package exact

import (
	"math/big"

	"github.com/minwidth/minwidth/piecewise"
)

// hingeName is the atom max(unit - knot, 0), whose operands are a unit and a constant.
const hingeName = "hinge"

// bend returns f(u) as an affine function of one unit plus hinges at f's knots. That spelling
// is unique, which gives the identities between relu, abs, min, max, clip and leakyrelu.
// Knots outside the values of the unit leave no hinge.
func (a *algebra) bend(f *piecewise.Func, u form) form {
	if u.isConstant() {
		return constant(f.At(u.constant))
	}
	values := shorten(f.Range(u.values))
	if f = f.Restrict(u.values); f.Pieces() == 1 {
		slope, intercept := f.Piece(0)
		return a.sum(a.scale(u, slope), constant(intercept))
	}
	unit, inner := a.overOneUnit(u)
	f = f.Compose(inner).Restrict(unit.values)

	slope, intercept := f.Piece(0)
	parts := []form{a.scale(unit, slope), constant(intercept)}
	for i, knot := range f.Knots() {
		next, _ := f.Piece(i + 1)
		above := addSpans(unit.values, constant(new(big.Rat).Neg(knot.X)).values)
		hinge := a.intern(hingeName, piecewise.Span{Lo: new(big.Rat), Hi: above.Hi}, unit, constant(knot.X))
		parts, slope = append(parts, a.scale(hinge.form(), slope.Sub(next, slope))), next
		if a.failed {
			break
		}
	}
	return a.sum(parts...).within(values)
}

// overOneUnit writes u, which is not constant, as inner(unit). It looks through hinges if u
// depends on nothing but their unit, so that bends of bends have no hinges of hinges.
func (a *algebra) overOneUnit(u form) (unit form, inner *piecewise.Func) {
	if newest := u.terms[len(u.terms)-1].atom; newest.name == hingeName {
		unit = newest.operands[0]
		if inner, ok := a.asFunctionOf(unit, u); ok {
			return unit, inner
		}
	}
	scale, unit := a.direction(u)
	return unit, piecewise.Affine(scale, u.constant)
}

func (a *algebra) asFunctionOf(unit, u form) (*piecewise.Func, bool) {
	f := piecewise.Constant(u.constant)
	rest := form{constant: new(big.Rat)}
	for _, t := range u.terms {
		if t.atom.name != hingeName || !t.atom.operands[0].equal(unit) {
			rest.terms = append(rest.terms, t)
			continue
		}
		if a.work += f.Pieces(); !a.afford(t.coefficient) {
			return nil, false
		}
		knot := piecewise.Constant(t.atom.operands[1].constant)
		f = f.Add(piecewise.Identity().Max(knot).Sub(knot).Scale(t.coefficient))
	}
	if rest.isConstant() {
		return f, true
	}
	scale, restUnit := a.direction(rest)
	return f.Add(piecewise.Identity().Scale(scale)), restUnit.equal(unit)
}

func (a *algebra) max(f, g form) form {
	larger := a.sum(a.bend(positivePart(), a.sub(f, g)), g)
	return larger.within(piecewise.Span{Lo: f.values.Lo}).within(piecewise.Span{Lo: g.values.Lo})
}

func (a *algebra) min(f, g form) form { return a.neg(a.max(a.neg(f), a.neg(g))) }
