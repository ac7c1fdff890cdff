package vector

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/vector/ieee"
	"github.com/minwidth/minwidth/taylor"
)

// Arithmetic is the [taylor.Arithmetic] of float64. One value serves one goroutine.
// Its methods panic on lengths that the interface rules out.
type Arithmetic struct {
	kernels
	scratch *[3][chunk]float64
	packed  []float64
	// copying plans the product of each row with one other.
	copying taylor.Plan
}

var _ taylor.Arithmetic[float64] = (*Arithmetic)(nil)

// New returns the arithmetic of a level, which must be among those [Available].
func New(level Level) *Arithmetic {
	if level < Portable || level > Best() {
		panic("vector: this processor does not run the level")
	}
	return &Arithmetic{kernels: level.kernels(), scratch: new([3][chunk]float64)}
}

// Precision is the number of significant bits.
func (*Arithmetic) Precision() uint { return ieee.FractionBits + 1 }

// Floor is the binary exponent of the least overshoot of a directed result. The product of
// two such overshoots is still a normal number, which keeps slow subnormals rare.
func (*Arithmetic) Floor() int { return ieee.Floor }

// Block is the number of lanes that are processed together.
func (*Arithmetic) Block() int { return block }

// Constant sets mid and rad so that |c - mid| ≤ rad.
func (*Arithmetic) Constant(mid, rad *float64, c expr.Const) { *mid, *rad = c.Float64() }

// SetBig rounds x to nearest.
func (*Arithmetic) SetBig(dst *float64, x *big.Float) { *dst, _ = x.Float64() }

// Big returns x exactly, or nil if it is lost.
func (*Arithmetic) Big(x *float64) *big.Float {
	if lost(*x) {
		return nil
	}
	return big.NewFloat(*x)
}

// Set copies one lane.
func (*Arithmetic) Set(dst, x *float64) { *dst = *x }

func lost(x float64) bool { return !(math.Abs(x) <= math.MaxFloat64) }

// insist keeps the kernels within their slices.
func insist(lengthsAgree bool) {
	if !lengthsAgree {
		panic("vector: the lengths of the operands do not agree")
	}
}

// whole reports whether n is a positive number of blocks.
func whole(n int) bool { return n > 0 && n%block == 0 }

// fits reports whether a is a lane-wise operand for dst.
func fits(dst, a []float64) bool { return len(a) == len(dst) || len(a) == block }

func check1(dst, a []float64)    { insist(whole(len(dst)) && fits(dst, a)) }
func check2(dst, a, b []float64) { insist(whole(len(dst)) && fits(dst, a) && fits(dst, b)) }

// holds reports whether a has room for a rows×cols matrix, however large the product.
func holds(a []float64, rows, cols int) bool {
	overflow, size := bits.Mul(uint(rows), uint(cols))
	return overflow == 0 && size <= uint(len(a))
}
