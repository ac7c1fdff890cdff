package interval

import "math/big"

// maxAngleExp is the binary exponent past which an angle is not reduced, since π would
// be needed to as many bits. It admits 1e19000.
const maxAngleExp = 1 << 16

// The series of sin(r)/r and cos r in u = r² ≤ 1 alternate and fall, so the first
// omitted term bounds the remainder.
var (
	sinSeries = series{true, func(k int64) (int64, int64) { return 1, 2 * k * (2*k + 1) }}
	cosSeries = series{true, func(k int64) (int64, int64) { return 1, 2 * k * (2*k - 1) }}
)

// Sin encloses the sine. Beyond ±2^65536 it is [-1,1].
func (z *Interval) Sin(x *Interval) *Interval { return z.sinusoid(x, 0) }

// Cos encloses the cosine. Beyond ±2^65536 it is [-1,1].
func (z *Interval) Cos(x *Interval) *Interval { return z.sinusoid(x, 1) }

// sinusoid encloses sin(x + phase·π/2), whose extremes are at the ends of x or at
// multiples of π/2.
func (z *Interval) sinusoid(x *Interval, phase uint) *Interval {
	if x.empty {
		return z.Set(x)
	}
	first, last, ok := reduceEnds(x, z.Prec())
	if !ok {
		return z.setEnds(minusOne, one, x.undefined)
	}
	value := first.sin(phase)
	if last != first {
		value.Hull(value, last.sin(phase))
	}
	if passes(first, last, 1-phase) {
		value.hi.Set(one)
	}
	if passes(first, last, 3-phase) {
		value.lo.Set(minusOne)
	}
	return z.setEnds(&value.lo, &value.hi, x.undefined).clamp(minusOne, one)
}

// Tan encloses the tangent, which is defined away from the odd multiples of π/2.
// Beyond ±2^65536 it is the whole line, not Defined.
func (z *Interval) Tan(x *Interval) *Interval {
	if x.empty {
		return z.Set(x)
	}
	first, last, ok := reduceEnds(x, z.Prec())
	if !ok || passes(first, last, 1) || passes(first, last, 3) {
		return z.setEntire(true)
	}
	value := first.tan()
	if last != first {
		value.Hull(value, last.tan())
	}
	return z.setEnds(&value.lo, &value.hi, x.undefined || value.undefined)
}

// angle is quarters·π/2 + r for some r in rest, with |r| < 1.
type angle struct {
	quarters *big.Int
	rest     *Interval
}

// reduceEnds reduces the ends of x, giving one angle twice for a point. It declines if
// x is longer than a period or too far out.
func reduceEnds(x *Interval, prec uint) (first, last *angle, ok bool) {
	if !x.IsBounded() || max(x.lo.MantExp(nil), x.hi.MantExp(nil)) > maxAngleExp {
		return nil, nil, false
	}
	if width := SubRounded(New(8).Lo(), &x.hi, &x.lo); width.MantExp(nil) > 3 {
		return nil, nil, false
	}
	first = reduce(&x.lo, prec)
	if x.IsPoint() {
		return first, first, true
	}
	return first, reduce(&x.hi, prec), true
}

// reduce takes from x the nearest multiple of π/2, leaving a rest good to more than prec
// bits. The quotient is within 2^-40 of x/(π/2), so the rest is below 0.79.
func reduce(x *big.Float, prec uint) *angle {
	a := &angle{new(big.Int), New(prec + guardBits)}
	exp := x.MantExp(nil)
	if exp < 0 || x.Sign() == 0 {
		a.rest.SetFloat(x)
		return a
	}
	// Near a multiple of π/2 bits cancel, so try again with more; the rest is true regardless.
	limit := 8 * (prec + guardBits + x.MinPrec())
	for bits := prec + guardBits; bits <= limit; bits *= 2 {
		halfPi, rest := New(bits+uint(exp)).setHalfPi(), New(bits+uint(exp))
		quotient := new(big.Float).SetPrec(uint(exp)+guardBits).Quo(x, &halfPi.lo)
		quotient.Add(quotient, big.NewFloat(0.5*float64(x.Sign()))).Int(a.quarters)
		halfPi.Mul(halfPi, rest.setScaled(a.quarters, a.quarters, 0))
		a.rest.Sub(rest.SetFloat(x), halfPi)
		if !a.rest.ContainsZero() && a.rest.lo.MantExp(nil)+int(bits) > int(prec)+roundingGuard {
			break
		}
	}
	return a
}

func (z *Interval) setHalfPi() *Interval { return z.Scale2(z.SetPi(), -1) }

// passes reports whether n·π/2 may lie between first and last for some n ≡ residue mod 4.
func passes(first, last *angle, residue uint) bool {
	// Count n from first.quarters.
	from, to := int64(0), new(big.Int).Sub(last.quarters, first.quarters).Int64()
	if first.rest.lo.Sign() > 0 {
		from++
	}
	if last.rest.hi.Sign() < 0 {
		to--
	}
	for n := from; n <= to; n++ {
		if (first.quadrant()+uint(n))%4 == residue {
			return true
		}
	}
	return false
}

// quadrant is quarters mod 4; Bit reads negative numbers in two's complement.
func (a *angle) quadrant() uint { return 2*a.quarters.Bit(1) + a.quarters.Bit(0) }

// sin encloses sin(a + phase·π/2).
func (a *angle) sin(phase uint) *Interval {
	value, quadrant := New(a.rest.Prec()), (a.quadrant()+phase)%4
	if quadrant%2 == 0 {
		sinSeries.sumOdd(value, a.rest)
	} else {
		cosSeries.sum(value, value.Sqr(a.rest))
	}
	if quadrant >= 2 {
		value.Neg(value)
	}
	return value
}

func (a *angle) tan() *Interval {
	value := a.sin(0)
	return value.Quo(value, a.sin(1))
}
