package network

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/minwidth/minwidth/internal/atomicfile"
)

// ReadFile reads a network in JSON. Package onnx reads the other format.
func ReadFile(path string) (*Network, error) {
	data, err := ReadBytes(path)
	if err != nil {
		return nil, err
	}
	n, err := ParseJSON(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return n, nil
}

// ReadBytes returns the contents of a file or a pipe of at most [MaxFileBytes].
// It reads no more than it takes to know that there are too many.
func ReadBytes(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() <= MaxFileBytes {
		data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
		if _, err = data.ReadFrom(io.LimitReader(f, MaxFileBytes+1)); data.Len() <= MaxFileBytes {
			return data.Bytes(), err
		}
	}
	return nil, fmt.Errorf("%s: %w", path, errTooLarge)
}

// WriteFile writes n in JSON, whole or not at all, under a name that ends in .json.
// [ReadFile] gives back exactly the same network.
func (n *Network) WriteFile(path string) error {
	if !strings.EqualFold(filepath.Ext(path), ".json") {
		return fmt.Errorf("%s: the extension chooses the format; end the name with .json", path)
	}
	data, err := n.MarshalJSON()
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return atomicfile.Write(path, data)
}
