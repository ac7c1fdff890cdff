package onnx

import (
	"errors"
	"fmt"
	"path/filepath"

	"google.golang.org/protobuf/proto"

	"github.com/minwidth/minwidth/internal/atomicfile"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/network/onnx/internal/onnxpb"
)

// ReadFile reads the chain of layers in an ONNX file. External data must lie in the file's folder.
func ReadFile(path string) (*network.Network, error) {
	net, _, err := ReadFiles(path)
	return net, err
}

// ReadFiles is [ReadFile], and also gives the paths of the files that hold the model's external data.
func ReadFiles(path string) (net *network.Network, external []string, err error) {
	data, err := network.ReadBytes(path)
	if err != nil {
		return nil, nil, err
	}
	model, err := unmarshal(data)
	if err == nil {
		net, err = read(model, filepath.Dir(path))
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	return net, externalFiles(model.GetGraph(), filepath.Dir(path)), nil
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

// Round returns the network that [WriteFile] would store for net, and how far its numbers moved.
// It fails if one of them is beyond float32.
func Round(net *network.Network) (rounded *network.Network, moved Rounding, err error) {
	model, moved, err := write(net)
	if err != nil {
		return nil, moved, err
	}
	rounded, err = read(model, "")
	return rounded, moved, err
}

// WriteFile writes net in float32, whole or not at all. [ReadFile] gives back what [Round] returns.
func WriteFile(path string, net *network.Network) error {
	data, err := marshal(net)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return atomicfile.Write(path, data)
}

func marshal(net *network.Network) ([]byte, error) {
	model, _, err := write(net)
	if err != nil {
		return nil, err
	}
	if _, err := read(model, ""); err != nil {
		return nil, fmt.Errorf("the file could not be read back: %w", err)
	}
	return proto.Marshal(model)
}
