// Package crossing checks proofs that a map crosses itself, and that every map near it does too.
//
// A [Claim] names a continuous map T, two disjoint boxes of its domain and a margin. It says that
// every continuous f whose outputs all stay less than the margin from T's has f(s) = f(t) for some
// s in the first box and t in the second. So T itself is not injective, and no injective map is
// closer to it than the margin.
//
// Each method for such a claim rests on one fact: f(s)-f(t) differs from T(s)-T(t) by less than twice the margin in
// every output. If T(s)-T(t) surrounds the origin by that much on the boundary of the product of
// the boxes, then f(s)-f(t) surrounds it too, and has a zero inside.
//
// A map from the plane to the plane has a claim with a width in place of the boxes: no f that close
// is the first two coordinates of an injective map into R² or R³. See [Loop] and [Chords].
//
// [Check] trusts nothing in a [Proof], and computes in rationals and outward-rounded big floats.
// [Miranda] is the Poincaré-Miranda theorem by itself, for any map from a box to its own space.
package crossing
