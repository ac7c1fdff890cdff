//go:build unix

package atomicfile

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

func requireFile(t *testing.T, path, text string, mode fs.FileMode) {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, text, string(data))
	info, err := os.Lstat(path)
	require.NoError(t, err)
	require.Equal(t, mode, info.Mode())
}

func TestTheUmaskGovernsOnlyNewFiles(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0))
	for umask, mode := range map[int]fs.FileMode{0o002: 0o664, 0o022: 0o644, 0o077: 0o600} {
		syscall.Umask(umask)
		path := filepath.Join(t.TempDir(), "net.json")
		require.NoError(t, Write(path, []byte("first")))
		requireFile(t, path, "first", mode)

		require.NoError(t, os.Chmod(path, 0o646))
		require.NoError(t, Write(path, []byte("second")))
		requireFile(t, path, "second", 0o646)
	}
}

func TestWriteGoesThroughSymbolicLinks(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o022))
	t.Chdir(t.TempDir())
	require.NoError(t, os.MkdirAll("runs/7", 0o755))
	links := map[string]string{"out.json": "latest/best.json", "latest": "runs/7", "runs/7/best.json": "../net.json"}
	for link, target := range links {
		require.NoError(t, os.Symlink(target, link))
	}

	require.NoError(t, Write("out.json", []byte("created")))
	requireFile(t, "runs/net.json", "created", 0o644)
	require.NoError(t, os.Chmod("runs/net.json", 0o600))
	require.NoError(t, Write("out.json", []byte("replaced")))
	requireFile(t, "runs/net.json", "replaced", 0o600)
	for link, target := range links {
		found, err := os.Readlink(link)
		require.NoError(t, err)
		require.Equal(t, target, found)
	}
}

func TestALoopOfLinksIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "net.json")
	require.NoError(t, os.Symlink(path, path))
	require.ErrorIs(t, Write(path, []byte("new")), syscall.ELOOP)
}
