// Package twin proves how far a network is from a near copy: another network, or the same
// one as float32 runs it.
//
// The proofs go layer by layer and follow the difference itself, so they stay small on cells
// over which both networks vary a great deal, and work with hundreds of inputs. They involve
// no search. [Distance] and [Float32] state a question in any [taylor.Arithmetic], and
// [Prover.Prove] answers it on a [Subdivision] that is plain data. Package supnorm looks
// for good subdivisions.
package twin
