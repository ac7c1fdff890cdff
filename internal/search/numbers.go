package search

import (
	"math"
	"math/big"

	"github.com/minwidth/minwidth/internal/vector"
	"github.com/minwidth/minwidth/internal/vector/doubledouble"
	"github.com/minwidth/minwidth/taylor"
)

const floatPrecision = 53

// numbers is an arithmetic with the few scalar operations that a search needs besides.
type numbers[T any] interface {
	taylor.Arithmetic[T]
	// arithmetic returns the bare arithmetic, whose calls are one step shorter.
	arithmetic() taylor.Arithmetic[T]
	// move copies n lanes, stepping through each slice by its stride.
	move(dst []T, dstStride int, src []T, srcStride, n int)
	// atMost reports whether a is a number no greater than b; a lost b counts as +Inf.
	atMost(a, b *T) bool
	// setDown and setUp round. A number that is too great becomes the greatest, or is lost.
	setDown(dst *T, x *big.Float)
	setUp(dst *T, x *big.Float)
	// halve turns a side into its upper or lower half. That is exact while the radius is
	// above 2^-Precision.
	halve(center, radius *T, upper bool)
	// log2 sets dst to about log2(x): it never falls as x rises, and is exact at powers of two.
	// It is -Inf for x ≤ 0 and +Inf for a lost x.
	log2(dst []float64, x []T)
	// nearest is the closest finite float64, or +Inf for a lost x.
	nearest(x *T) float64
	// bytes is about the memory that a lane takes.
	bytes() int
	// takeExtraWork returns the work since the last call that no count of operations foresees.
	takeExtraWork() Work
}

type floats struct{ *vector.Arithmetic }

func (f floats) arithmetic() taylor.Arithmetic[float64] { return f.Arithmetic }

func (floats) move(dst []float64, dstStride int, src []float64, srcStride, n int) {
	for i := range n {
		dst[i*dstStride] = src[i*srcStride]
	}
}

func (floats) atMost(a, b *float64) bool { return math.Abs(*a) <= math.MaxFloat64 && !(*a > *b) }

func (floats) setDown(dst *float64, x *big.Float) {
	nearest, accuracy := x.Float64()
	if accuracy == big.Above || math.IsInf(nearest, 1) {
		nearest = math.Nextafter(nearest, math.Inf(-1))
	}
	*dst = nearest
}

func (floats) setUp(dst *float64, x *big.Float) {
	nearest, accuracy := x.Float64()
	if accuracy == big.Below {
		nearest = math.Nextafter(nearest, math.Inf(1))
	}
	*dst = nearest
}

func (floats) halve(center, radius *float64, upper bool) {
	*radius /= 2
	if upper {
		*center += *radius
	} else {
		*center -= *radius
	}
}

func (floats) log2(dst, x []float64) {
	for i, value := range x {
		switch {
		case !(math.Abs(value) <= math.MaxFloat64):
			dst[i] = math.Inf(1)
		case value <= 0:
			dst[i] = math.Inf(-1)
		default:
			dst[i] = float64(int64(math.Float64bits(value))-1023<<52) / (1 << 52)
		}
	}
}

func (floats) nearest(x *float64) float64 {
	if math.Abs(*x) <= math.MaxFloat64 {
		return *x
	}
	return math.Inf(1)
}

func (floats) bytes() int          { return 8 }
func (floats) takeExtraWork() Work { return 0 }

type double = doubledouble.Number

type doubles struct{ *doubledouble.Arithmetic }

func (d doubles) arithmetic() taylor.Arithmetic[double] { return d.Arithmetic }

func (doubles) move(dst []double, dstStride int, src []double, srcStride, n int) {
	for i := range n {
		dst[i*dstStride] = src[i*srcStride]
	}
}

func (doubles) atMost(a, b *double) bool {
	return floats{}.atMost(&a.Hi, &b.Hi) && (a.Hi != b.Hi || a.Lo <= b.Lo)
}

func (d doubles) setDown(dst *double, x *big.Float) { d.setDirected(dst, x, big.ToNegativeInf) }
func (d doubles) setUp(dst *double, x *big.Float)   { d.setDirected(dst, x, big.ToPositiveInf) }

// setDirected is exact once x is rounded to the precision, unless that is out of range. Then float64 must do.
func (d doubles) setDirected(dst *double, x *big.Float, mode big.RoundingMode) {
	rounded := rounding(d.Precision(), mode).Set(x)
	d.SetBig(dst, rounded)
	if held := d.Big(dst); held != nil && held.Cmp(rounded) == 0 {
		return
	}
	if *dst = (double{}); mode == big.ToNegativeInf {
		floats{}.setDown(&dst.Hi, x)
	} else {
		floats{}.setUp(&dst.Hi, x)
	}
}

func (doubles) halve(center, radius *double, upper bool) {
	radius.Hi /= 2
	step := radius.Hi
	if !upper {
		step = -step
	}
	*center = doubledouble.Sum(*center, double{Hi: step})
}

func (doubles) log2(dst []float64, x []double) {
	for i := range x {
		dst[i] = x[i].Hi
	}
	floats{}.log2(dst, dst[:len(x)])
}

func (doubles) nearest(x *double) float64 { return floats{}.nearest(&x.Hi) }

func (doubles) bytes() int { return 16 }

func (d doubles) takeExtraWork() Work {
	const enclosureWork = 3000
	work := enclosureWork * Work(d.BigEnclosures)
	d.BigEnclosures = 0
	return work
}

type bigFloats struct{ taylor.Arithmetic[big.Float] }

func (b bigFloats) arithmetic() taylor.Arithmetic[big.Float] { return b.Arithmetic }

func (b bigFloats) move(dst []big.Float, dstStride int, src []big.Float, srcStride, n int) {
	for i := range n {
		b.Set(&dst[i*dstStride], &src[i*srcStride])
	}
}

func (bigFloats) atMost(a, b *big.Float) bool { return !a.IsInf() && (b.IsInf() || a.Cmp(b) <= 0) }

func (b bigFloats) setDown(dst, x *big.Float) { b.Set(dst, down(b.Precision()).Set(x)) }
func (b bigFloats) setUp(dst, x *big.Float)   { b.Set(dst, up(b.Precision()).Set(x)) }

func (bigFloats) halve(center, radius *big.Float, upper bool) {
	radius.SetMantExp(radius, -1)
	if upper {
		center.Add(center, radius)
	} else {
		center.Sub(center, radius)
	}
}

func (bigFloats) log2(dst []float64, x []big.Float) {
	for i := range x {
		dst[i] = log2(&x[i])
	}
}

func (bigFloats) nearest(x *big.Float) float64 {
	if x.IsInf() {
		return math.Inf(1)
	}
	nearest, _ := x.Float64()
	return max(-math.MaxFloat64, min(nearest, math.MaxFloat64))
}

func (b bigFloats) bytes() int        { return 80 + int(b.Precision())/4 }
func (bigFloats) takeExtraWork() Work { return 0 }

func log2(x *big.Float) float64 {
	switch {
	case x.IsInf():
		return math.Inf(1)
	case x.Sign() <= 0:
		return math.Inf(-1)
	}
	var mantissa big.Float
	exponent := x.MantExp(&mantissa)
	fraction, _ := mantissa.Float64()
	return float64(exponent-2) + 2*fraction
}
