// Package construct builds the width-1 networks with which Yang, Zhou and Zhou make one
// variant of ReLU out of another, and certifies their error.
//
// [Build] only builds. [Bound] also encloses the error of the very network that it returns,
// rounded parameters included, so no claim rests on the formulas in this package.
//
// With the range inside [-L, ∞), the target LeakyReLU_α is made of
//
//	leakyrelu:β        Theorem 14: Φ_2k with k = ⌈αL/eps⌉, or β's own power if α is one.
//	                   Compact lets the error swing from eps to -eps on every edge.
//	elu, selu          Theorem 16: Φ_k with the same k. Compact is one layer, ELU_α(tx)/t.
//	elu:β, selu:λ,β    Theorem 14 on the kink at 0, for β ≠ 1. Most targets then need
//	                   a range that is bounded above too.
//
// and the target ReLU is made of
//
//	elu:β, celu:β      Lemma 19: the least iterate within eps. Compact, and those whose
//	selu:λ,β           iterates do not tend to ReLU, take one layer σ(nx)/(nλ).
//	leakyrelu:β        Lemma 19, mirrored if β > 1. Compact centres the error.
//	softplus, gelu     One layer σ(nx)/n.
//	relu, clip, …      One exact layer.
//
// A family makes ReLU in one layer, by its choice of parameter. Where the target is affine on
// the range, Compact returns that map, at depth 0, and so does a request that no construction serves.
//
// [Increasing] builds Hwang's Lemma 11, which makes a smooth increasing activation out of any
// of those that make LeakyReLU.
//
// ELU_1, CELU and Softplus cannot make LeakyReLU at width 1. Like affine maps they have a convex
// 1/√|f′|, so no composition of them lowers the cross-ratio of four points, which LeakyReLU does.
package construct
