package interval

import (
	"math"
	"math/big"
)

// The series of atan(r)/r in u = r² ≤ 1/4 alternates and falls, so the first omitted
// term bounds the remainder.
var atanSeries = series{true, func(k int64) (int64, int64) { return 2*k - 1, 2*k + 1 }}

// Atan encloses the arctangent.
func (z *Interval) Atan(x *Interval) *Interval {
	return z.increasing(x, func(z *Interval, x *big.Float) { z.odd(x, atanPositive) })
}

// atanPositive shrinks its argument, in interval arithmetic, by atan x = π/2 - atan(1/x)
// and atan r = 2 atan(r/(1+√(1+r²))).
func atanPositive(z *Interval, x *big.Float) {
	prec := z.Prec() + guardBits
	r, other := borrow(prec).SetFloat(x), borrow(prec)
	defer r.release()
	defer other.release()
	inverted := x.Cmp(one) > 0
	if inverted {
		r.reciprocal(r)
	}
	// This balances the cost of the square roots against that of the terms.
	smallEnough := -1 - int(math.Sqrt(float64(prec))/8)
	halvings := 0
	for ; r.hi.MantExp(nil) > smallEnough; halvings++ {
		other.Sqrt(other.shift(other.Sqr(r), one))
		r.Quo(r, other.shift(other, one))
	}
	r.Scale2(atanSeries.sumOdd(r, r), halvings)
	if inverted {
		r.Sub(other.setHalfPi(), r)
	}
	z.Set(r)
}
