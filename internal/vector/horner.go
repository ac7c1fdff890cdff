package vector

// Horner's rule evaluates Σ cᵢxⁱ from coefficients that are listed from c₀ up. Counting the
// rounding of cᵢ itself, term i passes through 2i+1 roundings before the last addition, or
// 3i+1 when x is a rounded square. The inner error of a polynomial is the sum of the terms'
// magnitudes, each times u and that count, over every term but an exact c₀. The result is
// within the inner error, and one last rounding, of the polynomial.

// hornerPortable sets dst to Σ cᵢxⁱ, of two or more terms.
func hornerPortable(dst, x, coefficients []float64) {
	for i := 0; i < len(dst); i += block {
		x := (*[block]float64)(x[i:])
		low, high := hornerBlock(lowHalf(x), highHalf(x), coefficients)
		store(dst[i:], low, high)
	}
}

// oddHornerPortable sets dst to x Σ cᵢ(x²)ⁱ, of two or more terms.
func oddHornerPortable(dst, x, coefficients []float64) {
	for i := 0; i < len(dst); i += block {
		x := (*[block]float64)(x[i:])
		xLow, xHigh := lowHalf(x), highHalf(x)
		low, high := hornerBlock(xLow.mul(xLow), xHigh.mul(xHigh), coefficients)
		store(dst[i:], low.mul(xLow), high.mul(xHigh))
	}
}

func hornerBlock(xLow, xHigh quad, coefficients []float64) (low, high quad) {
	last := len(coefficients) - 1
	low, high = spread(coefficients[last]), spread(coefficients[last])
	for i := last - 1; i >= 0; i-- {
		c := spread(coefficients[i])
		low, high = low.mulAdd(xLow, c), high.mulAdd(xHigh, c)
	}
	return low, high
}
