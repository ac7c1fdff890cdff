// Package ieee holds the float64 constants that the portable kernels share with the
// generator of the assembly ones.
package ieee

// The rounding model, and the inflations that make a result directed.
const (
	// U bounds the relative error of one rounding.
	U = 0x1p-53
	// Floor is the binary exponent of the least overshoot of a directed result.
	Floor = -500
	// Pad exceeds 2^Floor by enough to survive a few roundings and underflows.
	Pad = 0x1p-500 * (1 + 0x1p-40)
	// Margin, times the magnitude of a sum, covers two roundings.
	Margin = 3 * U
	// Growth covers four roundings of a number that is not negative.
	Growth = 1 + 6*U
)

// The same for double-doubles, whose floor is higher because their rounding errors are smaller.
const (
	DoubleFloor  = -470
	DoublePad    = 0x1p-470 * (1 + 0x1p-40)
	DoubleMargin = 32 * U * U
)

// The layout of a float64.
const (
	FractionBits = 52
	FractionMask = 1<<FractionBits - 1
	SignBit      = 1 << 63
	Bias         = 1023
	MinNormal    = 0x1p-1022
	OneBits      = Bias << FractionBits
	// RootHalfBits is the float64 nearest to √½.
	RootHalfBits = 0x3FE6A09E667F3BCD
	// Shifter has an ulp of 1. Adding it to a number below 2^51 in magnitude rounds that to
	// an integer, and leaves the integer in the low bits, in two's complement.
	Shifter = 0x1.8p52
)
