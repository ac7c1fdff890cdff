// Package lemmas proves Lemma 15 of Yang, Zhou and Zhou, and sharpens it: it finds the least
// distance from one LeakyReLU to the networks of width 1 that are made of another.
//
// [Lemma15] takes any two slopes, any interval and any depth. Once the order of the knees and an
// overall slope s are fixed, the best fit is a linear programme with a closed-form answer, the
// greatest of at most three rational functions of s. The search minimises that over s. The
// minimum is rational or a quadratic surd at depth 1, and often is at greater depths; otherwise
// it is enclosed.
//
// Nothing here is trusted. The search yields a [fit.Claim] and a [fit.Proof], and a [Result] is
// returned only after [fit.Check] has accepted them. [Result.Cases] spells the proof out for a
// reader, and [Result.Audit] compares it with the printed one.
package lemmas
