package vector

import "math"

var (
	// atanSeries is Taylor's, in odd powers to degree 39.
	atanSeries = []float64{
		1, -1.0 / 3, 1.0 / 5, -1.0 / 7, 1.0 / 9, -1.0 / 11, 1.0 / 13, -1.0 / 15, 1.0 / 17, -1.0 / 19,
		1.0 / 21, -1.0 / 23, 1.0 / 25, -1.0 / 27, 1.0 / 29, -1.0 / 31, 1.0 / 33, -1.0 / 35, 1.0 / 37, -1.0 / 39,
	}

	tanEighth, tanThreeEighths = repeat(math.Sqrt2 - 1), repeat(math.Sqrt2 + 1)
	quarterPi, halfPi          = repeat(math.Pi / 4), repeat(math.Pi / 2)
	minusOne                   = repeat(-1)

	// From atanHighest on, atan is within 0.01u of π/2.
	atanHighest = repeat(0x1p60)
)

// atan is base + atan t for a = |x|, with the sign of x, and errs by 7.2u. With cuts at tan(π/8)
// and tan(3π/8), base and t are 0 and a, then π/4 and (a-1)/(a+1), then π/2 and -1/a.
//
// So |t| ≤ 0.4143. It is rounded at most three times, which atan does not magnify. The series has
// an inner error of 0.3u, a remainder of 0.12u and two last roundings, and is at most the result
// in magnitude. The base is wrong by 0.36u and at most twice the result, and the sum is rounded.
func (v *Arithmetic) atan(dst, x []float64) {
	a, numerator, denominator := v.temporaries(len(x))
	v.abs(a, x)
	v.clamp(a, a, zero[:], atanHighest[:])
	byRange := func(dst, near, between, far []float64) {
		v.pick(dst, a, tanThreeEighths[:], between, far)
		v.pick(dst, a, tanEighth[:], near, dst)
	}
	v.sub(numerator, a, one[:])
	byRange(numerator, a, numerator, minusOne[:])
	v.add(denominator, a, one[:])
	byRange(denominator, one[:], denominator, a)
	v.div(dst, numerator, denominator)
	v.oddHorner(dst, dst, atanSeries)

	base := numerator
	byRange(base, zero[:], quarterPi[:], halfPi[:])
	v.add(dst, dst, base)
	v.copySign(dst, dst, x)
}
