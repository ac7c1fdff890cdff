package onnx

import (
	"errors"
	"fmt"
	"path/filepath"

	"google.golang.org/protobuf/proto"

	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/atomicfile"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/network/onnx/internal/onnxpb"
)

// ReadFunction reads any network in an ONNX file, in the form that [network.Simplest] gives it. It
// also returns the paths of the files with the model's external data, which must lie in its folder.
func ReadFunction(path string) (f graph.Function, external []string, err error) {
	data, err := network.ReadBytes(path)
	if err != nil {
		return nil, nil, err
	}
	model, err := unmarshal(data)
	if err == nil {
		f, err = read(model, filepath.Dir(path))
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, externalFiles(model.GetGraph(), filepath.Dir(path)), nil
}

// ReadFile is [ReadFunction] for a network that must be a chain of layers.
func ReadFile(path string) (*network.Network, error) {
	f, _, err := ReadFunction(path)
	if err != nil {
		return nil, err
	}
	net, err := network.Chain(f)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return net, nil
}

func unmarshal(data []byte) (*onnxpb.ModelProto, error) {
	if len(data) == 0 {
		return nil, errors.New("the file is empty; export the model again")
	}
	var model onnxpb.ModelProto
	if err := (proto.UnmarshalOptions{DiscardUnknown: true}).Unmarshal(data, &model); err != nil {
		return nil, errors.New("the file is truncated, or is not ONNX; copy or export the model again")
	}
	return &model, nil
}

// RoundFunction returns the network that [WriteFile] would store for f, and how far its numbers
// moved. It fails if one of them is beyond float32.
func RoundFunction(f graph.Function) (rounded graph.Function, moved Rounding, err error) {
	model, moved, err := write(f)
	if err != nil {
		return nil, moved, err
	}
	rounded, err = read(model, "")
	return rounded, moved, err
}

// Round is [RoundFunction] for a chain of layers.
func Round(net *network.Network) (rounded *network.Network, moved Rounding, err error) {
	f, moved, err := RoundFunction(net)
	if err != nil {
		return nil, moved, err
	}
	rounded, err = network.Chain(f)
	return rounded, moved, err
}

// WriteFile writes any network in float32, whole or not at all. [ReadFunction] gives back what
// [RoundFunction] returns.
func WriteFile(path string, net graph.Function) error {
	data, err := marshal(net)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return atomicfile.Write(path, data)
}

func marshal(net graph.Function) ([]byte, error) {
	model, _, err := write(net)
	if err != nil {
		return nil, err
	}
	if _, err := read(model, ""); err != nil {
		return nil, fmt.Errorf("the file could not be read back: %w", err)
	}
	if proto.Size(model) > network.MaxFileBytes {
		return nil, errFileTooLarge
	}
	return proto.Marshal(model)
}
