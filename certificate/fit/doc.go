// Package fit checks proofs of how close a LeakyReLU network of width 1 can get to another
// LeakyReLU. Package lemmas finds them, and docs/proofs/lemma15.md specifies them.
//
// [Check] trusts nothing in a proof and rounds nothing. Its numbers are rationals, or quadratic
// surds that share one square root.
//
// The upper bound is a network, whose distance [Problem.Distance] computes corner by corner.
// For the lower bound, [Problem.Cells] sorts all networks into families with one parameter, the
// overall slope s. In each, every [Rule] bounds the distance by a rational function of s,
// wherever the knees are. The proof only says where to change from one rule to the next.
package fit
