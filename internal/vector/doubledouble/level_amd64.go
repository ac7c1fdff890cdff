package doubledouble

import "github.com/minwidth/minwidth/internal/vector"

func kernelsOf(level vector.Level) kernels {
	return *[...]*kernels{vector.Portable: &portable, vector.AVX2: &avx2, vector.AVX512: &avx512}[level]
}

var avx2 = kernels{
	add: addAVX2, sub: subAVX2, mul: mulAVX2, mulAdd: mulAddAVX2,
	addUp: addUpAVX2, subUp: subUpAVX2, subDown: subDownAVX2,
	absMulUp: absMulUpAVX2, absMulAddUp: absMulAddUpAVX2,
}

var avx512 = kernels{
	add: addAVX512, sub: subAVX512, mul: mulAVX512, mulAdd: mulAddAVX512,
	addUp: addUpAVX512, subUp: subUpAVX512, subDown: subDownAVX512,
	absMulUp: absMulUpAVX512, absMulAddUp: absMulAddUpAVX512,
}
