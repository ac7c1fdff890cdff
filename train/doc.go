// Package train fits a network of given width and depth to a target, and certifies its sup error.
//
// [Fit] repeats the experiment of Yang, Zhou and Zhou on any target. It stops when the mean
// squared errors on a training and a validation set are both under a goal or, given an Eps,
// when the sup error is proved to be at most that. Either way the result encloses the sup error
// of the very network that it holds. Training is a search in float64, on which no bound rests,
// and a failure shows only that nothing was found.
//
// The default optimizer is Levenberg-Marquardt. Starts race on a subsample, and the worse half
// is dropped at each stage. The winner's variants, with one neuron or layer changed, race in
// turn, until they stop improving and new starts take over. Each start has its own random
// stream and every choice is made between stages, so the thread count never changes the network.
//
// With Eps the norm rises from least squares towards the maximum, and the points where the
// error peaks, the certifier's witnesses among them, join the training set. A Budget does the
// same with each error divided by what it allows that output at that point.
//
// Given ranges of widths and depths, the races go on at many shapes in turn, to find the one with
// the fewest parameters.
package train
