// Package vector is the rigorous float64 tier: a [taylor.Arithmetic] on vector kernels.
//
// Each kernel has a portable form, and on amd64 an AVX2 and an AVX-512 form that the program
// in gen writes. The methods of [Arithmetic] check every length, so kernels check none.
//
// Everything is rounded to nearest. The proofs write u for 2^-53, the relative error of one
// rounding, and η for 2^-1075, the absolute error of a product or quotient that underflows.
// They count a*b+c as two roundings, and so hold whether or not it is fused. The levels may
// therefore differ in the last bits, but all of them are right.
package vector

//go:generate go run ./gen -out kernels_amd64.s -stubs kernels_amd64.go -pkg vector
