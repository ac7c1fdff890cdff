package vector

// tile is the most blocks that a kernel keeps in registers side by side.
const tile = 4

// MatMul multiplies the rows×cols matrix w into each of the consecutive cols×lanes matrices
// in src, giving as many rows×lanes matrices in dst.
func (v *Arithmetic) MatMul(dst, w, src []float64, rows, cols, lanes int) {
	insist(whole(lanes) && rows > 0 && cols > 0 && holds(w, rows, cols) && holds(src, cols, lanes))
	srcSize, dstSize := cols*lanes, rows*lanes
	matrices := len(src) / srcSize
	insist(len(w) == rows*cols && len(src) == matrices*srcSize && holds(dst, rows, lanes) &&
		holds(dst, matrices, dstSize) && len(dst) == matrices*dstSize)

	// The kernel forms tiles along its inner direction. Lanes that fill no tile in their own
	// matrix share one with the same lanes of the next matrices.
	tiled := lanes
	if matrices > 1 {
		tiled -= lanes % (tile * block)
	}
	if tiled > 0 {
		v.matMul(dst, w, src, rows, cols, lanes, tiled/block, block, block, matrices, dstSize, srcSize)
	}
	if tiled < lanes {
		v.matMul(dst[tiled:], w, src[tiled:], rows, cols, lanes, matrices, dstSize, srcSize, (lanes-tiled)/block, block, block)
	}
}

// matMulPortable multiplies w into an outer×inner grid of strips. A strip is one block wide,
// and its rows are the given number of lanes apart. Each direction of the grid has its own
// steps in dst and in src.
func matMulPortable(dst, w, src []float64, rows, cols, lanes, inner, innerDst, innerSrc, outer, outerDst, outerSrc int) {
	for o := range outer {
		for i := range inner {
			dst, src := dst[o*outerDst+i*innerDst:], src[o*outerSrc+i*innerSrc:]
			for row := range rows {
				var low, high quad
				for col, weight := range w[row*cols:][:cols] {
					x, y := (*[block]float64)(src[col*lanes:]), spread(weight)
					low, high = lowHalf(x).mulAdd(y, low), highHalf(x).mulAdd(y, high)
				}
				store(dst[row*lanes:], low, high)
			}
		}
	}
}
