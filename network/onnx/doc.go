// Package onnx reads and writes networks in the ONNX format.
//
// [ReadFunction] gives the function on the reals that any graph without loops denotes, by each
// operator's definition at the file's opset. Stored numbers keep their exact values, and nothing is
// folded in floating point. Each operator that rounds becomes a node of its own, so that the graph
// also shows where the file rounds when it runs. [ReadFile] reads a chain of layers.
//
// [WriteFile] stores float32, which runtimes need. To prove something about the file before it is
// written, prove it about the network that [RoundFunction] or [Round] returns.
package onnx
