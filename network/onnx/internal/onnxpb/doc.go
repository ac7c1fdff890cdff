// Package onnxpb holds the types that `make onnx-types` generates from onnx.proto of ONNX 1.21.0,
// with only the schema's package name changed. The schema is the work of the ONNX project's
// contributors, under the Apache License 2.0; see the file LICENSE in this folder.
package onnxpb
