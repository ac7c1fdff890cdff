package network

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/atomicfile"
)

// ReadFile is [ReadFunction] for a network that must be a chain of layers.
func ReadFile(path string) (*Network, error) {
	f, err := ReadFunction(path)
	if err != nil {
		return nil, err
	}
	net, err := Chain(f)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return net, nil
}

// ReadFunction reads any network in JSON, as [Parse] does. Package onnx reads the other format.
func ReadFunction(path string) (graph.Function, error) {
	data, err := ReadBytes(path)
	if err != nil && !errors.Is(err, errTooLarge) {
		return nil, err
	}
	var n graph.Function
	if err == nil {
		if n, err = Parse(data); err == nil {
			return n, nil
		}
		err = fmt.Errorf("%s: %w", path, err)
	}
	if format, ok := foreignFormats[strings.ToLower(filepath.Ext(path))]; ok {
		return nil, fmt.Errorf("%s: %s cannot be read, only ONNX and JSON; %s", path, format.name, format.export)
	}
	return nil, err
}

const exportWeights = "load it into its model, and export that to ONNX"

type foreignFormat struct{ name, export string }

var (
	pyTorchFormat = foreignFormat{"a PyTorch file", "load the model in PyTorch, and export it with torch.onnx.export"}
	kerasFormat   = foreignFormat{"a Keras file", "load the model in Keras, and export it to ONNX"}

	// foreignFormats are those in which people save networks, by extension.
	foreignFormats = map[string]foreignFormat{
		".pt": pyTorchFormat, ".pth": pyTorchFormat, ".pt2": pyTorchFormat,
		".h5": kerasFormat, ".hdf5": kerasFormat, ".keras": kerasFormat,
		".safetensors": {"a safetensors file, which has weights and no layers,", exportWeights},
		".ckpt":        {"a training checkpoint", exportWeights},
		".tflite":      {"a TensorFlow Lite file", "convert it with tf2onnx"},
	}
)

// ReadBytes returns the contents of a file or a pipe of at most [MaxFileBytes].
func ReadBytes(path string) ([]byte, error) { return ReadAtMost(path, MaxFileBytes, errTooLarge) }

// ReadAtMost returns the contents of a file or a pipe, inflated if its name ends in .gz, or wraps
// tooLarge if they exceed the limit. It reads and holds no more than it takes to know that.
func ReadAtMost(path string, limit int64, tooLarge error) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	var data []byte
	var fits bool
	if Uncompressed(path) == path {
		data, fits, err = readChunks(f, info.Size(), limit)
	} else if data, fits, err = inflate(f, limit); err != nil {
		err = fmt.Errorf("%s: it is damaged, or is not in gzip's format (%w)", path, err)
	}
	if err == nil && !fits {
		return nil, fmt.Errorf("%s: %w", path, tooLarge)
	}
	return data, err
}

// Uncompressed returns a path without its final .gz, so that its extension is that of the contents.
func Uncompressed(path string) string {
	if extension := filepath.Ext(path); strings.EqualFold(extension, ".gz") {
		return strings.TrimSuffix(path, extension)
	}
	return path
}

func inflate(compressed io.Reader, limit int64) (data []byte, fits bool, err error) {
	r, err := gzip.NewReader(compressed)
	if err != nil {
		return nil, false, err
	}
	data, err = io.ReadAll(io.LimitReader(r, limit+1))
	return data, int64(len(data)) <= limit, err
}

// readChunks reads a file of known size as one chunk. A pipe's are joined only once it is known to fit.
func readChunks(r io.Reader, known, limit int64) (data []byte, fits bool, err error) {
	var chunks [][]byte
	for size, total := known+1, int64(0); max(known, total) <= limit; size = 1 << 20 {
		chunk := make([]byte, size)
		n, err := io.ReadFull(r, chunk)
		chunks, total = append(chunks, chunk[:n]), total+int64(n)
		switch {
		case err == nil || total > limit:
		case !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF):
			return nil, false, err
		case len(chunks) == 1:
			return chunks[0], true, nil
		default:
			return bytes.Join(chunks, nil), true, nil
		}
	}
	return nil, false, nil
}

// WriteFile is the function [WriteFile] for n.
func (n *Network) WriteFile(path string) error { return WriteFile(path, n) }

// WriteFile writes any network in JSON, whole or not at all, under a name that ends in .json.
// [ReadFunction] gives back exactly the same network.
func WriteFile(path string, f graph.Function) error {
	if !strings.EqualFold(filepath.Ext(path), ".json") {
		return fmt.Errorf("%s: the extension chooses the format; end the name with .json", path)
	}
	data, err := Marshal(f)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return atomicfile.Write(path, data)
}
