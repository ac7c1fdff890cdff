package onnx

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/minwidth/minwidth/network/onnx/internal/onnxpb"
)

// external reads the bytes of a tensor that is stored beside the model.
func (r *reader) external(t *onnxpb.TensorProto, size int) ([]byte, error) {
	entries := map[string]string{}
	for _, entry := range t.GetExternalData() {
		entries[entry.GetKey()] = entry.GetValue()
	}
	offset, offsetErr := strconv.ParseInt(cmp.Or(entries["offset"], "0"), 10, 64)
	length, lengthErr := strconv.Atoi(cmp.Or(entries["length"], strconv.Itoa(size)))
	if offsetErr != nil || lengthErr != nil || length != size {
		return nil, errShortTensor
	}
	data, location := make([]byte, size), entries["location"]
	if err := readWithin(r.folder, location, data, offset); err != nil {
		return nil, fmt.Errorf("cannot read its external data %q: %w; keep that file, whole, in the model's own folder",
			location, cmp.Or(errors.Unwrap(err), err))
	}
	return data, nil
}

// externalFiles includes those of tensors that no node uses, without which a runtime would not load the model.
func externalFiles(graph *onnxpb.GraphProto, folder string) (paths []string) {
	tensors := slices.Clone(graph.GetInitializer())
	for _, node := range graph.GetNode() {
		for _, attribute := range node.GetAttribute() {
			tensors = append(tensors, attribute.GetT())
			paths = append(paths, externalFiles(attribute.GetG(), folder)...)
		}
	}
	for _, tensor := range tensors {
		for _, entry := range tensor.GetExternalData() {
			if entry.GetKey() == "location" {
				// Join would clean away a "link/..".
				paths = append(paths, folder+string(filepath.Separator)+entry.GetValue())
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// readWithin fills data from a file that neither its name nor a link takes out of the folder.
func readWithin(folder, name string, data []byte, offset int64) error {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	info, err := root.Stat(name)
	switch {
	case err != nil:
		return err
	case !info.Mode().IsRegular(): // opening a pipe would wait
		return errors.New("it is not a plain file")
	case offset > info.Size()-int64(len(data)):
		return errors.New("it is truncated")
	}
	f, err := root.Open(name)
	if err != nil {
		return err
	}
	defer f.Close()
	_, err = f.ReadAt(data, offset)
	return err
}
