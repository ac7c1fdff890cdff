package vector

import (
	"slices"

	"github.com/minwidth/minwidth/taylor"
)

// Rows that are a multiple of aliasingLanes apart compete for a few sets of the cache. If they
// are read often, it pays to copy them side by side, one tile at a time.
const aliasingLanes = 256

// Convolve splits its slices into rows of the given number of lanes, and sets row k of dst
// to the sum of a[i]*b[j] over the pairs (i, j) that the plan lists for k.
func (v *Arithmetic) Convolve(dst, a, b []float64, lanes int, plan *taylor.Plan) {
	rowsA, rowsB := plan.OperandRows()
	pairs, ends := plan.Pairs(), plan.Ends()
	insist(whole(lanes) && holds(dst, len(ends), lanes) && holds(a, rowsA, lanes) && holds(b, rowsB, lanes))
	if len(ends) == 0 {
		return
	}
	rows := rowsA + rowsB
	if lanes%aliasingLanes != 0 || len(pairs) < 2*rows {
		v.convolve(dst, a, b, pairs, ends, lanes, lanes, lanes)
		return
	}

	const width = tile * block
	v.packed = slices.Grow(v.packed[:0], rows*width)
	packedA, packedB := v.packed[:rowsA*width], v.packed[rowsA*width:rows*width]
	for lane := 0; lane < lanes; lane += width {
		v.pack(packedA, a[lane:], lanes)
		v.pack(packedB, b[lane:], lanes)
		v.convolve(dst[lane:], packedA, packedB, pairs, ends, width, lanes, width)
	}
}

var tileOfOnes = slices.Repeat([]float64{1}, tile*block)

// pack fills dst with the first tile of each row of src. Multiplying by one is exact, and takes one call
// of a kernel for all rows.
func (v *Arithmetic) pack(dst, src []float64, lanes int) {
	const width = tile * block
	rows := len(dst) / width
	for len(v.copying.Ends()) < rows {
		v.copying.AddRow(taylor.Pair{A: int32(len(v.copying.Ends()))})
	}
	v.convolve(dst, src, tileOfOnes, v.copying.Pairs()[:rows], v.copying.Ends()[:rows], width, width, lanes)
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
