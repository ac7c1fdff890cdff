package interval

import (
	"math"
	"math/big"
)

// erfSeries gives erf x = 2x·e^(-x²)/√π · Σ u^k/(1·3···(2k+1)) with u = 2x².
//
// While the next ratio u/(2k+3) exceeds 1/2, term k is at least ((k+3/2)/(k+2))^k > 1/2,
// as 3, 5, ..., 2k+1 have mean k+2. So after a small term every ratio is at most 1/2.
var erfSeries = series{false, func(k int64) (int64, int64) { return 1, 2*k + 1 }}

// Erf encloses the error function, within [-1,1].
func (z *Interval) Erf(x *Interval) *Interval {
	return z.increasing(x, func(z *Interval, x *big.Float) { z.odd(x, erfPositive) })
}

// Erfc encloses 1 - erf x, within [0,2], to full relative accuracy in its tail.
func (z *Interval) Erfc(x *Interval) *Interval { return z.between(x, &x.hi, &x.lo, erfcPoint) }

func erfPositive(z *Interval, x *big.Float) {
	// erfc x < e^(-x²), so far out few of its bits show in erf.
	visibleBits := uint(max(1, float64(z.Prec())-math.Log2E*roughSquare(x)))
	value := New(z.Prec() + guardBits)
	if inTail(x, visibleBits) {
		value.shift(value.Neg(erfcTail(x, visibleBits)), one)
	} else {
		point := New(value.Prec()).SetFloat(x)
		erfSeries.sum(value, value.Scale2(value.Sqr(point), 1))
		value.Scale2(value.Mul(value, point), 1).Mul(value, gaussian(point))
	}
	z.Set(value).clamp(zero, one)
}

func erfcPoint(z *Interval, x *big.Float) {
	prec := z.Prec() + roundingGuard
	if x.Sign() > 0 {
		if inTail(x, z.Prec()) {
			z.Set(erfcTail(x, z.Prec()))
			return
		}
		prec += uint(math.Log2E * roughSquare(x)) // these bits cancel
	}
	erf := New(prec)
	erf.odd(x, erfPositive)
	z.shift(erf.Neg(erf), one)
}

// inTail reports whether erfcTail is the quicker way to prec bits at x.
func inTail(x *big.Float, prec uint) bool { return roughSquare(x) > float64(prec+guardBits)/6 }

// roughSquare only chooses methods and precisions. It may be +Inf.
func roughSquare(x *big.Float) float64 {
	f, _ := x.Float64()
	return f * f
}

// erfcTail uses Laplace's continued fraction: for x > 0, erfc x = e^(-x²)/(√π·T_1), where
// T_k = x + (k/2)/T_(k+1). Every T_k exceeds x, so interval arithmetic from [x,∞) is true
// at any depth.
func erfcTail(x *big.Float, prec uint) *Interval {
	work := prec + guardBits
	point, tail, numerator := New(work).SetFloat(x), New(work).SetBounds(x, infinity), New(work)
	for k := fractionDepth(roughSquare(x), prec+2*roundingGuard); k > 0; k-- {
		numerator.SetFloat64(float64(k) / 2)
		tail.Add(point, tail.Quo(numerator, tail))
	}
	return tail.Quo(gaussian(point), tail)
}

// fractionDepth estimates how many steps of erfcTail give prec bits. Step k shrinks the
// error by T²/(k/2), where T is near the fixed point (x + √(x²+2k))/2.
func fractionDepth(square float64, prec uint) (k int) {
	for gained := 0.0; gained < float64(prec); {
		k++
		twiceT := math.Sqrt(square) + math.Sqrt(square+2*float64(k))
		gained += math.Log2(twiceT * twiceT / (2 * float64(k)))
	}
	return k
}

// gaussian encloses e^(-x²)/√π.
func gaussian(x *Interval) *Interval {
	value, rootPi := New(x.Prec()).Sqr(x), New(x.Prec()).SetPi()
	return value.Quo(value.Exp(value.Neg(value)), rootPi.Sqrt(rootPi))
}
