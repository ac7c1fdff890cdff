package interval

import "math/big"

// Atan2 encloses the angle of the point (x, y), in (-π, π]. It is defined away from the origin. It
// jumps across the negative x-axis, on which it is π.
func (z *Interval) Atan2(y, x *Interval) *Interval {
	undefined := x.undefined || y.undefined
	if x.empty || y.empty {
		return z.setEmpty(undefined)
	}
	undefined = undefined || x.ContainsZero() && y.ContainsZero()
	prec := z.Prec() + roundingGuard
	angle, side, part := New(prec).setEmpty(false), New(y.Prec()), New(prec)
	if y.hi.Sign() > 0 {
		angle.Hull(angle, part.angleAbove(side.setEnds(greater(&y.lo, zero), &y.hi, false), x))
	}
	if y.lo.Sign() < 0 {
		side.Neg(side.setEnds(&y.lo, lesser(&y.hi, zero), false))
		angle.Hull(angle, part.Neg(part.angleAbove(side, x)))
	}
	if y.ContainsZero() && x.hi.Sign() > 0 {
		angle.Hull(angle, part.SetInt64(0))
	}
	if y.ContainsZero() && x.lo.Sign() < 0 {
		angle.Hull(angle, part.SetPi())
	}
	z.Set(angle)
	z.undefined = undefined
	return z
}

// angleAbove encloses the angle where y > 0. That falls as the cotangent x/y rises.
func (z *Interval) angleAbove(y, x *Interval) *Interval {
	cotangent := New(z.Prec()).Quo(x, y)
	return z.between(cotangent, &cotangent.hi, &cotangent.lo, arccot)
}

// arccot is π/2 - atan c, which for c > 0 is atan(1/c) without the cancellation.
func arccot(z *Interval, c *big.Float) {
	switch t := New(z.Prec()).SetFloat(c); {
	case c.Sign() > 0 && c.IsInf():
		z.SetInt64(0)
	case c.Sign() > 0:
		z.Atan(t.reciprocal(t))
	default:
		z.Sub(New(z.Prec()).setHalfPi(), t.Atan(t))
	}
}
