package vector

import "math"

// π is piHigh, of 21 bits, plus piMiddle, of 20 bits and below 2^-20, plus piLow, below 2^-40.
const (
	piHigh   = 0x3.243F6p0
	piMiddle = 0x0.00000A8885p0
	piLow    = math.Pi - piHigh - piMiddle
)

var (
	sinPeriod = []float64{1 / math.Pi, 0, piHigh, piMiddle, piLow}
	cosPeriod = []float64{1 / math.Pi, 0.5, piHigh, piMiddle, piLow}

	// sinSeries is Taylor's, in odd powers to degree 21.
	sinSeries = []float64{
		1, -1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880, -1.0 / 39916800, 1.0 / 6227020800,
		-1.0 / 1307674368000, 1.0 / 355687428096000, -1.0 / 121645100408832000, 1.0 / 51090942171709440000,
	}

	waveLimit      = repeat(0x1p32)
	reductionError = repeat(0x1p-91)
)

// encloseWave encloses sin(x + phase·π), which is (-1)^k sin r for r = x - jπ and j = k - phase.
// Up to waveLimit, |r| ≤ 1.5709 and the error is a relative 8.3u, plus 2^-91 |x|.
//
// Since 2j is an integer below 2^32, j·piHigh and j·piMiddle are exact. For |x| ≥ 1 so are the
// first two subtractions: each gives a multiple of 2^-52 below 2, or, for |x| ≥ 2^19, a multiple
// of 2^-33 below 2^12. The third leaves r wrong by u|r| + 2^-92 |j|, and |j| ≤ |x|. For |x| < 1,
// either j = 0 and r is exact, or |r| > 0.57 and the three subtractions err by 3.01u|r| in all.
// A relative error in r is not magnified, because |r cos r| ≤ |sin r|.
//
// Relative to sin r, the series has an inner error of 3.2u, a remainder of 0.02u and two last roundings.
func (v *Arithmetic) encloseWave(mid, rad, x, period, relative []float64) {
	k, r, magnitude := v.temporaries(len(x))
	v.reduce(k, r, x, period)
	v.oddHorner(mid, r, sinSeries)
	v.negateOdd(mid, mid, k)
	v.absMulUp(rad, x, reductionError[:])
	v.absMulAddUp(rad, mid, relative, rad)

	v.abs(magnitude, x)
	if v.allLessEqual(magnitude, waveLimit[:]) {
		return
	}
	for i, size := range magnitude {
		if size > waveLimit[0] && !lost(size) {
			mid[i], rad[i] = 0, 1
		}
	}
}
