package c99

// Kernels shows the table to the tests that establish it.
var Kernels = kernels
