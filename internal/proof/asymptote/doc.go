// Package asymptote bounds |network - target| on a half-line, where subdivision cannot reach.
//
// Far out, each neuron of a one-input network is slope*x plus a value that settles. The slope
// and the limit stay exact rationals while the weights are, so slopes that should cancel do,
// and an error that only approaches 1/2 from below is proved to be at most 1/2.
//
// A target may multiply growth by decay, as x*exp(-x) does, so it is expanded in the scale
// exp(qx) x^p log(x)^l. Each coefficient is an interval that holds on the whole half-line.
// Nothing is dropped: a series ends in its Lagrange remainder.
//
// [Beyond] is true for every start and tightens as the start moves out, so call it with
// growing starts until the bound is small enough, and treat the rest as a bounded problem.
// The bound stays infinite when growth cancels only through irrational coefficients, as in
// pi*x against pi*x. It stays above the truth when oscillations cancel, as in sin(x)*cos(x).
package asymptote
