package network

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/minwidth/minwidth/internal/atomicfile"
)

var errONNX = errors.New("ONNX files are not supported yet; use a .json network")

// ReadFile reads a network. A name that does not end in .onnx is read as JSON,
// so that a pipe will do.
func ReadFile(path string) (*Network, error) {
	if extension(path) == ".onnx" {
		return nil, fmt.Errorf("%s: %w", path, errONNX)
	}
	data, err := readWithinLimit(path)
	if err != nil {
		return nil, err
	}
	n, err := ParseJSON(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return n, nil
}

// readWithinLimit reads no more than it takes to know that a file is too large.
func readWithinLimit(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() > MaxFileBytes {
		return nil, fmt.Errorf("%s: %w", path, errTooLarge)
	}
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	_, err = data.ReadFrom(io.LimitReader(f, MaxFileBytes+1))
	return data.Bytes(), err
}

// CheckOutputName reports whether [Network.WriteFile] knows the format that
// path asks for, so that a caller can refuse it before any long work.
func CheckOutputName(path string) error {
	switch extension(path) {
	case ".json":
		return nil
	case ".onnx":
		return fmt.Errorf("%s: %w", path, errONNX)
	}
	return fmt.Errorf("%s: the extension chooses the format; end the name with .json", path)
}

// WriteFile writes n whole or not at all, in the format that the extension
// names. [ReadFile] gives back exactly the same network.
func (n *Network) WriteFile(path string) error {
	if err := CheckOutputName(path); err != nil {
		return err
	}
	data, err := n.MarshalJSON()
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return atomicfile.Write(path, data)
}

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }
