// Package direct bounds the excess of a problem at a point or on a cell, without a Taylor model.
//
// A model charges every rounding to its remainder, so it never shows a tie such as sin(x) ≤ 1, and
// it cannot tell < from ≤. Plain intervals keep the exact ranges of functions, and rationals round
// nothing, and the rules of signs see that sin(x) ≤ x from 0 on. All are slow, so a search and its
// checker turn to them only where a model has failed.
// The results depend on nothing but the arguments, so the checker gets what the search got.
package direct
