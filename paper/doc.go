// Package paper checks every numbered claim of two papers, and compares what it finds with a record:
//
//   - Yang, Zhou and Zhou, "Minimum Width of Deep Narrow Networks for Universal Approximation"
//   - Hwang, "Minimum Width for Deep, Narrow MLP: A Diffeomorphism and the Whitney Embedding
//     Theorem Approach"
//
// [Run] returns a [Claim] for each theorem, lemma, proposition, corollary, table and figure. Its
// [Status] says how far the claim is established, its checks what was computed, and its Argument
// which steps are only written down. A theorem about all continuous functions cannot be run, so
// the most that it gets is [OnInstances].
//
// Every bound comes from exact or outward-rounded arithmetic, and a check passes only if its result
// is the recorded one. Mean squared errors are computed in float64, and bound nothing. The
// networks that the checks need are built into the program.
package paper
