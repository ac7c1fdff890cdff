package vector

import (
	"golang.org/x/sys/cpu"

	"github.com/minwidth/minwidth/taylor"
)

// Best returns the fastest level that this processor runs.
func Best() Level {
	switch {
	case !cpu.X86.HasAVX || !cpu.X86.HasAVX2 || !cpu.X86.HasFMA:
		return Portable
	case !cpu.X86.HasAVX512F || !cpu.X86.HasAVX512DQ:
		return AVX2
	}
	return AVX512
}

func (l Level) kernels() kernels {
	return *[...]*kernels{Portable: &portable, AVX2: &avx2, AVX512: &avx512}[l]
}

var avx2 = kernels{
	copy: copyAVX2, neg: negAVX2, abs: absAVX2, sqrt: sqrtAVX2, pow2: pow2AVX2,
	max: maxAVX2, min: minAVX2, add: addAVX2, sub: subAVX2, mul: mulAVX2, div: divAVX2,
	copySign: copySignAVX2, negateOdd: negateOddAVX2, clamp: clampAVX2, pick: pickAVX2,
	addUp: addUpAVX2, subUp: subUpAVX2, subDown: subDownAVX2, absMulUp: absMulUpAVX2, absDivUp: absDivUpAVX2,
	mulAdd: mulAddAVX2, absMulAddUp: absMulAddUpAVX2, absSumUp: absSumUpAVX2, allLessEqual: allLessEqualAVX2,
	split: splitAVX2, reduce: reduceAVX2, horner: hornerAVX2, oddHorner: oddHornerAVX2,
	matMul: matMulAVX2,
	convolve: func(dst, a, b []float64, pairs []taylor.Pair, ends []int32, width, dstStride, srcStride int) {
		convolveAVX2(dst, a, b, &pairs[0].A, ends, width, dstStride, srcStride)
	},
}

var avx512 = kernels{
	copy: copyAVX512, neg: negAVX512, abs: absAVX512, sqrt: sqrtAVX512, pow2: pow2AVX512,
	max: maxAVX512, min: minAVX512, add: addAVX512, sub: subAVX512, mul: mulAVX512, div: divAVX512,
	copySign: copySignAVX512, negateOdd: negateOddAVX512, clamp: clampAVX512, pick: pickAVX512,
	addUp: addUpAVX512, subUp: subUpAVX512, subDown: subDownAVX512, absMulUp: absMulUpAVX512, absDivUp: absDivUpAVX512,
	mulAdd: mulAddAVX512, absMulAddUp: absMulAddUpAVX512, absSumUp: absSumUpAVX512, allLessEqual: allLessEqualAVX512,
	split: splitAVX512, reduce: reduceAVX512, horner: hornerAVX512, oddHorner: oddHornerAVX512,
	matMul: matMulAVX512,
	convolve: func(dst, a, b []float64, pairs []taylor.Pair, ends []int32, width, dstStride, srcStride int) {
		convolveAVX512(dst, a, b, &pairs[0].A, ends, width, dstStride, srcStride)
	},
}

// The assembly reads a pair as two int32s. This compiles only while that is its layout.
var _ = struct{ A, B int32 }(taylor.Pair{})
