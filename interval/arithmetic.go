package interval

import "math/big"

// Each end below is one correctly rounded operation on ends, in the direction of that
// end, so the results are the tightest possible.

// Neg encloses -x.
func (z *Interval) Neg(x *Interval) *Interval {
	if z.Set(x).empty {
		return z
	}
	z.lo, z.hi = z.hi, z.lo
	z.lo.Neg(&z.lo).SetMode(big.ToNegativeInf)
	z.hi.Neg(&z.hi).SetMode(big.ToPositiveInf)
	return z.finish()
}

// Abs encloses |x|.
func (z *Interval) Abs(x *Interval) *Interval {
	switch {
	case x.lo.Sign() >= 0:
		return z.Set(x)
	case x.hi.Sign() <= 0:
		return z.Neg(x)
	}
	z.Set(x)
	return z.setEnds(zero, greater(z.lo.Neg(&z.lo), &z.hi), z.undefined)
}

// Add encloses x+y.
func (z *Interval) Add(x, y *Interval) *Interval {
	if x.empty || y.empty {
		return z.setEmpty(x.undefined || y.undefined)
	}
	out := z.stage(x, y)
	AddRounded(&out.lo, &x.lo, &y.lo)
	AddRounded(&out.hi, &x.hi, &y.hi)
	return z.commit(out)
}

// Sub encloses x-y.
func (z *Interval) Sub(x, y *Interval) *Interval {
	if x.empty || y.empty {
		return z.setEmpty(x.undefined || y.undefined)
	}
	out := z.stage(x, y)
	SubRounded(&out.lo, &x.lo, &y.hi)
	SubRounded(&out.hi, &x.hi, &y.lo)
	return z.commit(out)
}

// shift encloses x+c for a finite c and a non-empty x.
func (z *Interval) shift(x *Interval, c *big.Float) *Interval {
	z.begin(x.undefined)
	AddRounded(&z.lo, &x.lo, c)
	AddRounded(&z.hi, &x.hi, c)
	return z.finish()
}

// Mul encloses x·y.
func (z *Interval) Mul(x, y *Interval) *Interval {
	if x.empty || y.empty {
		return z.setEmpty(x.undefined || y.undefined)
	}
	if x.straddlesZero() {
		x, y = y, x
	}
	out := z.stage(x, y)
	switch {
	case x.lo.Sign() >= 0:
		mulEnds(&out.lo, choose(y.lo.Sign() >= 0, &x.lo, &x.hi), &y.lo)
		mulEnds(&out.hi, choose(y.hi.Sign() >= 0, &x.hi, &x.lo), &y.hi)
	case x.hi.Sign() <= 0:
		mulEnds(&out.lo, choose(y.hi.Sign() >= 0, &x.lo, &x.hi), &y.hi)
		mulEnds(&out.hi, choose(y.lo.Sign() >= 0, &x.hi, &x.lo), &y.lo)
	default: // both straddle zero
		other := borrow(z.Prec())
		out.lo.Set(lesser(out.lo.Mul(&x.lo, &y.hi), other.lo.Mul(&x.hi, &y.lo)))
		out.hi.Set(greater(out.hi.Mul(&x.lo, &y.lo), other.hi.Mul(&x.hi, &y.hi)))
		other.release()
	}
	return z.commit(out)
}

// mulEnds takes 0·∞ as 0, since an infinite end is not a member of its interval.
func mulEnds(z, a, b *big.Float) {
	if a.Sign() == 0 || b.Sign() == 0 {
		z.SetInt64(0)
		return
	}
	z.Mul(a, b)
}

// Sqr encloses x², which is never negative.
func (z *Interval) Sqr(x *Interval) *Interval {
	size := borrow(x.Prec()).Abs(x)
	defer size.release()
	return z.Mul(size, size)
}

// Quo encloses x/y, which is defined for y ≠ 0.
func (z *Interval) Quo(x, y *Interval) *Interval {
	undefined := x.undefined || y.undefined || y.ContainsZero()
	switch {
	case x.empty || y.empty || y.isZero():
		return z.setEmpty(undefined)
	case x.isZero():
		return z.setEnds(zero, zero, undefined)
	case y.straddlesZero():
		return z.setEntire(undefined)
	}
	out := z.stage(x, y)
	out.undefined = undefined
	if y.lo.Sign() >= 0 {
		quoEnds(&out.lo, &x.lo, choose(x.lo.Sign() >= 0, &y.hi, &y.lo))
		quoEnds(&out.hi, &x.hi, choose(x.hi.Sign() <= 0, &y.hi, &y.lo))
	} else {
		quoEnds(&out.lo, &x.hi, choose(x.hi.Sign() <= 0, &y.lo, &y.hi))
		quoEnds(&out.hi, &x.lo, choose(x.lo.Sign() >= 0, &y.lo, &y.hi))
	}
	return z.commit(out)
}

// quoEnds never meets ∞/∞: Quo divides only the end nearer zero by the end further from it.
func quoEnds(z, a, b *big.Float) {
	if b.Sign() == 0 {
		z.SetInf(z.Mode() == big.ToNegativeInf)
		return
	}
	z.Quo(a, b)
}

// reciprocal encloses 1/x.
func (z *Interval) reciprocal(x *Interval) *Interval {
	unit := borrow(1).SetInt64(1)
	defer unit.release()
	return z.Quo(unit, x)
}

// Scale2 encloses x·2^n.
func (z *Interval) Scale2(x *Interval, n int) *Interval {
	if z.Set(x).empty {
		return z
	}
	// A longer shift also takes every non-zero end out of range.
	const longest = 2*maxExp + 1
	n = max(-longest, min(n, longest))
	z.lo.SetMantExp(&z.lo, n)
	z.hi.SetMantExp(&z.hi, n)
	return z.finish()
}
