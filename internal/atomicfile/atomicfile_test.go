package atomicfile

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestWriteReplacesTheFileAndKeepsItsPermissions(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "net.json")
	require.NoError(t, os.WriteFile(path, []byte("the earlier, longer text"), 0o600))
	before, err := os.Stat(path)
	require.NoError(t, err)

	require.NoError(t, Write(path, []byte("new")))

	data, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, "new", string(data))
	after, err := os.Stat(path)
	require.NoError(t, err)
	require.Equal(t, before.Mode(), after.Mode())
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	require.Len(t, entries, 1)
}

func TestAFailedWriteLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	missing := filepath.Join(dir, "absent", "net.json")
	require.ErrorContains(t, Write(missing, []byte("new")), missing)
	require.ErrorContains(t, Write(dir, []byte("new")), "directory")
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	require.Empty(t, entries)
}
