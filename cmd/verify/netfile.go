package main

import (
	"path/filepath"
	"strings"

	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/network/onnx"
)

// readNetwork reads the network that a command names. A name that does not end in .onnx is
// read as JSON, so that a pipe will do.
func readNetwork(path string) (*network.Network, error) {
	if isONNX(path) {
		return onnx.ReadFile(path)
	}
	return network.ReadFile(path)
}

// writeNetwork writes in the format that the extension names. ONNX holds float32, so what is
// claimed of such a file must be proved of the network that onnx.Round returns.
func writeNetwork(path string, net *network.Network) error {
	if isONNX(path) {
		return onnx.WriteFile(path, net)
	}
	return net.WriteFile(path)
}

func isONNX(path string) bool { return hasExtension(path, ".onnx") }

func hasExtension(path, extension string) bool {
	return strings.EqualFold(filepath.Ext(path), extension)
}
