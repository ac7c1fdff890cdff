package vector

import (
	"math"

	"github.com/minwidth/minwidth/internal/vector/ieee"
)

var portable = kernels{
	copy: func(dst, a []float64) { map1(dst, a, func(a float64) float64 { return a }) },
	neg:  func(dst, a []float64) { map1(dst, a, func(a float64) float64 { return -a }) },
	abs:  func(dst, a []float64) { map1(dst, a, math.Abs) },
	sqrt: func(dst, a []float64) { map1(dst, a, math.Sqrt) },
	pow2: func(dst, a []float64) { map1(dst, a, pow2) },

	max: func(dst, a, b []float64) { map2(dst, a, b, func(a, b float64) float64 { return max(a, b) }) },
	min: func(dst, a, b []float64) { map2(dst, a, b, func(a, b float64) float64 { return min(a, b) }) },
	add: func(dst, a, b []float64) { map2(dst, a, b, func(a, b float64) float64 { return a + b }) },
	sub: func(dst, a, b []float64) { map2(dst, a, b, func(a, b float64) float64 { return a - b }) },
	mul: func(dst, a, b []float64) { map2(dst, a, b, func(a, b float64) float64 { return a * b }) },
	div: func(dst, a, b []float64) { map2(dst, a, b, func(a, b float64) float64 { return a / b }) },

	copySign:  func(dst, a, b []float64) { map2(dst, a, b, math.Copysign) },
	negateOdd: func(dst, a, b []float64) { map2(dst, a, b, negateOdd) },

	addUp:    func(dst, a, b []float64) { map2(dst, a, b, addUp) },
	subUp:    func(dst, a, b []float64) { map2(dst, a, b, subUp) },
	subDown:  func(dst, a, b []float64) { map2(dst, a, b, subDown) },
	absMulUp: func(dst, a, b []float64) { map2(dst, a, b, absMulUp) },
	absDivUp: func(dst, a, b []float64) { map2(dst, a, b, absDivUp) },

	mulAdd:      func(dst, a, b, c []float64) { map3(dst, a, b, c, wrap(a), wrap(b), wrap(c), mulAdd) },
	absMulAddUp: func(dst, a, b, c []float64) { map3(dst, a, b, c, wrap(a), wrap(b), wrap(c), absMulAddUp) },
	clamp:       func(dst, a, b, c []float64) { map3(dst, a, b, c, wrap(a), wrap(b), wrap(c), clamp) },

	pick:         pickPortable,
	allLessEqual: allLessEqualPortable,
	split:        splitPortable,
	reduce:       reducePortable,
	horner:       hornerPortable,
	oddHorner:    oddHornerPortable,
	absSumUp:     absSumUpPortable,
	matMul:       matMulPortable,
	convolve:     convolvePortable,
}

// wrap returns the mask that takes a lane to its index in a, which may repeat.
func wrap(a []float64) int {
	if len(a) == block {
		return block - 1
	}
	return -1
}

func map1(dst, a []float64, f func(a float64) float64) {
	wa := wrap(a)
	for i := range dst {
		dst[i] = f(a[i&wa])
	}
}

func map2(dst, a, b []float64, f func(a, b float64) float64) {
	wa, wb := wrap(a), wrap(b)
	for i := range dst {
		dst[i] = f(a[i&wa], b[i&wb])
	}
}

// map3 is given its masks so as to stay small enough to inline, and f with it.
func map3(dst, a, b, c []float64, wa, wb, wc int, f func(a, b, c float64) float64) {
	for i := range dst {
		dst[i] = f(a[i&wa], b[i&wb], c[i&wc])
	}
}

func mulAdd(a, b, c float64) float64 { return a*b + c }

func pickPortable(dst, a, b, then, otherwise []float64) {
	wa, wb, wt, wo := wrap(a), wrap(b), wrap(then), wrap(otherwise)
	for i := range dst {
		if a[i&wa] <= b[i&wb] {
			dst[i] = then[i&wt]
		} else {
			dst[i] = otherwise[i&wo]
		}
	}
}

func allLessEqualPortable(a, b []float64) bool {
	wa, wb := wrap(a), wrap(b)
	for i := range max(len(a), len(b)) {
		if !(a[i&wa] <= b[i&wb]) {
			return false
		}
	}
	return true
}

// clamp moves a finite x into [lo, hi], and gives NaN for any other.
func clamp(x, lo, hi float64) float64 { return min(max(x, lo), hi) + x*0 }

// pow2 returns 2^k for an integer k from -1022 to 1023, and +Inf for 1024.
func pow2(k float64) float64 {
	return math.Float64frombits(math.Float64bits(k+(ieee.Shifter+ieee.Bias)) << ieee.FractionBits)
}

// negateOdd returns (-1)^k x for an integer k below 2^51 in magnitude.
func negateOdd(x, k float64) float64 {
	return math.Float64frombits(math.Float64bits(x) ^ math.Float64bits(k+ieee.Shifter)<<63)
}

// splitPortable writes x exactly as 2^exponent (1+fraction), with 1+fraction from √½ to √2.
// The exponent is NaN unless x is positive, finite and normal.
func splitPortable(exponent, fraction, x []float64) {
	for i, x := range x {
		// The sum carries into the exponent when the significand is at least √2.
		bits := math.Float64bits(x) + (ieee.OneBits - ieee.RootHalfBits)
		fraction[i] = math.Float64frombits(bits&ieee.FractionMask+ieee.RootHalfBits) - 1
		exponent[i] = float64(int(bits>>ieee.FractionBits) - ieee.Bias)
		if !(ieee.MinNormal <= x && x <= math.MaxFloat64) {
			exponent[i] = math.NaN()
		}
	}
}

// reducePortable takes a period p as {1/p, phase, p₁, p₂, p₃}, where p₁+p₂+p₃ is p. It rounds
// x/p+phase to an integer k, and with j = k-phase sets r to ((x - j p₁) - j p₂) - j p₃.
func reducePortable(k, r, x, period []float64) {
	inverse, phase, p1, p2, p3 := period[0], period[1], period[2], period[3], period[4]
	for i, x := range x {
		k[i] = x*inverse + phase + ieee.Shifter - ieee.Shifter
		j := k[i] - phase
		r[i] = x - j*p1 - j*p2 - j*p3
	}
}
