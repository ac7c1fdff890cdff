// Package approximate builds a deep narrow network for a given function, and certifies its error.
//
// [Build] turns the existence theorems of Hwang, and of Yang, Zhou and Zhou, into networks. With
// m inputs and n outputs it takes one of these routes:
//
//	width m+n or more
//	  one input          a polyline, one layer to a knot
//	  a kink             couplings: hinges of the inputs are added to the outputs
//	  ELU_1 and CELU     the same with quadratic hinges, which are their shape near 0
//	  ReLU and the like  a running maximum of planes, less a sum of squares
//	less, with a kink
//	  width 1            a monotone polyline
//	  a curve            a polygon, drawn by turning its tail at each corner
//	  a coupling flow    logarithm, sum and exponential, one coordinate at a time
//	  otherwise          a fitted flow of single-coordinate transformations
//	anything else        training
//
// LeakyReLU has a kink, and so has an ELU or SELU whose two slopes at 0 differ.
//
// A route fits its target at samples in float64, and proves nothing. The verdict comes from
// package supnorm, on the very network that is returned; a point at which that refutes a network
// joins the samples of the next. A refutation of the request itself comes from package
// counterexample, and holds at every depth.
package approximate
