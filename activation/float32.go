package activation

import "math/big"

// Float32Error bounds how far a runtime's float32 kernel is from a function f at z, with the
// rounding of its parameters. In units of 2^-24 that is
//
//	Always + Relative·|f(z)|, plus Negative + Below·|z| where z < 0, plus Above·z where z > 0.
//
// A nil field is 0. A descriptor's figures rest on measurements of onnxruntime and PyTorch, not on a proof.
// They leave out underflow and overflow of the result, and the rounding of the ends of a clamp.
type Float32Error struct {
	Always, Relative, Negative, Below, Above *big.Rat
	// RelativeBelow is one more Relative, only where z < 0. It needs a Relative that is not nil.
	RelativeBelow *big.Rat
	// Smallest and Largest, unless nil, limit the |z| for which that holds.
	Smallest, Largest *big.Rat
}

var (
	// leastNormal is the size below which a runtime may take an argument for 0.
	leastNormal = new(big.Rat).SetFloat64(0x1p-126)
	// roomy is a size that can be multiplied by 6, or inverted, among the normal numbers.
	roomy = new(big.Rat).SetFloat64(0x1p124)
)

// Float32Error returns at least twice the largest error that was measured, or false if a has not
// been measured.
func (a Activation) Float32Error() (Float32Error, bool) {
	if of := a.own().float32; of != nil {
		return of(a.Params()), true
	}
	return Float32Error{}, false
}

// ThinFloat32Error is like [Activation.Float32Error], but returns the figures on which the first
// release's certificates rest. They hold in every measurement, though not twice over.
func (a Activation) ThinFloat32Error() (Float32Error, bool) {
	if of := a.own().thinFloat32; of != nil {
		return of(a.Params()), true
	}
	return a.Float32Error()
}

// units returns n times the product of the factors.
func units(n int64, factors ...*big.Rat) *big.Rat {
	total := ratio(n, 1)
	for _, factor := range factors {
		total.Mul(total, factor)
	}
	return total
}

func measured(e Float32Error) func(parameters) Float32Error {
	return func(parameters) Float32Error { return e }
}
