package atomicfile

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// Whatever the folder lists in mid-write is what a kill would leave.
func TestAnUnfinishedFileHasNoName(t *testing.T) {
	dir := t.TempDir()
	probe, err := os.OpenFile(dir, os.O_WRONLY|unix.O_TMPFILE, 0o600)
	if err != nil {
		t.Skip("the file system has no nameless files:", err)
	}
	require.NoError(t, probe.Close())

	name := filepath.Join(dir, "net.json")
	file, link, err := create(name, 0o600)
	require.NoError(t, err)
	defer file.Close()
	_, err = file.WriteString("half")
	require.NoError(t, err)
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	require.Empty(t, entries)

	require.NoError(t, link())
	requireFile(t, name, "half", 0o600)
}
