package parallel

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestForRunsEachJobOnce(t *testing.T) {
	for _, threads := range []int{0, 1, 3, 100} {
		runs := make([]int, 20)
		For(threads, len(runs), func(_, i int) { runs[i]++ })
		assert.Equal(t, slices.Repeat([]int{1}, 20), runs)
	}
}

func TestAPanicFailsItsGroup(t *testing.T) {
	group, ctx := NewGroup(t.Context())
	group.Go(func() error { <-ctx.Done(); return errors.New("second") })
	group.Go(func() error { panic("first") })
	assert.ErrorContains(t, group.Wait(), "internal error: first")
}

func TestNoOtherPackageStartsGoroutines(t *testing.T) {
	root, files := filepath.Join("..", ".."), token.NewFileSet()
	require.NoError(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case path == filepath.Join(root, "internal", "parallel"), path != root && entry.IsDir() && entry.Name()[0] == '.':
			return fs.SkipDir
		case !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			_, isGo := node.(*ast.GoStmt)
			name, isName := node.(*ast.Ident)
			if isGo || isName && (name.Name == "WaitGroup" || name.Name == "errgroup") {
				t.Errorf("%v: start goroutines with internal/parallel, which reports a panic", files.Position(node.Pos()))
			}
		}
		return nil
	}))
}
