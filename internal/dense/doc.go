// Package dense holds the float64 kernels on which training spends its time: inner products
// of rows, Cholesky's factorisation, and the exponential activations with their slopes.
//
// Nothing here has a proved error, so no bound may rest on it. Each kernel has a portable form,
// and on amd64 an AVX2 and an AVX-512 form that the program in gen writes.
package dense

//go:generate go run ./gen -out kernels_amd64.s -stubs kernels_amd64.go -pkg dense
