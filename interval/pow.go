package interval

import (
	"math/big"
	"math/bits"
)

// PowInt encloses x^n. It is 1 for n = 0, and for n < 0 is defined for x ≠ 0.
func (z *Interval) PowInt(x *Interval, n int64) *Interval {
	switch {
	case x.empty || n == 1:
		return z.Set(x)
	case n == 0:
		return z.setEnds(one, one, x.undefined)
	case n == 2:
		return z.Sqr(x)
	}
	count := uint64(max(n, -n)) // right for the least int64 too
	// The power multiplies relative errors by count.
	prec := z.Prec() + uint(bits.Len64(count)) + 8
	base := borrow(prec).Set(x)
	defer base.release()
	if count%2 == 0 {
		base.Abs(base)
	}
	if n < 0 {
		base.reciprocal(base)
	}
	// An odd power increases everywhere, and an even one on the absolute values.
	return z.increasing(base, func(z *Interval, x *big.Float) {
		factor, power := borrow(prec).SetFloat(x), borrow(prec).SetFloat(x)
		defer factor.release()
		defer power.release()
		for bit := bits.Len64(count) - 2; bit >= 0; bit-- {
			power.Mul(power, power)
			if count>>bit&1 == 1 {
				power.Mul(power, factor)
			}
		}
		z.Set(power)
	})
}

// Pow encloses x^y, which is defined for x > 0, and for x = 0 with y > 0.
func (z *Interval) Pow(x, y *Interval) *Interval {
	if x.empty || y.empty {
		return z.setEmpty(x.undefined || y.undefined)
	}
	undefined := x.undefined || y.undefined || x.lo.Sign() < 0 || x.lo.Sign() == 0 && y.lo.Sign() <= 0
	switch {
	case x.hi.Sign() == 0 && y.hi.Sign() > 0:
		return z.setEnds(zero, zero, undefined)
	case x.hi.Sign() <= 0:
		return z.setEmpty(true)
	}
	// The guard bits cover the growth of relative errors by |y| or |y log x|. The base keeps
	// all its bits, which matter when it is near 1.
	power := borrow(max(z.Prec()+guardBits, x.Prec())).setEnds(greater(&x.lo, zero), &x.hi, false)
	defer power.release()
	if n, roots, ok := y.shortFraction(); ok {
		for range roots {
			power.Sqrt(power)
		}
		z.PowInt(power, n)
	} else {
		// Each operand occurs once, so the range is not overestimated.
		z.Exp(power.Mul(power.Log(power), y))
	}
	z.undefined = undefined
	return z
}

// shortFraction writes a point as n/2^roots with both small. Such exponents go through
// Sqrt and PowInt, so that 4^1.5 is exactly 8.
func (z *Interval) shortFraction() (n int64, roots int, ok bool) {
	const maxRoots, maxIntegerBits = 3, 24
	exp := z.lo.MantExp(nil)
	roots = max(0, int(z.lo.MinPrec())-exp)
	if !z.IsPoint() || roots > maxRoots || exp > maxIntegerBits {
		return 0, 0, false
	}
	n, _ = new(big.Float).SetMantExp(&z.lo, roots).Int64()
	return n, roots, true
}
