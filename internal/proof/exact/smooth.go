package exact

import (
	"math/big"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/interval"
)

type enclosure func(z, x *interval.Interval) *interval.Interval

// apply returns the named function of u. One that its enclosure pins to a point, as exp(0),
// is that constant.
func (a *algebra) apply(name string, f enclosure, u form) form {
	const cost = 40 // of an enclosure, in terms
	a.work += cost
	values := spanAround(f(interval.New(spanPrec), enclose(u.values)))
	if values.Lo != nil && values.Hi != nil && values.Lo.Cmp(values.Hi) == 0 {
		return constant(values.Lo)
	}
	return a.intern(name, values, u).form()
}

func (a *algebra) odd(name string, f enclosure, u form) form {
	if u.negative() {
		return a.neg(a.apply(name, f, a.neg(u)))
	}
	return a.apply(name, f, u)
}

func (a *algebra) even(name string, f enclosure, u form) form {
	if u.negative() {
		u = a.neg(u)
	}
	return a.apply(name, f, u)
}

// ramp applies a function with f(u) = f(-u) + u, as softplus and the GELUs.
func (a *algebra) ramp(act activation.Activation, u form) form {
	if u.negative() {
		values := spanAround(act.Enclose(interval.New(spanPrec), enclose(u.values)))
		return a.sum(a.apply(act.String(), act.Enclose, a.neg(u)), u).within(values)
	}
	return a.apply(act.String(), act.Enclose, u)
}

const expName = "exp"

func (a *algebra) exp(u form) form { return a.apply(expName, (*interval.Interval).Exp, u) }

func (a *algebra) expm1(u form) form { return a.sum(a.exp(u), integer(-1)) }

func (a *algebra) tanh(u form) form { return a.odd("tanh", (*interval.Interval).Tanh, u) }

// sigmoid is (1 + tanh(u/2)) / 2.
func (a *algebra) sigmoid(u form) form {
	half := big.NewRat(1, 2)
	return a.scale(a.sum(integer(1), a.tanh(a.scale(u, half))), half)
}

// softplus is log(1 + exp(u)).
func (a *algebra) softplus(u form) form {
	act, err := activation.New(activation.Softplus, big.NewRat(1, 1))
	if err != nil {
		return a.fail()
	}
	return a.ramp(act, u)
}

func (a *algebra) log(f form) form {
	if u, ok := onePlusExp(f); ok {
		return a.softplus(u)
	}
	return a.apply("log", (*interval.Interval).Log, f)
}

// onePlusExp returns u if f is 1 + exp(u).
func onePlusExp(f form) (u form, ok bool) {
	one := big.NewRat(1, 1)
	if len(f.terms) != 1 || f.terms[0].atom.name != expName || f.constant.Cmp(one) != 0 || f.terms[0].coefficient.Cmp(one) != 0 {
		return u, false
	}
	return f.terms[0].atom.operands[0], true
}

func (a *algebra) activate(act activation.Activation, u form) form {
	if f, ok := act.Linear(); ok {
		return a.bend(f, u)
	}
	if e, ok := act.Exponential(); ok {
		above, below := a.max(u, integer(0)), a.min(u, integer(0))
		return a.sum(a.scale(above, e.Slope), a.scale(a.expm1(a.scale(below, e.Rate)), e.Scale))
	}
	switch act.Kind() {
	case activation.Tanh:
		return a.tanh(u)
	case activation.Sigmoid:
		return a.sigmoid(u)
	case activation.Softplus:
		sharpness := act.Params()[0]
		return a.scale(a.softplus(a.scale(u, sharpness)), new(big.Rat).Inv(sharpness))
	case activation.GELU, activation.GELUTanh:
		return a.ramp(act, u)
	case activation.Identity, activation.ReLU, activation.LeakyReLU, activation.ELU, activation.CELU, activation.SELU,
		activation.HardTanh, activation.ReLU6, activation.Clip:
		// handled above
	}
	return a.fail()
}
