package interval

import (
	"math"
	"math/big"
)

// Log encloses the natural logarithm, which is defined for x > 0.
func (z *Interval) Log(x *Interval) *Interval { return z.logarithm(x, logPoint, zero) }

// Log1p encloses log(1+x), which is defined for x > -1, to full relative accuracy near 0.
func (z *Interval) Log1p(x *Interval) *Interval { return z.logarithm(x, log1pPoint, minusOne) }

// logarithm encloses f(x) = log(x-edge). Being concave, f lies below its tangent:
// f(lo+d) ≤ f(lo) + rise with rise = d/(lo-edge), and the loss is below rise².
func (z *Interval) logarithm(x *Interval, f pointFunc, edge *big.Float) *Interval {
	prec := z.Prec()
	width := borrowFloat(64, big.ToPositiveInf)
	defer floats.Put(width)
	if !x.thinWidth(width, prec) || x.lo.Cmp(edge) <= 0 {
		return z.increasingFrom(x, edge, false, f)
	}
	bottom, rise := borrow(prec+roundingGuard), borrowFloat(64, big.ToPositiveInf)
	distance := borrowFloat(64, big.ToNegativeInf)
	defer bottom.release()
	defer floats.Put(rise)
	defer floats.Put(distance)
	f(bottom, &x.lo)
	roughQuoUp(rise, width, SubRounded(distance, &x.lo, edge))

	lastPlace := bottom.lo.MantExp(nil) - int(prec)
	if size := rise.MantExp(nil); bottom.ContainsZero() || max(2*size, size-roughBits) > lastPlace-4 {
		return z.increasing(x, f)
	}
	z.begin(x.undefined)
	z.lo.Set(&bottom.lo)
	AddRounded(&z.hi, &bottom.hi, rise)
	return z.finish()
}

// roughBits is the relative accuracy of roughQuoUp.
const roughBits = 48

// roughQuoUp sets z, which rounds up, to at least a/b for positive a and b. Unlike
// big.Float's Quo it does not allocate.
func roughQuoUp(z, a, b *big.Float) {
	s := borrowWorkspace()
	defer s.release()
	// Both mantissas become whole numbers that float64 holds, one rounded up and one down.
	s.toFixed(&s.value, a, 53-a.MantExp(nil))
	s.toFixed(&s.arg, b, 53-b.MantExp(nil))
	quotient := float64(s.value.Int64()+1) / float64(s.arg.Int64())
	z.SetMantExp(z.SetFloat64(math.Nextafter(quotient, math.Inf(1))), a.MantExp(nil)-b.MantExp(nil))
}

// Log switches to the series about 1 strictly between these.
var belowOne, aboveOne = big.NewFloat(1 - 1.0/(1<<reducedBits)), big.NewFloat(1 + 1.0/(1<<reducedBits))

func logPoint(z *Interval, x *big.Float) {
	switch {
	case x.Sign() == 0:
		z.Neg(z.SetFloat(infinity))
	case x.IsInf():
		z.SetFloat(infinity)
	case x.Cmp(belowOne) > 0 && x.Cmp(aboveOne) < 0:
		excess := borrowFloat(x.Prec(), big.ToZero)
		defer floats.Put(excess)
		log1pPoint(z, excess.Sub(x, one)) // exact, as x is within a factor 2 of 1
	default:
		logReduced(z, x, tableFor(z.Prec()))
	}
}

func log1pPoint(z *Interval, x *big.Float) {
	switch {
	case x.Sign() == 0:
		z.SetInt64(0)
	case isSmall(x):
		s := borrowWorkspace()
		defer s.release()
		tableFor(z.Prec()).log1p.encloseSmall(z, x, s)
	case x.IsInf():
		z.SetFloat(infinity)
	case x.Cmp(minusOne) == 0:
		logPoint(z, zero)
	default:
		// Truncating to w bits here is the truncation that logReduced allows for.
		t := tableFor(z.Prec())
		sum := borrowFloat(uint(t.w), big.ToZero)
		defer floats.Put(sum)
		logReduced(z, AddRounded(sum, x, one), t)
	}
}

// logReduced encloses log x for every positive number that truncates, at w bits, as x does.
//
// With x = m·2^e, m in [1/2,1) and m·q = 1 + r, log x = e·log 2 - log q + log1p r. Float64
// only guesses q: the size of r is checked. The guard bits cover the reducedBits that
// may cancel.
func logReduced(z *Interval, x *big.Float, t *table) {
	s := borrowWorkspace()
	defer s.release()
	e, r := x.MantExp(nil), &s.arg
	s.toFixed(r, x, t.w-e)
	s.known.Mul(t.ln2(), s.small.SetInt64(int64(e)))
	q := t.splitOff(&s.known, 1/s.approximate(r, t.w))
	knownError := constantError * (int64(max(e, -e)) + levels)

	r.Rsh(s.product.Mul(r, s.small.SetUint64(q)), factorBits).Sub(r, t.one)
	if !t.log1p.accepts(r) {
		z.SetEntire()
		return
	}
	const rError = 3 + 1 // the truncation of m times q < 3, and the shift

	s.value.Set(r)
	seriesError := t.log1p.evaluate(s)
	s.value.Add(&s.value, &s.known)
	// The slope of log1p at r is below 2.
	s.enclose(z, knownError+2*rError+seriesError, -t.w)
}
