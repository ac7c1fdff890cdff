// Package rocq writes the claim of a certificate as a theorem for the Rocq (Coq) proof assistant.
//
// The file opens with plain definitions over the reals and a proposition named claim, and ends with
// the theorem certified, which proves it. Nothing here need be trusted: a reader reads the
// definitions, and coqc judges the rest. See docs/rocq.md.
package rocq
