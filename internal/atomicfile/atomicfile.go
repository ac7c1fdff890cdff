// Package atomicfile writes a file whole or not at all.
package atomicfile

import (
	"fmt"
	"os"

	"github.com/moby/sys/atomicwriter"
)

// Write replaces the file at path with data. After a failure, a full disk or a
// kill, the path holds either its earlier contents or all of the new ones.
// An existing file keeps its permissions.
func Write(path string, data []byte) error {
	perm := os.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		perm = info.Mode().Perm()
	}
	if err := atomicwriter.WriteFile(path, data, perm); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}
