// Package doubledouble is a [taylor.Arithmetic] of 100 bits, on pairs of float64. It serves the cells that
// rounding keeps open in float64, at a small fraction of the cost of big floats.
//
// Each kernel has a portable form, which says why it is right, and on amd64 an AVX2 and an AVX-512 form
// that take the very same steps. So every processor gives the same results.
//
// The proofs write ε for 2^-53, the relative error of one float64 rounding, and η for 2^-1075, the absolute
// error of a float64 product or quotient that underflows. They are to leading order in ε. No operation errs
// by more than 16ε² of its result plus 16η, while the arithmetic claims only u = 2^-100 = 64ε², which leaves
// ample room for the higher orders.
//
// A compiler may fuse a product with a later sum, which would break an exact step. Every product here is
// therefore converted to float64, which forbids that, or is fused by [math.FMA].
package doubledouble

//go:generate go run ../gen -doubledouble -out kernels_amd64.s -stubs kernels_amd64.go -pkg doubledouble
