// Package graph is the one form of a function: operations on vectors, with exact constants.
//
// Networks, targets and constraints all become a [Graph], and every question about them becomes a
// [Problem]: the sup of some outputs over a region. A [Builder] composes graphs. [Walk] carries any
// [Algebra] through one, entry by entry, and [Graph.At] and [Graph.Enclose] evaluate one rigorously.
//
// A graph stands for a function on the reals. It is defined at a point if every entry that its
// outputs need is. A weight of zero needs nothing, and neither does the branch that a [Choice]
// does not take.
//
// [Builder.Derivative] adds partial derivatives to the second order, and [Builder.Lookup] the
// interpolation of an [expr.Table].
package graph
