package taylor

import (
	"math/big"

	"github.com/minwidth/minwidth/expr"
)

// Function names an elementary function that an [Arithmetic] can enclose.
type Function int

// The elementary functions.
const (
	Exp Function = iota
	Expm1
	Log
	Log1p
	Sqrt
	Sin
	Cos
	Atan
	Tanh
	Erf
)

// Arithmetic is floating-point arithmetic on vectors, whose elements are called lanes.
// One value serves one goroutine.
//
// Every length is a positive multiple of Block. In a lane-wise method an operand has
// either the length of dst or length Block, in which case it repeats; dst may be the very
// same slice as an operand.
//
// A lane that is infinite or NaN is called lost. Overflow, division by zero and a point
// outside a function's domain lose a lane, and a lost operand loses the result, with
// these exceptions: Max and Min may drop an infinity that is on the losing side, a finite
// number over an infinity may be zero, and Select passes on only the operand it picks.
//
// With u = 2^-Precision, one rounded operation errs by at most u times the exact result,
// and by at most u times the rounded one. If it can also underflow, with an absolute error
// η, then every directed method overshoots by at least 2^Floor, where 2^Floor ≤ u² and
// 2^(2·Floor) ≥ 2^20 η/u: some charges for underflow are a product of two overshoots and u.
// Rounding "to nearest" means no more than that, and need not be monotone. But a product or quotient by a
// power of two is exact, underflow apart, and so is a sum with 0, or of multiples of u that stay within [-1,1].
type Arithmetic[T any] interface {
	// Precision is the number of significant bits.
	Precision() uint
	// Floor is the binary exponent below which magnitudes are not worth telling apart.
	Floor() int
	// Block is the number of lanes that are processed together.
	Block() int

	// Constant sets mid and rad so that |c - mid| ≤ rad.
	Constant(mid, rad *T, c expr.Const)
	// SetBig rounds x to nearest.
	SetBig(dst *T, x *big.Float)
	// Big returns x exactly, or nil if it is lost.
	Big(x *T) *big.Float
	// Set copies one lane.
	Set(dst, x *T)

	// Exact, lane by lane.
	Copy(dst, a []T)
	Neg(dst, a []T)
	Abs(dst, a []T)
	Max(dst, a, b []T)
	Min(dst, a, b []T)
	// Select picks then where a ≤ b, and otherwise elsewhere, NaN included.
	Select(dst, a, b, then, otherwise []T)
	// AllLessEqual reports whether a ≤ b in every lane. Either operand may repeat.
	AllLessEqual(a, b []T) bool
	// Exceeding appends the lanes in which a ≤ b fails, NaN included. The operand b may repeat.
	Exceeding(lanes []int32, a, b []T) []int32
	// Gather sets entry k of each row r of dst to src[r*stride + columns[k]]. No length need be a
	// multiple of Block, and dst overlaps no operand.
	Gather(dst, src []T, columns []int32, stride int)

	// Rounded to nearest, lane by lane. MulAdd is a*b+c, rounded once or twice.
	Add(dst, a, b []T)
	Sub(dst, a, b []T)
	Mul(dst, a, b []T)
	Div(dst, a, b []T)
	MulAdd(dst, a, b, c []T)
	// Sqrt rounds to nearest, or up.
	Sqrt(dst, a []T)

	// Directed, lane by lane: at least (Up) or at most (Down) the exact result, and within
	// a few units in the last place, plus 2^Floor, of it. A lost result is NaN or the
	// infinity on the safe side.
	AddUp(dst, a, b []T)
	SubUp(dst, a, b []T)
	SubDown(dst, a, b []T)
	// AbsMulUp bounds |a||b|, AbsDivUp |a|/|b|, and AbsMulAddUp |a||b|+|c|. They are for errors,
	// and like AbsSumUp may count their last place as float64 does.
	AbsMulUp(dst, a, b []T)
	AbsDivUp(dst, a, b []T)
	AbsMulAddUp(dst, a, b, c []T)

	// Enclose sets mid and rad so that |f(x) - mid| ≤ rad. The three slices are distinct
	// and have one length.
	Enclose(f Function, mid, rad, x []T)

	// In the remaining methods dst overlaps no operand.

	// AbsSumUp is directed. It splits rows into one or more rows of len(dst) lanes and
	// bounds the sum of their absolute values.
	AbsSumUp(dst, rows []T)
	// MatMul multiplies the rows×cols matrix w into each of the consecutive cols×lanes
	// matrices in src, giving as many rows×lanes matrices in dst. All are row-major, and
	// len(w) need not be a multiple of Block. Each sum is rounded, in any order.
	MatMul(dst, w, src []T, rows, cols, lanes int)
	// Convolve splits its slices into rows of the given number of lanes, and sets row k of
	// dst to the sum of a[i]*b[j] over the pairs (i, j) that the plan lists for k. Each
	// sum is rounded, in any order.
	Convolve(dst, a, b []T, lanes int, plan *Plan)
}
