// Package width bounds the least width at which networks of any depth can
// approximate every continuous map from R^m to R^n, uniformly on compact sets.
//
// [Bounds] works out the properties of an activation, applies every rule whose
// hypotheses they meet, and keeps the best of each side. The rules are the
// theorems and tables of two papers:
//
//   - Yang, Zhou and Zhou, "Minimum Width of Deep Narrow Networks for Universal Approximation"
//   - Hwang, "Minimum Width for Deep, Narrow MLP: A Diffeomorphism and the Whitney Embedding Theorem Approach"
//
// No machine checks these theorems. Each [Bound] says whether it is cited or
// derived here, and a derived one carries its written argument.
package width
