package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// parseNetworkPath accepts the path of a network to be written, so that a slip in it
// shows before the work and not after.
func parseNetworkPath(path string) (string, error) {
	if !isONNX(path) && !hasExtension(path, ".json") {
		return "", fmt.Errorf("%s: the extension chooses the format; end the name with .json or .onnx", path)
	}
	return path, checkWritable(path)
}

func checkWritable(path string) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is a folder, a pipe or a device; name a plain file", path)
	}
	folder := filepath.Dir(path)
	probe, err := os.CreateTemp(folder, ".verify-*")
	if err != nil {
		return fmt.Errorf("cannot write in %s: %w; name a folder that exists and is writable", folder, errors.Unwrap(err))
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}
