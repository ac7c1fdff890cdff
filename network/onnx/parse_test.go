package onnx

import (
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/network/onnx/internal/onnxpb"
)

// parse is [ReadFunction] for a file in memory.
func parse(data []byte, folder string) (graph.Function, error) {
	model, err := unmarshal(data)
	if err != nil {
		return nil, err
	}
	return read(model, folder)
}

func readChain(model *onnxpb.ModelProto) (*network.Network, error) {
	f, err := read(model, "")
	if err != nil {
		return nil, err
	}
	return network.Chain(f)
}
