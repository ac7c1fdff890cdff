package vector

import "math"

// ln 2 is ln2High, of 40 bits, plus ln2Low, which is below 2^-40.
const (
	ln2High = 0x0.B17217F7D1p0
	ln2Low  = math.Ln2 - ln2High
)

var (
	expPeriod = []float64{1 / math.Ln2, 0, ln2High, 0, ln2Low}

	// expm1Series is Taylor's, to degree 13.
	expm1Series = []float64{
		0, 1, 1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040, 1.0 / 40320, 1.0 / 362880,
		1.0 / 3628800, 1.0 / 39916800, 1.0 / 479001600, 1.0 / 6227020800,
	}

	// Below expLowest, eˣ is under 2^-577, so clamping costs far less than 2^Floor.
	// At expHighest the scale has overflowed, and the lane is lost.
	expLowest, expHighest = repeat(-400), repeat(710)

	// From tanhHighest on, tanh is within 0.08u of 1.
	tanhHighest = repeat(20)
)

// expParts writes eˣ, for x from expLowest to expHighest, as scale·(1+p). The scale is 2^k,
// and p is expm1(r) within a relative 4.1u, plus 2^-80 unless k = 0, where r = x - k ln 2
// and |r| ≤ 0.3466.
//
// For k = 0 the reduction is exact. Otherwise k·ln2High has at most 51 bits, and x - k·ln2High
// is a multiple of 2^-54 below ½, so both are exact. Taking off k·ln2Low leaves r wrong by
// u|r| + 2^-81, which changes expm1(r) by a relative 1.19u, plus 2^-80.
//
// Horner's rule forms r·q, where q = expm1(r)/r ≥ 0.845. Relative to q, the inner error is
// 0.76u and the series' remainder 0.14u. The last addition and the product add 2u.
func (v *Arithmetic) expParts(x []float64) (scale, p []float64) {
	scale, p, _ = v.temporaries(len(x))
	v.reduce(scale, p, x, expPeriod)
	v.pow2(scale, scale)
	v.horner(p, p, expm1Series)
	return scale, p
}

// exp errs by 2.7u: |p|/(1+p) ≤ 0.4143 of the error of p, and one rounding, as scale·p is exact.
func (v *Arithmetic) exp(dst, x []float64) {
	v.clamp(dst, x, expLowest[:], expHighest[:])
	scale, p := v.expParts(dst)
	v.mulAdd(dst, scale, p, scale)
}

// expm1 is scale·p + (scale-1), and errs by 6.81u. It may work in place.
//
// The product is exact, and at most 1.415 times the result, as it is for k = 1 and the least r.
// That gives 5.81u, and the sum is rounded. Only for |k| > 53 is scale-1 rounded too, by 1.42u
// of the result, but then the product is at most 0.42 times the result.
func (v *Arithmetic) expm1(dst, x []float64) {
	v.clamp(dst, x, expLowest[:], expHighest[:])
	scale, p := v.expParts(dst)
	v.sub(dst, scale, one[:])
	v.mulAdd(dst, scale, p, dst)
}

// tanh is t/(t+2) for t = expm1(2|x|), with the sign of x, and errs by 8.89u. As t ≥ 0, the
// quotient does not magnify the 6.81u of t. It adds two roundings, and clamping adds 0.08u.
func (v *Arithmetic) tanh(dst, x []float64) {
	v.abs(dst, x)
	v.clamp(dst, dst, zero[:], tanhHighest[:])
	v.add(dst, dst, dst)
	v.expm1(dst, dst)
	denominator, _, _ := v.temporaries(len(x))
	v.add(denominator, dst, two[:])
	v.div(dst, dst, denominator)
	v.copySign(dst, dst, x)
}
