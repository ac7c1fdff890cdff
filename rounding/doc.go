// Package rounding extends a bound in real arithmetic to a network as float32 runs it.
//
// [Allow] bounds the distance between the two: inputs and constants rounded to float32, sums
// in any order, with or without fused multiplication and subnormals, and a stated error for
// each activation. [Decide] adds such an allowance to a search in real arithmetic, and
// [Promise] certifies a rounded copy of a network that is certified already.
package rounding
