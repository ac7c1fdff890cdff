package doubledouble

import (
	"math"
	"math/big"
	"sync"

	"github.com/minwidth/minwidth/internal/vector/ieee"
)

const (
	// Below expLowest, eˣ is under 2^-577, so clamping costs far less than 2^Floor.
	expLowest, expHighest = -400, 709
	// From tanhHighest on, tanh is within u/1000 of 1.
	tanhHighest = 40
	expm1Degree = 22

	ln2High = 0x1.62e42fefa39efp-1
)

// minusLn2 is within ε² of -log 2, relatively.
var minusLn2 = repeat(Number{-ln2High, ln2High - math.Ln2})

// expm1Series has 1/(k+1)! at k, each within 2ε² of itself.
var expm1Series = sync.OnceValue(func() *[expm1Degree][block]Number {
	series, term := new([expm1Degree][block]Number), big.NewRat(1, 1)
	for k := range series {
		term.Quo(term, big.NewRat(int64(k+1), 1))
		series[k] = repeat(nearest(new(big.Float).SetPrec(bigPrecision).SetRat(term)))
	}
	return series
})

// expParts writes eˣ as scale·(1+p), where the scale is 2^k, and p is expm1(r) for r = x - k log 2 and |r| ≤ 0.3466.
//
// For k = 0 the reduction is exact. Otherwise |k log 2| ≤ 2|x| and |r| ≤ |x|, so r errs by 21ε²|x| < u|x|/3.
//
// Horner's rule forms r·q, where q = expm1(r)/r ≥ 0.845. The term r^j/(j+1)! of q is rounded 2j+2 times, counting its
// coefficient, and each time by less than u/8. That adds up to e^|r|·u/4, or 0.42u of q. The series' remainder adds 0.01u,
// and the last product u/8. So p is within 0.56u of expm1 at the computed r.
func (d *Arithmetic) expParts(x []Number) (scale, p []Number) {
	n := len(x)
	scale, p, r, k := d.scratch[0][:n], d.scratch[1][:n], d.scratch[2][:n], d.scratch[3][:n]
	for i, argument := range x {
		switch {
		case isLost(argument) || argument.Hi > expHighest:
			argument = Number{Hi: math.NaN()}
		case argument.Hi < expLowest:
			argument = Number{Hi: expLowest}
		}
		shifted := math.FMA(argument.Hi, math.Log2E, ieee.Shifter)
		r[i], k[i] = argument, Number{Hi: shifted - ieee.Shifter}
		scale[i] = Number{Hi: math.Float64frombits((math.Float64bits(shifted) + ieee.Bias) << ieee.FractionBits)}
	}
	d.mulAdd(r, k, minusLn2[:], r)
	series := expm1Series()
	d.Copy(p, series[expm1Degree-1][:])
	for j := expm1Degree - 2; j >= 0; j-- {
		d.mulAdd(p, p, r, series[j][:])
	}
	d.mul(p, p, r)
	return scale, p
}

// exp errs by (0.4 + |x|/3)u: |p|/(1+p) ≤ 0.4143 of the error of p, one sum, and the reduction.
// The product scale·p is exact.
func (d *Arithmetic) exp(dst, x []Number) {
	scale, p := d.expParts(x)
	d.mulAdd(dst, scale, p, scale)
}

// expm1 is scale·p + (scale-1), and errs by (1 + 1.14|x|)u. It may work in place.
//
// Both terms are exact, and the first is at most 1.415 times the result, which gives 0.8u. Their sum adds u/8.
// For k ≠ 0, eˣ is at most 3.42 times the result, and multiplies the error of the reduction.
func (d *Arithmetic) expm1(dst, x []Number) {
	scale, p := d.expParts(x)
	d.sub(dst, scale, one[:])
	d.mulAdd(dst, scale, p, dst)
}

// tanh is t/(t+2) for t = expm1(2|x|), with the sign of x, and errs by (1.4 + 1.9|x|)u. The error of t
// counts 2/(t+2) times, which is at most 0.83 for k ≠ 0. The sum and the quotient add 0.3u.
func (d *Arithmetic) tanh(dst, x []Number) {
	for i, argument := range x {
		if dst[i] = abs(argument); dst[i].Hi > tanhHighest && !isLost(argument) {
			dst[i] = Number{Hi: tanhHighest}
		}
	}
	d.mul(dst, dst, two[:])
	d.expm1(dst, dst)
	denominator := d.scratch[0][:len(x)]
	d.add(denominator, dst, two[:])
	for i, argument := range x {
		if dst[i] = div(dst[i], denominator[i]); argument.Hi < 0 {
			dst[i] = neg(dst[i])
		}
	}
}
