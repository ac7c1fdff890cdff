// Package counterexample finds self-crossings that no injective map can imitate.
//
// A network with m inputs, n ≥ m outputs, hidden layers of at most n neurons and an injective
// activation is a uniform limit of injective maps: pad its layers to width n, and nudge its matrices
// to full rank. So it cannot get closer to a target than injective maps can, however deep it is.
// When m < n ≤ 2m a target can cross itself in a way that every nearby map repeats, and the distance
// that a map must keep to escape the crossing is the margin.
//
// A map from the plane to the plane has margins too: against injective maps, for width 2, and against
// the first two coordinates of injective maps into R³, for width 3. [MarginFor] takes the width.
//
// [Paper] checks the example g of Yang, Zhou and Zhou (Lemma 11 and Theorem 12) in rationals.
// [Margin] finds a crossing of any target and grows two boxes round it. [Collision] encloses two
// inputs that a network sends to one point.
//
// The searches sample in float64 and prove nothing. Whatever they return has been accepted by
// [crossing.Check], and comes with the claim and proof that it accepted.
package counterexample
