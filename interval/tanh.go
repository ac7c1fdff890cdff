package interval

import "math/big"

// Tanh encloses the hyperbolic tangent, within [-1,1].
func (z *Interval) Tanh(x *Interval) *Interval {
	return z.increasing(x, func(z *Interval, x *big.Float) { z.odd(x, tanhPositive) })
}

// tanhPositive is -m/(2+m) in interval arithmetic, with m = expm1(-2x) in [-1,0]:
// nothing cancels or overflows.
func tanhPositive(z *Interval, x *big.Float) {
	prec := z.Prec() + roundingGuard
	doubled := borrowFloat(x.Prec(), big.ToZero)
	m, denominator := borrow(prec), borrow(prec)
	defer floats.Put(doubled)
	defer m.release()
	defer denominator.release()
	expm1Point(m, doubled.SetMantExp(doubled.Neg(x), 1))
	denominator.shift(m, two)
	z.Quo(m.Neg(m), denominator).clamp(zero, one)
}
