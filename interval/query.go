package interval

import "math/big"

// IsEmpty reports whether z holds no number.
func (z *Interval) IsEmpty() bool { return z.empty }

// IsBounded reports whether both ends are finite, which those of the empty set are not.
func (z *Interval) IsBounded() bool { return !z.lo.IsInf() && !z.hi.IsInf() }

// IsPoint reports whether z holds exactly one number.
func (z *Interval) IsPoint() bool { return z.lo.Cmp(&z.hi) == 0 }

// ContainsZero reports whether 0 is in z.
func (z *Interval) ContainsZero() bool { return z.lo.Sign() <= 0 && z.hi.Sign() >= 0 }

func (z *Interval) isZero() bool { return z.lo.Sign() == 0 && z.hi.Sign() == 0 }

// straddlesZero reports whether z holds numbers of both signs.
func (z *Interval) straddlesZero() bool { return z.lo.Sign() < 0 && z.hi.Sign() > 0 }

// Contains reports whether x is a subset of z.
func (z *Interval) Contains(x *Interval) bool {
	return z.lo.Cmp(&x.lo) <= 0 && z.hi.Cmp(&x.hi) >= 0
}

// ContainsRat reports, exactly, whether r is in z.
func (z *Interval) ContainsRat(r *big.Rat) bool {
	// Cross-multiplying in floats never expands an end with a vast exponent.
	var num, den, product big.Float
	num.SetInt(r.Num())
	den.SetInt(r.Denom())
	product.SetPrec(z.Prec() + den.Prec())
	return product.Mul(&z.lo, &den).Cmp(&num) <= 0 && product.Mul(&z.hi, &den).Cmp(&num) >= 0
}

// Mag returns the largest absolute value in z, as a new number that rounds up.
// For the empty set it is +Inf, which proves nothing.
func (z *Interval) Mag() *big.Float {
	if z.empty {
		return New(z.Prec()).hi.SetInf(false)
	}
	return New(z.Prec()).Abs(z).Hi()
}

// Mig returns the least absolute value in z, as a new number that rounds down.
// For the empty set it is 0, which proves nothing.
func (z *Interval) Mig() *big.Float {
	if z.empty {
		return New(z.Prec()).Lo()
	}
	return New(z.Prec()).Abs(z).Lo()
}

// MidRad returns new numbers with z inside [mid-rad, mid+rad]. Unless z is bounded they
// are 0 and +Inf.
func (z *Interval) MidRad() (mid, rad *big.Float) {
	mid = new(big.Float).SetPrec(z.Prec())
	if !z.IsBounded() {
		return mid, z.Mag()
	}
	AddRounded(mid, &z.lo, &z.hi)
	mid.SetMantExp(mid, -1)
	offsets := New(z.Prec())
	SubRounded(&offsets.lo, &z.lo, mid)
	SubRounded(&offsets.hi, &z.hi, mid)
	return mid, offsets.Abs(offsets).Hi()
}
