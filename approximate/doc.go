// Package approximate builds a deep narrow network for a given function, and certifies its error.
//
// [Build] turns the existence theorems of Hwang, and of Yang, Zhou and Zhou, into networks. With
// m inputs and n outputs it takes one of these routes:
//
//	width m+n or more, and one more for an activation without a hinge
//	  one input          a polyline, one layer to a knot; or a sum of terms
//	  ReLU at m+n        a running maximum of planes, less a sum of squares
//	  otherwise          a sum of ridge functions, added to the outputs
//	less
//	  width 1            a monotone polyline
//	  a curve            a polygon, drawn by turning its tail at each corner
//	  many outputs       sums of ridge functions that overwrite the inputs
//	  a triangular map   affine couplings, or Hwang's Lemma 10 slice by slice
//	  an injective map   small steps along an isotopy
//
// The narrow routes need a kink that can be undone, as LeakyReLU has, and an ELU or SELU whose two
// slopes at 0 differ. ReLU and its variants make up for that with one spare neuron, and any other
// activation with two. Fits of hinges and training go first while they are shallow.
//
// A route fits its target at samples in float64, and proves nothing. The verdict comes from
// package supnorm, on the very network that is returned; a point at which that refutes a network
// joins the samples of the next. A refutation of the request itself comes from package
// counterexample, and holds at every depth.
package approximate
