package interval

import "math/big"

// Min encloses the smaller of a point of x and a point of y.
func (z *Interval) Min(x, y *Interval) *Interval {
	return z.pick(x, y, lesser(&x.lo, &y.lo), lesser(&x.hi, &y.hi))
}

// Max encloses the larger of a point of x and a point of y.
func (z *Interval) Max(x, y *Interval) *Interval {
	return z.pick(x, y, greater(&x.lo, &y.lo), greater(&x.hi, &y.hi))
}

// Intersect encloses the points common to x and y.
func (z *Interval) Intersect(x, y *Interval) *Interval {
	return z.pick(x, y, greater(&x.lo, &y.lo), lesser(&x.hi, &y.hi))
}

// Hull encloses both x and y.
func (z *Interval) Hull(x, y *Interval) *Interval {
	undefined := x.undefined || y.undefined
	if x.empty && y.empty {
		return z.setEmpty(undefined)
	}
	return z.setEnds(lesser(&x.lo, &y.lo), greater(&x.hi, &y.hi), undefined)
}

// pick sets z to ends chosen among those of x and y.
func (z *Interval) pick(x, y *Interval, lo, hi *big.Float) *Interval {
	undefined := x.undefined || y.undefined
	if x.empty || y.empty || lo.Cmp(hi) > 0 {
		return z.setEmpty(undefined)
	}
	return z.setEnds(lo, hi, undefined)
}

// clamp cuts z down to [lo,hi], where its true value is known to lie.
func (z *Interval) clamp(lo, hi *big.Float) *Interval {
	return z.setEnds(greater(&z.lo, lo), lesser(&z.hi, hi), z.undefined)
}

func lesser(a, b *big.Float) *big.Float {
	return choose(a.Cmp(b) <= 0, a, b)
}

func greater(a, b *big.Float) *big.Float {
	return choose(a.Cmp(b) >= 0, a, b)
}

func choose(first bool, a, b *big.Float) *big.Float {
	if first {
		return a
	}
	return b
}
