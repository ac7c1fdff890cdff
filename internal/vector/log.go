package vector

var (
	// logSeries is that of 2 atanh(s) = log((1+s)/(1-s)), in odd powers.
	logSeries = []float64{2, 2.0 / 3, 2.0 / 5, 2.0 / 7, 2.0 / 9, 2.0 / 11, 2.0 / 13, 2.0 / 15, 2.0 / 17, 2.0 / 19, 2.0 / 21}

	ln2Highs, ln2Lows = repeat(ln2High), repeat(ln2Low)
)

// logParts sets dst to exponent·ln 2 + log(1+fraction), for 1+fraction from √½ to √2, and errs by 6.2u.
//
// Two roundings give s = fraction/(fraction+2), with |s| ≤ 0.1716, and they change 2 atanh(s)
// by 2.07u. The series has an inner error of 0.05u, a remainder of 0.01u and two last
// roundings. Its value is at most ½ ln 2, and so at most the result, in magnitude. Each of
// the two additions then costs u, as exponent·ln2High is exact and exponent·ln2Low is tiny.
func (v *Arithmetic) logParts(dst, exponent, fraction []float64) {
	v.add(dst, fraction, two[:])
	v.div(dst, fraction, dst)
	v.oddHorner(dst, dst, logSeries)
	v.mulAdd(dst, exponent, ln2Lows[:], dst)
	v.mulAdd(dst, exponent, ln2Highs[:], dst)
}

// log errs by 6.2u, as the split is exact.
func (v *Arithmetic) log(dst, x []float64) {
	exponent, fraction, _ := v.temporaries(len(x))
	v.split(exponent, fraction, x)
	v.logParts(dst, exponent, fraction)
}

// log1p errs by 9.1u. If the exponent of 1+x is 0, the fraction is x itself. Otherwise
// rounding 1+x moves its logarithm, which is at least ½ ln 2 in magnitude, by u: a relative 2.9u.
func (v *Arithmetic) log1p(dst, x []float64) {
	exponent, fraction, _ := v.temporaries(len(x))
	v.add(dst, x, one[:])
	v.split(exponent, fraction, dst)
	v.abs(dst, exponent)
	v.pick(fraction, dst, zero[:], x, fraction)
	v.logParts(dst, exponent, fraction)
}
