package minwidth

import (
	"go/build"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "github.com/minwidth/minwidth/"

// layers maps each directory in the first table of the architecture page to its row.
type layers map[string]int

func readLayers(t *testing.T) layers {
	page, err := os.ReadFile("docs/architecture.md")
	require.NoError(t, err)
	_, table, found := strings.Cut(strings.ReplaceAll(string(page), "\r", ""), "| Layer | Packages |")
	require.True(t, found)
	table, _, _ = strings.Cut(table, "\n\n")
	rows, quoted := layers{}, regexp.MustCompile("`([^`]+)`")
	for row, line := range strings.Split(table, "\n")[2:] {
		for _, name := range quoted.FindAllStringSubmatch(strings.Split(line, "|")[2], -1) {
			assert.DirExists(t, name[1], "the table names a package that is gone")
			rows[name[1]] = row
		}
	}
	return rows
}

// rowOf gives a package that is not listed the row of the nearest directory above it.
func (l layers) rowOf(pkg string) (row int, listed bool) {
	for ; pkg != "." && !listed; pkg = path.Dir(pkg) {
		row, listed = l[pkg]
	}
	return row, listed
}

func TestImportsFollowTheLayers(t *testing.T) {
	rows, checked := readLayers(t), 0
	require.NoError(t, filepath.WalkDir(".", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || dir == "." {
			return err
		}
		if strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		pkg, _ := build.ImportDir(dir, 0) // it fails for a directory without Go
		if len(pkg.GoFiles) == 0 {
			return nil
		}
		own, listed := rows.rowOf(filepath.ToSlash(dir))
		if !assert.True(t, listed, "add %s to the table in docs/architecture.md", dir) {
			return nil
		}
		for _, imported := range pkg.Imports {
			if name, ours := strings.CutPrefix(imported, module); ours {
				row, _ := rows.rowOf(name)
				assert.LessOrEqual(t, row, own, "%s imports %s from a lower row", dir, name)
				checked++
			}
		}
		return nil
	}))
	require.Positive(t, checked)
}
