// Package estimate evaluates programs, activations and networks in plain float64, with no bound
// on the error. It steers searches and fits; no proof may rest on it.
package estimate

import "math/big"

// Map approximates a function of several variables, and serves one goroutine. Where the function
// is undefined it gives NaN or an infinity.
type Map func(x []float64) []float64

// Rat returns the float64 nearest to r.
func Rat(r *big.Rat) float64 {
	x, _ := r.Float64()
	return x
}
