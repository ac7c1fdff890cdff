// Package taylor encloses a graph on boxes, by Taylor models.
//
// A model of f on a box is a polynomial P in coordinates t ∈ [-1,1]ⁿ and a remainder r with
// |f - P(t)| ≤ r at every point of the box where f is defined. Subtracting the models of a
// network and its target cancels whatever they share, so that a tiny error can be bounded
// on boxes over which both vary a great deal.
//
// The mathematics is written once, over an [Arithmetic] that works on many boxes at a time.
// This package supplies [Big]; a caller may bring a faster one. Coefficients are rounded to
// nearest, and each rounding is charged to a remainder by the standard bound: a sum of k
// products errs by at most γ(k) = ku/(1-ku) times the sum of their magnitudes. Underflow
// is charged by the directed operations, which overshoot by far more than it can lose.
//
// [Compile] rounds a problem's constants, an [Encloser] makes [Models] on [Cells], and
// [Encloser.Bound] turns them into numbers. Fields called hints only steer a search: no
// bound rests on them.
package taylor
