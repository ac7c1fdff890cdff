// Package soak is the differential test of supnorm.Certify. It has no code but its tests.
//
// Each seed gives one problem. Its answer must agree with plain interval arithmetic at sampled
// points and at the witness, with the exact answer if there is one, and on a sample with the Arb
// baseline; and its certificate must check. The file docs/testing.md says how to run it.
package soak
