//go:build unix

package atomicfile

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

// The oracle is the file system: write by one name, and see whether the other has the text.
func TestSameForeseesWhichNamesShareAFile(t *testing.T) {
	names := []string{
		"t.json", "./t.json", "T.JSON", "other.json", "dangling.json", "chain.json", "here/t.json", "runs/t.json",
		"latest/../t.json", "latest/up.json", "caf\u00e9.json", "cafe\u0301.json",
	}
	t.Chdir(t.TempDir())
	require.NoError(t, os.MkdirAll("runs/7", 0o755))
	for link, target := range map[string]string{
		"dangling.json": "t.json", "chain.json": "dangling.json", "here": ".", "latest": "runs/7",
		"runs/7/up.json": "../../t.json",
	} {
		require.NoError(t, os.Symlink(target, link))
	}
	for _, a := range names {
		for _, b := range names {
			foreseen := Same(a, b)
			require.NoError(t, os.WriteFile(a, nil, 0o600))
			_, err := os.Stat(b)
			require.Equal(t, err == nil, foreseen, "%s and %s, before they exist", a, b)
			require.Equal(t, err == nil, Same(a, b), "%s and %s", a, b)
			require.NoError(t, os.Remove(followLinks(a)))
		}
	}
	entries, err := os.ReadDir(".")
	require.NoError(t, err)
	require.Len(t, entries, 5, "a scratch folder was left")
}

func TestHardLinksAreTheSameFile(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("a", nil, 0o600))
	require.NoError(t, os.Link("a", "b"))
	require.True(t, Same("a", "b"))
}

func TestCheckLooksWhereALinkLeads(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.Symlink("absent/net.json", "nowhere.json"))
	require.NoError(t, os.Symlink("loop.json", "loop.json"))
	require.ErrorContains(t, Check("nowhere.json"), "cannot write in absent")
	require.ErrorContains(t, Check("loop.json"), "symbolic links")
	require.NoError(t, Check("new.json"))
}
