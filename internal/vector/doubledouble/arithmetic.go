package doubledouble

import (
	"math"
	"math/big"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/vector"
	"github.com/minwidth/minwidth/internal/vector/ieee"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/taylor"
)

const (
	// Precision is the number of bits that the arithmetic claims.
	Precision = 100
	unit      = 1.0 / (1 << Precision)
	// bigPrecision is that of the big floats which supply constants and the rarer functions.
	bigPrecision = 128
)

// Arithmetic is the [taylor.Arithmetic] of [Number]. One value serves one goroutine.
// Its methods panic on lengths that the interface rules out.
type Arithmetic struct {
	kernels
	scratch [4][chunk]Number
	weight  [block]Number

	big *taylor.Big
	// BigEnclosures counts the lanes that [Arithmetic.Enclose] has left to big floats, which are far slower.
	BigEnclosures int
}

var _ taylor.Arithmetic[Number] = (*Arithmetic)(nil)

// New returns the arithmetic of a level, which must be among those that are [vector.Available].
func New(level vector.Level) *Arithmetic {
	if level < vector.Portable || level > vector.Best() {
		panic("doubledouble: this processor does not run the level")
	}
	return &Arithmetic{kernels: kernelsOf(level), big: taylor.NewBig(bigPrecision)}
}

// Precision implements [taylor.Arithmetic].
func (*Arithmetic) Precision() uint { return Precision }

// Floor implements [taylor.Arithmetic].
func (*Arithmetic) Floor() int { return ieee.DoubleFloor }

// Block implements [taylor.Arithmetic].
func (*Arithmetic) Block() int { return block }

// Constant implements [taylor.Arithmetic].
func (d *Arithmetic) Constant(mid, rad *Number, c expr.Const) {
	var center, radius big.Float
	d.big.Constant(&center, &radius, c)
	*mid, *rad = ballAround(&center, &radius)
}

// ballAround returns a ball that holds the given one. It is a point if that is a point which a Number can hold.
func ballAround(center, radius *big.Float) (mid, rad Number) {
	mid = nearest(center)
	if isLost(mid) {
		return mid, Number{Hi: math.Inf(1)}
	}
	distance := interval.SubRounded(new(big.Float).SetPrec(64).SetMode(big.AwayFromZero), center, exactly(mid))
	total, accuracy := interval.AddRounded(distance, distance.Abs(distance), radius).Float64()
	if accuracy == big.Below {
		total = math.Nextafter(total, math.Inf(1))
	}
	return mid, Number{Hi: total}
}

// nearest errs by at most ε²|x| + η, as the difference is exact.
func nearest(x *big.Float) Number {
	high, accuracy := x.Float64()
	if accuracy == big.Exact || math.IsInf(high, 0) {
		return Number{Hi: high}
	}
	low, _ := new(big.Float).SetPrec(x.Prec()).Sub(x, big.NewFloat(high)).Float64()
	return fastTwoSum(high, low)
}

func exactly(x Number) *big.Float {
	_, first := math.Frexp(x.Hi)
	_, second := math.Frexp(x.Lo)
	bits := Precision
	if x.Lo != 0 {
		bits = max(bits, first-second+ieee.FractionBits+1)
	}
	return new(big.Float).SetPrec(uint(bits)).Add(big.NewFloat(x.Hi), big.NewFloat(x.Lo))
}

// SetBig implements [taylor.Arithmetic].
func (*Arithmetic) SetBig(dst *Number, x *big.Float) { *dst = nearest(x) }

// Big implements [taylor.Arithmetic].
func (*Arithmetic) Big(x *Number) *big.Float {
	if isLost(*x) {
		return nil
	}
	return exactly(*x)
}

// Set implements [taylor.Arithmetic].
func (*Arithmetic) Set(dst, x *Number) { *dst = *x }

// check keeps the kernels within their slices.
func check(dst []Number, operands ...[]Number) {
	lengthsAgree := len(dst) > 0 && len(dst)%block == 0
	for _, a := range operands {
		lengthsAgree = lengthsAgree && (len(a) == len(dst) || len(a) == block)
	}
	if !lengthsAgree {
		panic("doubledouble: the lengths of the operands do not agree")
	}
}
