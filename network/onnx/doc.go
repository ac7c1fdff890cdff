// Package onnx reads and writes fully connected networks in the ONNX format.
//
// [ReadFile] gives the function on the reals that a graph denotes, by each operator's definition at
// the file's opset. Stored numbers keep their exact values, and nothing is folded in floating point.
// Each layer is one affine operator (a matrix with its bias, or a scaling) and the activation after
// it, so that the layers also show where the file rounds when it runs.
//
// [WriteFile] stores float32, which runtimes need. To prove something about the file before it is
// written, prove it about the network that [Round] returns.
package onnx
