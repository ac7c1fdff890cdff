// Package compare encloses the distance between two networks: a pruned, quantised or
// converted copy against its original.
//
// [Certify] draws on three sources. Package twin bounds the difference layer by layer, which
// works with any number of inputs. Gradient ascent finds a point where the two are far apart.
// With few inputs, package supnorm then closes the gap on the network that computes their
// difference.
package compare
