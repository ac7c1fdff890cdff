package interval

import (
	"math"
	"math/big"
)

// Exp encloses e^x.
func (z *Interval) Exp(x *Interval) *Interval { return z.exponential(x, expPoint, zero) }

// Expm1 encloses e^x - 1, to full relative accuracy near 0.
func (z *Interval) Expm1(x *Interval) *Interval { return z.exponential(x, expm1Point, one) }

// exponential encloses f = exp - offset. Being convex, f lies above its tangent:
// f(hi-d) ≥ f(hi) - d·(f(hi)+offset), and for a thin x the relative loss d² is negligible.
func (z *Interval) exponential(x *Interval, f pointFunc, offset *big.Float) *Interval {
	if x.IsPoint() {
		return z.increasing(x, f)
	}
	prec := z.Prec()
	width := borrowFloat(64, big.ToPositiveInf)
	defer floats.Put(width)
	if !x.thinWidth(width, prec) || 2*width.MantExp(nil) > min(0, x.lo.MantExp(nil))-int(prec)-8 {
		return z.increasing(x, f)
	}
	top, slope := borrow(prec+roundingGuard), borrowFloat(64, big.ToPositiveInf)
	defer top.release()
	defer floats.Put(slope)
	f(top, &x.hi)
	if !top.IsBounded() || top.lo.Sign() == 0 {
		return z.increasing(x, f)
	}
	AddRounded(slope, &top.hi, offset)
	z.begin(x.undefined)
	z.hi.Mul(slope, width)
	SubRounded(&z.lo, &top.lo, &z.hi)
	z.hi.Set(&top.hi)
	if offset == one && z.lo.Cmp(minusOne) < 0 {
		z.lo.Set(minusOne)
	}
	return z.finish()
}

// expOutOfRange reports whether |x| ≥ maxExp, when e^|x| > 2^maxExp.
func expOutOfRange(x *big.Float) bool { return x.IsInf() || x.MantExp(nil) > maxExpBits }

func expPoint(z *Interval, x *big.Float) {
	switch {
	case x.Sign() == 0:
		z.SetInt64(1)
	case expOutOfRange(x) && x.Sign() > 0:
		z.SetFloat(infinity)
	case expOutOfRange(x):
		z.SetInt64(0)
		setPow2(&z.hi, +1, -maxExp)
	default:
		t, s := tableFor(z.Prec()), borrowWorkspace()
		defer s.release()
		k, radius, ok := s.exp(t, x)
		if !ok {
			z.SetEntire()
			return
		}
		s.enclose(z, radius, k-t.w)
		if isSmall(x) && x.Sign() > 0 {
			z.clamp(one, infinity)
		} else if isSmall(x) {
			z.clamp(zero, one)
		}
	}
}

func expm1Point(z *Interval, x *big.Float) {
	t, s := tableFor(z.Prec()), borrowWorkspace()
	defer s.release()
	switch {
	case x.Sign() == 0:
		z.SetInt64(0)
	case isSmall(x):
		t.expm1.encloseSmall(z, x, s)
	case x.IsInf() || x.MantExp(nil) > 5:
		// From |x| = 32 on nothing cancels, and 1 may not fit the fixed-point scale.
		power := borrow(z.Prec() + roundingGuard)
		defer power.release()
		expPoint(power, x)
		z.shift(power, minusOne)
	default:
		// The guard bits cover the reducedBits that may cancel. As k < 48, 1 is whole units.
		k, radius, ok := s.exp(t, x)
		if !ok {
			z.SetEntire()
			return
		}
		s.value.Sub(&s.value, s.sum.Lsh(s.small.SetInt64(1), uint(t.w-k)))
		s.enclose(z, radius, k-t.w)
	}
}

// exp sets s.value to e^x·2^-k within radius units, for |x| < maxExp.
//
// It writes x = k·log 2 + log q + r, so that e^x = 2^k·q·(1 + expm1 r). Float64 only
// guesses k and q: the size of r is checked, and ok is false if they were bad.
func (s *workspace) exp(t *table, x *big.Float) (k int, radius int64, ok bool) {
	r := &s.arg
	s.toFixed(r, x, t.w)
	k = int(math.Floor(s.approximate(r, t.w) * math.Log2E))
	r.Sub(r, s.product.Mul(t.ln2(), s.small.SetInt64(int64(k))))
	if r.Sign() < 0 {
		k--
		r.Add(r, t.ln2())
	}
	q := t.splitOff(r, math.Exp(s.approximate(r, t.w)))
	if !t.expm1.accepts(r) {
		return 0, 0, false
	}
	rError := 1 + constantError*(int64(max(k, -k))+levels)

	s.value.Set(r)
	seriesError := t.expm1.evaluate(s)
	s.value.Add(&s.value, t.one)
	s.value.Rsh(s.product.Mul(&s.value, s.small.SetUint64(q)), factorBits)
	// The slope of exp at r is below 2, q is below 3, and the shift costs a unit.
	return k, 3*(2*rError+seriesError) + 1, true
}
