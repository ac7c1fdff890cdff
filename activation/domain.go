package activation

import (
	"math/big"

	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/piecewise"
)

// Domain says where a function is defined: on an interval, less the roots of a formula.
type Domain struct {
	piecewise.Span
	// Open says that the finite ends are left out.
	Open bool
	// NonZero is a smooth formula that must not be 0, or nil.
	NonZero Formula
	// Need says all that in words, as in "a positive argument". It is empty for the whole line.
	Need string
}

// domain is a Domain as a descriptor writes it.
type domain struct {
	low, high *big.Rat
	open      bool
	nonZero   func(x *term) *term
	// steepAtZero says that the derivatives are undefined at 0.
	steepAtZero bool
	need        string
}

// Domain returns where a is defined, apart from the kinks of a function whose derivative it is.
func (a Activation) Domain() Domain {
	if d := &a.descriptor().domain; d.need == "" && !d.steepAtZero {
		return Domain{}
	}
	return a.form().domain
}

// Partial reports whether the domain is less than the whole line.
func (d Domain) Partial() bool { return d.Need != "" }

func (a Activation) newDomain() Domain {
	d := &a.descriptor().domain
	result := Domain{Span: piecewise.Span{Lo: d.low, Hi: d.high}, Open: d.open, Need: d.need}
	if d.nonZero != nil {
		result.NonZero = d.nonZero(variable).compile()
	}
	if a.order > 0 && d.steepAtZero {
		result.NonZero = variable.compile()
	}
	if a.order > 0 && (d.need != "" || d.steepAtZero) {
		result.Open, result.Need = true, "an argument at which "+a.descriptor().name+" has a derivative"
	}
	return result
}

// holds reports whether all of x is certainly in the domain.
func (d Domain) holds(x *interval.Interval) bool {
	inside := func(order int) bool { return order > 0 || order == 0 && !d.Open }
	return (d.Lo == nil || inside(compare(x.Lo(), d.Lo))) &&
		(d.Hi == nil || inside(-compare(x.Hi(), d.Hi))) &&
		d.avoidsPoles(x)
}

func (d Domain) avoidsPoles(x *interval.Interval) bool {
	return d.NonZero == nil || !d.NonZero.enclose(x, x.Prec()).ContainsZero()
}

// holdsRat is like holds. A formula that is not known to be rational at x is cos, which is not 0.
func (d Domain) holdsRat(x *big.Rat) bool {
	inside := func(order int) bool { return order > 0 || order == 0 && !d.Open }
	return (d.Lo == nil || inside(x.Cmp(d.Lo))) &&
		(d.Hi == nil || inside(d.Hi.Cmp(x))) &&
		(d.NonZero == nil || !sameNumber(d.NonZero.at(x), zero))
}

// compare returns the sign of x - r, without ever writing out x as a rational.
func compare(x *big.Float, r *big.Rat) int {
	scaled := new(big.Float).SetPrec(x.Prec() + uint(r.Denom().BitLen()))
	return scaled.Mul(x, new(big.Float).SetInt(r.Denom())).Cmp(new(big.Float).SetInt(r.Num()))
}
