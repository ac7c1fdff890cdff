// Package dataset chooses the points on which a network is trained and validated, and
// evaluates the target there in float64.
//
// On the disk they are the DISK sets of Yang, Zhou and Zhou. Any other bounded domain gets a
// low-discrepancy sequence that also visits its boundary. No choice is random, so the losses of
// two networks on one problem can be compared.
package dataset
