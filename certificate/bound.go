package certificate

import (
	"cmp"
	"math/big"

	"github.com/minwidth/minwidth/certificate/fit"
)

// Bound is a float, a rational, a surd or an infinity, any two of which compare exactly. A float's
// exponent is kept apart, so that e^(10^8) costs no more than 1. The zero Bound is +∞, which is
// true of any quantity as an upper bound.
type Bound struct {
	// The value is mantissa·2^exponent. Without a mantissa it is infinite.
	mantissa *fit.Surd
	exponent int64
	minusInf bool
}

// FloatBound returns x, which may be infinite.
func FloatBound(x *big.Float) Bound {
	if x.IsInf() {
		return Bound{minusInf: x.Signbit()}
	}
	var mantissa big.Float
	exponent := x.MantExp(&mantissa)
	r, _ := mantissa.Rat(nil)
	b := RatBound(r)
	b.exponent = int64(exponent)
	return b
}

// RatBound returns r, which must not change afterwards. Nil is +∞.
func RatBound(r *big.Rat) Bound {
	if r == nil {
		return Bound{}
	}
	x := fit.Rat(r)
	return SurdBound(&x)
}

// SurdBound returns x. Nil is +∞.
func SurdBound(x *fit.Surd) Bound { return Bound{mantissa: x} }

func (x Bound) isInf() bool { return x.mantissa == nil }

func (x Bound) sign() int {
	switch {
	case !x.isInf():
		return x.mantissa.Sign()
	case x.minusInf:
		return -1
	}
	return 1
}

// times takes a finite bound.
func (x Bound) times(r *big.Rat) Bound {
	product := x.mantissa.Mul(fit.Rat(r))
	return Bound{mantissa: &product, exponent: x.exponent}
}

// Cmp returns the sign of x - y, where like infinities are equal.
func (x Bound) Cmp(y Bound) int {
	sign := x.sign()
	switch {
	case sign != y.sign() || sign == 0 || x.isInf() && y.isInf():
		return cmp.Compare(sign, y.sign())
	case x.isInf():
		return sign
	case y.isInf():
		return -sign
	case x.exponent == y.exponent:
		return x.mantissa.Cmp(*y.mantissa)
	case x.exponent < y.exponent:
		return -y.Cmp(x)
	}
	if gap := x.log2() - y.log2(); gap > 2 || gap < -2 {
		return sign * cmp.Compare(gap, 0)
	}
	// The sizes are close, so the shift is no longer than the mantissas.
	shift := new(big.Int).Lsh(big.NewInt(1), uint(x.exponent-y.exponent))
	return x.times(new(big.Rat).SetInt(shift)).mantissa.Cmp(*y.mantissa)
}

// log2 is within 1 of log₂|x| + 1/2, for x finite and not zero.
func (x Bound) log2() int64 { return x.exponent + int64(x.mantissa.Enclose(64).Hi().MantExp(nil)) }
