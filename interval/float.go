package interval

import (
	"math/big"
	"sync"
)

// Read-only values.
var (
	zero     = big.NewFloat(0)
	one      = big.NewFloat(1)
	minusOne = big.NewFloat(-1)
	two      = big.NewFloat(2)
	infinity = new(big.Float).SetInf(false)
)

// floats holds temporaries, since big.Float allocates when its receiver is an operand.
var floats = sync.Pool{New: func() any { return new(big.Float) }}

func borrowFloat(prec uint, mode big.RoundingMode) *big.Float {
	return floats.Get().(*big.Float).SetInf(false).SetMode(mode).SetPrec(prec)
}

// setPow2 sets z to sign·2^exp, keeping its precision and mode.
func setPow2(z *big.Float, sign, exp int) *big.Float {
	return z.SetMantExp(z.SetInt64(int64(sign)), exp)
}

// AddRounded sets z to x+y, correctly rounded in z's precision and mode, and returns z.
// Unlike big.Float's Add it takes no longer when the exponents are far apart, honours
// ToNegativeInf and ToPositiveInf on overflow and underflow, and does not panic on
// opposite infinities: they give -Inf when rounding down and otherwise +Inf.
func AddRounded(z, x, y *big.Float) *big.Float { return sum(z, x, y, +1) }

// SubRounded is [AddRounded] for x-y.
func SubRounded(z, x, y *big.Float) *big.Float { return sum(z, x, y, -1) }

// sum sets z to x + sign·y.
func sum(z, x, y *big.Float, sign int) *big.Float {
	if z.Prec() == 0 {
		z.SetPrec(max(x.Prec(), y.Prec()))
	}
	switch {
	case x.IsInf() && y.IsInf() && x.Sign() != sign*y.Sign():
		return z.SetInf(z.Mode() == big.ToNegativeInf)
	case x.IsInf() || y.Sign() == 0:
		return z.Set(x)
	case y.IsInf() || x.Sign() == 0:
		if sign > 0 {
			return z.Set(y)
		}
		// Negate first: big.Float would round first, to the wrong side.
		negated := borrowFloat(y.Prec(), z.Mode())
		defer floats.Put(negated)
		return z.Set(negated.Neg(y))
	}

	gap := int64(x.MantExp(nil)) - int64(y.MantExp(nil))
	if max(gap, -gap) > int64(z.Prec())+64 {
		spare := borrowFloat(1, big.ToZero)
		defer floats.Put(spare)
		if gap > 0 {
			y = standIn(spare, y, x, z.Prec())
		} else {
			x = standIn(spare, x, y, z.Prec())
		}
	}
	out := z
	if z == x || z == y {
		out = borrowFloat(z.Prec(), z.Mode())
		defer floats.Put(out)
	}
	if sign > 0 {
		out.Add(x, y)
	} else {
		out.Sub(x, y)
	}
	if out.Sign() == 0 || out.IsInf() {
		redirect(out)
	}
	if out != z {
		z.Copy(out) // keeps the accuracy
	}
	return z
}

// standIn returns a number, small or spare, that is not far below large and whose sum
// with large rounds to prec bits as that of small does.
//
// With e the exponent of large and p the greater of prec and its length, large and every
// nearby rounding boundary are multiples of 2^(e-p-2). So all addends of one sign that
// are smaller than that round alike.
func standIn(spare, small, large *big.Float, prec uint) *big.Float {
	exp := int64(large.MantExp(nil)) - int64(max(prec, large.MinPrec())) - 3
	if int64(small.MantExp(nil)) > exp {
		return small
	}
	return setPow2(spare, small.Sign(), int(exp))
}

// redirect mends a result that overflowed or underflowed against its rounding mode.
func redirect(z *big.Float) {
	var direction int
	switch {
	case z.Mode() == big.ToPositiveInf && z.Acc() == big.Below:
		direction = +1
	case z.Mode() == big.ToNegativeInf && z.Acc() == big.Above:
		direction = -1
	default:
		return
	}
	if z.Sign() == 0 {
		setPow2(z, direction, big.MinExp)
		z.SetMantExp(z, -1)
		return
	}
	// The largest finite magnitude is (1 - 2^-prec)·2^MaxExp.
	unit := setPow2(new(big.Float), direction, -int(z.Prec()))
	z.Add(big.NewFloat(float64(-direction)), unit)
	z.SetMantExp(z, big.MaxExp)
}
