package interval

import (
	"math"
	"math/big"
)

// Set sets z to x, rounded outward.
func (z *Interval) Set(x *Interval) *Interval {
	if x.empty {
		return z.setEmpty(x.undefined)
	}
	return z.setEnds(&x.lo, &x.hi, x.undefined)
}

// SetBounds sets z to [lo,hi], rounded outward. If lo > hi, z is empty and not Defined.
func (z *Interval) SetBounds(lo, hi *big.Float) *Interval {
	if lo.Cmp(hi) > 0 {
		return z.setEmpty(true)
	}
	return z.setEnds(lo, hi, false)
}

// setEnds needs lo ≤ hi. Either may be an end of z.
func (z *Interval) setEnds(lo, hi *big.Float, undefined bool) *Interval {
	z.begin(undefined)
	if hi == &z.lo {
		z.hi.Set(hi)
		z.lo.Set(lo)
	} else {
		z.lo.Set(lo)
		z.hi.Set(hi)
	}
	return z.finish()
}

// SetFloat encloses f. An infinity stands for the numbers beyond the exponent range.
func (z *Interval) SetFloat(f *big.Float) *Interval { return z.setEnds(f, f, false) }

// SetFloat64 encloses f. An infinity stands for the numbers beyond float64's range,
// and NaN gives the whole line, not Defined.
func (z *Interval) SetFloat64(f float64) *Interval {
	if math.IsNaN(f) {
		return z.setEntire(true)
	}
	z.begin(false)
	z.lo.SetFloat64(min(f, math.MaxFloat64))
	z.hi.SetFloat64(max(f, -math.MaxFloat64))
	return z.finish()
}

// SetInt64 encloses n.
func (z *Interval) SetInt64(n int64) *Interval {
	z.begin(false)
	z.lo.SetInt64(n)
	z.hi.SetInt64(n)
	return z
}

// SetRat encloses r, as tightly as can be.
func (z *Interval) SetRat(r *big.Rat) *Interval {
	if r.IsInt() {
		return z.setScaled(r.Num(), r.Num(), 0)
	}
	s := borrowWorkspace()
	defer s.release()
	// The quotient has more bits than z, so no end of z lies strictly between it and the next whole number.
	shift := int(z.Prec()) + 1 + r.Denom().BitLen() - r.Num().BitLen()
	s.arg.Lsh(r.Num(), uint(max(shift, 0)))
	s.value.QuoRem(&s.arg, s.known.Lsh(r.Denom(), uint(max(-shift, 0))), &s.product)
	next := s.sum.Add(&s.value, s.small.SetInt64(int64(s.product.Sign())))
	if r.Sign() < 0 {
		return z.setScaled(next, &s.value, -shift)
	}
	return z.setScaled(&s.value, next, -shift)
}

// setScaled sets z to [lo,hi]·2^exp, for |exp| below 3·maxExp.
func (z *Interval) setScaled(lo, hi *big.Int, exp int) *Interval {
	z.begin(false)
	z.lo.SetMantExp(z.lo.SetInt(lo), exp)
	z.hi.SetMantExp(z.hi.SetInt(hi), exp)
	return z.finish()
}

// SetEntire sets z to the whole real line.
func (z *Interval) SetEntire() *Interval { return z.setEntire(false) }

func (z *Interval) setEntire(undefined bool) *Interval {
	z.begin(undefined)
	z.lo.SetInf(true)
	z.hi.SetInf(false)
	return z
}

func (z *Interval) setEmpty(undefined bool) *Interval {
	z.begin(undefined)
	z.empty = true
	z.lo.SetInf(false)
	z.hi.SetInf(true)
	return z
}
