package vector

import "github.com/minwidth/minwidth/taylor"

// block is the number of lanes that kernels process together.
const block = 8

// kernels holds the routines of one level. Their portable forms define them.
type kernels struct {
	copy, neg, abs, sqrt, pow2 func(dst, a []float64)

	max, min, add, sub, mul, div, copySign, negateOdd func(dst, a, b []float64)
	addUp, subUp, subDown, absMulUp, absDivUp         func(dst, a, b []float64)

	mulAdd, absMulAddUp, clamp func(dst, a, b, c []float64)

	pick         func(dst, a, b, then, otherwise []float64)
	allLessEqual func(a, b []float64) bool

	split             func(exponent, fraction, x []float64)
	reduce            func(k, r, x, period []float64)
	horner, oddHorner func(dst, x, coefficients []float64)

	absSumUp func(dst, rows []float64, growth float64)
	matMul   func(dst, w, src []float64, rows, cols, lanes, inner, innerDst, innerSrc, outer, outerDst, outerSrc int)
	convolve func(dst, a, b []float64, pairs []taylor.Pair, ends []int32, width, dstStride, srcStride int)
}

// repeat returns an operand that has x in every lane.
func repeat(x float64) [block]float64 { return [block]float64{x, x, x, x, x, x, x, x} }
