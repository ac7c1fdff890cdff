package onnx

import "github.com/minwidth/minwidth/network"

// parse is [ReadFile] for a file in memory.
func parse(data []byte, folder string) (*network.Network, error) {
	model, err := unmarshal(data)
	if err != nil {
		return nil, err
	}
	return read(model, folder)
}
