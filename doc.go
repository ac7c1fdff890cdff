// Package minwidth proves things about neural networks with few inputs. It has no code of its own:
// the program is cmd/verify, and each of its commands is a call of one package.
//
// To state a problem:
//
//   - [github.com/minwidth/minwidth/network] and [github.com/minwidth/minwidth/network/onnx] read and write networks.
//   - [github.com/minwidth/minwidth/expr] reads targets and domains, and
//     [github.com/minwidth/minwidth/activation] names activations.
//   - [github.com/minwidth/minwidth/graph] is the one form into which networks and targets are read.
//
// To answer it:
//
//   - [github.com/minwidth/minwidth/supnorm] encloses the greatest error of a network. Start there.
//   - [github.com/minwidth/minwidth/claims] decides claims and encloses ranges, which
//     [github.com/minwidth/minwidth/claims/spec] reads.
//   - [github.com/minwidth/minwidth/claims/budget] proves an error for each output, or a relative one.
//   - [github.com/minwidth/minwidth/certificate] checks a proof from any command, and has the rule for verdicts.
//   - [github.com/minwidth/minwidth/rocq] writes a checked claim as a theorem for a proof assistant.
//
// To get a network with a certified error:
//
//   - [github.com/minwidth/minwidth/approximate] builds one of minimum width for a target.
//   - [github.com/minwidth/minwidth/train] trains one of a given shape, or finds the smallest.
//   - [github.com/minwidth/minwidth/convert] changes the activation of one that you have.
//   - [github.com/minwidth/minwidth/construct] makes the papers' networks of width 1.
//   - [github.com/minwidth/minwidth/c99] writes one as C code.
//
// To show that there is none:
//
//   - [github.com/minwidth/minwidth/lemmas] finds the least distance at width 1 (Lemma 15).
//   - [github.com/minwidth/minwidth/counterexample] finds a margin that narrow networks cannot close (Lemma 11).
//   - [github.com/minwidth/minwidth/width] looks up the known bounds on the minimum width.
//   - [github.com/minwidth/minwidth/paper] checks every claim of the papers.
//
// The arithmetic serves other uses too: [github.com/minwidth/minwidth/interval] has big-float intervals,
// [github.com/minwidth/minwidth/piecewise] exact piecewise-linear functions,
// [github.com/minwidth/minwidth/taylor] Taylor models, and [github.com/minwidth/minwidth/number] exact text.
//
// Only exact or outward-rounded arithmetic yields a bound. Work that a context ends still returns
// true bounds, with the verdict undecided and the reason.
package minwidth
