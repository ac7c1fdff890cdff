package exact

import (
	"math/big"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/piecewise"
)

// activate returns any function of one variable at u. It spells the function out where it can, so
// that it cancels against its usual formula.
func (a *algebra) activate(act activation.Activation, u form) form {
	if f, ok := act.Linear(); ok {
		return a.bend(f, u)
	}
	switch act.Kind() { // those with identities of their own
	case activation.Expm1:
		return a.sum(a.exp(u), integer(-1))
	case activation.Log:
		return a.log(u)
	case activation.Log1p:
		return a.log(a.sum(u, integer(1)))
	case activation.Reciprocal:
		return a.reciprocal(u)
	case activation.Softplus:
		s := act.Standard()
		return a.scale(a.symmetric(s.Base, a.scale(u, s.In)), s.Out)
	}
	// A long formula would hide the symmetry, and nobody would type it alike.
	const longestFormula = 6
	if f, ok := act.Formula(); ok && (len(f) <= longestFormula || !act.Smooth()) {
		return activation.Evaluate[form](f, speller{a}, u).within(valuesOf(act, u))
	}
	return a.symmetric(act, u)
}

// symmetric returns act(u) by an atom that act(-u) shares, if act has a symmetry.
func (a *algebra) symmetric(act activation.Activation, u form) form {
	if u.negative() {
		switch act.Symmetry() {
		case activation.Odd:
			return a.neg(a.apply(act, a.neg(u)))
		case activation.Even:
			return a.apply(act, a.neg(u))
		case activation.Ramp:
			return a.sum(a.apply(act, a.neg(u)), u).within(valuesOf(act, u))
		case activation.NoSymmetry:
		}
	}
	return a.apply(act, u)
}

// apply returns the atom act(u). One that its enclosure pins to a point, as exp(0), is that constant.
func (a *algebra) apply(act activation.Activation, u form) form {
	const cost = 40 // of an enclosure, in terms
	a.work += cost
	values := valuesOf(act, u)
	if values.Lo != nil && values.Hi != nil && values.Lo.Cmp(values.Hi) == 0 {
		return constant(values.Lo)
	}
	return a.intern(act.String(), values, u).form()
}

func valuesOf(act activation.Activation, u form) piecewise.Span {
	return spanAround(act.Enclose(interval.New(spanPrec), enclose(u.values)))
}

func (a *algebra) exp(u form) form { return a.apply(activation.Of(activation.Exp), u) }

func (a *algebra) log(f form) form {
	if u, ok := onePlusExp(f); ok {
		softplus, _ := activation.New(activation.Softplus, big.NewRat(1, 1)) // the parameter is valid
		return a.symmetric(softplus, u)
	}
	return a.apply(activation.Of(activation.Log), f)
}

// onePlusExp returns u if f is 1 + exp(u).
func onePlusExp(f form) (u form, ok bool) {
	one := big.NewRat(1, 1)
	if len(f.terms) != 1 || f.constant.Cmp(one) != 0 || f.terms[0].coefficient.Cmp(one) != 0 ||
		f.terms[0].atom.name != activation.Exp.String() {
		return u, false
	}
	return f.terms[0].atom.operands[0], true
}

// speller turns the steps of a formula into forms.
type speller struct{ a *algebra }

func (s speller) Number(r *big.Rat) form                     { return constant(r) }
func (s speller) Pi() form                                   { return s.a.pi() }
func (s speller) Add(u, v form) form                         { return s.a.sum(u, v) }
func (s speller) Mul(u, v form) form                         { return s.a.mul(u, v) }
func (s speller) Square(v form) form                         { return s.a.mul(v, v) }
func (s speller) Apply(f activation.Activation, v form) form { return s.a.activate(f, v) }

func (s speller) Affine(v form, scale, shift *big.Rat) form {
	return s.a.sum(s.a.scale(v, scale), constant(shift))
}
