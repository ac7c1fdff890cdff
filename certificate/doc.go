// Package certificate has the formats of proofs, their checker, and the rule that gives every verdict.
//
// [Check] proves any [File] again. [Question.Verdict] turns true bounds into a verdict.
//
// A [File] holds a claim and a proof of some kind. The claim stands alone: a [Sup] carries the
// network, the target, the domain, two bounds and a witness. [Sup.Check] proves it again in big
// floats and rationals, and takes the proof only as advice on where to look. It shares no code
// with the search of package supnorm, nor with the float64 kernels.
//
// The usual proof is a [Tree]. Each of its nodes halves a cell, so a well-formed tree covers its
// box by construction, and all that is left to confirm is a bound on each leaf. A leaf may still
// be open, which is how one format also serves interrupted runs and the shards of a cluster.
//
// A claim may compare two networks, and may cover float32. A [Finding] is its numbers, from which
// the verdict follows. A [TurnClaim] is of another kind: it rules out every monotone function.
//
// The file docs/proofs/format.md specifies the format.
package certificate
