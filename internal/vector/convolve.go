package vector

import "github.com/minwidth/minwidth/taylor"

// Convolve splits its slices into rows of the given number of lanes, and sets row k of dst
// to the sum of a[i]*b[j] over the pairs (i, j) that the plan lists for k.
func (v *Arithmetic) Convolve(dst, a, b []float64, lanes int, plan *taylor.Plan) {
	rowsA, rowsB := plan.OperandRows()
	pairs, ends := plan.Pairs(), plan.Ends()
	insist(whole(lanes) && holds(dst, len(ends), lanes) && holds(a, rowsA, lanes) && holds(b, rowsB, lanes))
	if len(ends) == 0 {
		return
	}
	v.convolve(dst, a, b, pairs, ends, lanes, lanes, lanes)
}

// convolvePortable convolves the first width lanes of rows that are a stride apart.
func convolvePortable(dst, a, b []float64, pairs []taylor.Pair, ends []int32, width, dstStride, srcStride int) {
	for lane := 0; lane < width; lane += block {
		start := int32(0)
		for row, end := range ends {
			var low, high quad
			for _, pair := range pairs[start:end] {
				x := (*[block]float64)(a[int(pair.A)*srcStride+lane:])
				y := (*[block]float64)(b[int(pair.B)*srcStride+lane:])
				low, high = lowHalf(x).mulAdd(lowHalf(y), low), highHalf(x).mulAdd(highHalf(y), high)
			}
			store(dst[row*dstStride+lane:], low, high)
			start = end
		}
	}
}
