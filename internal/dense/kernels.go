package dense

import "math"

const (
	// Tile is the number of rows that are processed together.
	Tile = 4
	// Block is the number of lanes that are processed together.
	Block = 8
	// Run is the number of lanes whose exponentials are taken together.
	Run = 32
)

// RoundUp returns the least multiple of unit that is at least n.
func RoundUp(n, unit int) int { return (n + unit - 1) / unit * unit }

// Kernels holds the routines of one instruction set. Its methods check every length.
type Kernels struct {
	dots4x4, dots4x1 func(dst, a, b []float64, dstStride, stride, length int)
	exponential      func(value, slope, z []float64, gain, scale, rate float64)
}

var portable = Kernels{dots4x4Portable, dots4x1Portable, exponentialPortable}

// Dots adds to dst[j*dstStride+i] the inner product of row i of a and row j of b. Rows start
// a stride apart. aRows is a multiple of Tile, and length a multiple of Block.
func (k *Kernels) Dots(dst []float64, dstStride int, a []float64, aRows int, b []float64, bRows, stride, length int) {
	if length == 0 {
		return
	}
	if aRows%Tile != 0 || length%Block != 0 {
		panic("dense: ragged tile")
	}
	_, _, _ = dst[(bRows-1)*dstStride+aRows-1], a[(aRows-1)*stride+length-1], b[(bRows-1)*stride+length-1]
	for j := 0; j < bRows; {
		kernel, rows := k.dots4x4, Tile
		if bRows-j < Tile {
			kernel, rows = k.dots4x1, 1
		}
		for i := 0; i < aRows; i += Tile {
			kernel(dst[j*dstStride+i:], a[i*stride:], b[j*stride:], dstStride, stride, length)
		}
		j += rows
	}
}

// Exponential sets value to gain*z where z ≥ 0 and scale*expm1(rate*z) elsewhere, to within
// 1e-12 of scale, and slope to its derivative. The length is a positive multiple of Run,
// and value may be z.
func (k *Kernels) Exponential(value, slope, z []float64, gain, scale, rate float64) {
	if len(z) == 0 || len(z)%Run != 0 || len(value) != len(z) || len(slope) != len(z) {
		panic("dense: ragged vector")
	}
	k.exponential(value, slope, z, gain, scale, rate)
}

func dots4x1Portable(dst, a, b []float64, _, stride, length int) {
	b = b[:length]
	a0, a1, a2, a3 := a[:length], a[stride:][:length], a[2*stride:][:length], a[3*stride:][:length]
	var s0, s1, s2, s3 float64
	for n, y := range b {
		s0, s1, s2, s3 = s0+a0[n]*y, s1+a1[n]*y, s2+a2[n]*y, s3+a3[n]*y
	}
	dst[0], dst[1], dst[2], dst[3] = dst[0]+s0, dst[1]+s1, dst[2]+s2, dst[3]+s3
}

func dots4x4Portable(dst, a, b []float64, dstStride, stride, length int) {
	for j := range Tile {
		dots4x1Portable(dst[j*dstStride:], a, b[j*stride:], dstStride, stride, length)
	}
}

func exponentialPortable(value, slope, z []float64, gain, scale, rate float64) {
	for n, x := range z {
		if x < 0 {
			e := scale * math.Exp(rate*x)
			value[n], slope[n] = e-scale, rate*e
		} else {
			value[n], slope[n] = gain*x, gain
		}
	}
}
