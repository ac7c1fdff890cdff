package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// TestExamples runs every command line that the help and the documents show, each text in
// a folder of its own. An example that does not exit with 0 ends in "# exit N".
func TestExamples(t *testing.T) {
	app := newApp()
	texts := map[string]string{"help": app.Description}
	for _, command := range app.Commands {
		texts["help-"+command.Name] = command.Description
	}
	pages, err := filepath.Glob("../../docs/*.md")
	require.NoError(t, err)
	for _, path := range append(pages, "../../README.md") {
		page, err := os.ReadFile(path)
		require.NoError(t, err)
		texts[filepath.Base(path)] = string(page)
	}

	example := regexp.MustCompile(`(?m)^(?:  |\$ )verify (.*?)(?: +# exit (\d))?\r?$`)
	folder := t.TempDir()
	for name, text := range texts {
		var script strings.Builder
		matches := example.FindAllStringSubmatch(text, -1)
		require.True(t, len(matches) > 0 || strings.HasSuffix(name, ".md"), "%s has no example", name)
		for _, match := range matches {
			script.WriteString("exits " + max(match[2], "0") + " " + strings.ReplaceAll(match[1], " testdata/", " $ROOT/testdata/") + "\n")
		}
		require.NoError(t, os.WriteFile(filepath.Join(folder, name+".txtar"), []byte(script.String()), 0o600))
	}
	runScripts(t, folder)
}
