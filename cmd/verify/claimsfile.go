package main

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/minwidth/minwidth/claims/spec"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/network"
)

// compiledSource is a source with its spec.
type compiledSource struct {
	source *spec.Source
	spec   *spec.Spec
}

// readClaimsFile compiles a claims file, and makes it an input with every file that it names.
func readClaimsFile(ctx context.Context, path string, onlyRanges bool) (compiledSource, error) {
	return readInTime(ctx, func(path string) (compiledSource, error) {
		source, err := readClaimsText(path)
		if err != nil {
			return compiledSource{}, err
		}
		source.OnlyRanges = onlyRanges
		// Whoever waits for this keeps the deadline.
		s, err := source.Compile(context.WithoutCancel(ctx), namedFiles{ctx, filepath.Dir(path)})
		return compiledSource{source, s}, err
	}, path)
}

func readClaimsText(path string) (*spec.Source, error) {
	tooLarge := fmt.Errorf("it is larger than the limit of %d MiB", spec.MaxTextBytes>>20)
	data, err := network.ReadAtMost(path, spec.MaxTextBytes, tooLarge)
	if err != nil {
		return nil, err
	}
	return spec.FromFile(path, data)
}

// namedFiles reads what a claims file names.
type namedFiles struct {
	ctx    context.Context
	folder string
}

// resolve takes a backslash as Windows does, so that a file means the same on every system.
func (f namedFiles) resolve(path string) string {
	path = filepath.FromSlash(strings.ReplaceAll(path, `\`, "/"))
	if filepath.IsAbs(path) || f.folder == "." {
		return path
	}
	// Join would cancel ".." against a folder that is a link.
	return f.folder + string(filepath.Separator) + path
}

func (f namedFiles) Network(path string) (graph.Function, error) {
	return readNetwork(f.ctx, f.resolve(path))
}

func (f namedFiles) Table(path string) ([]byte, error) {
	tooLarge := fmt.Errorf("it is larger than the limit of %d MiB", spec.MaxTableBytes>>20)
	return readInTime(f.ctx, func(path string) ([]byte, error) {
		return network.ReadAtMost(path, spec.MaxTableBytes, tooLarge)
	}, f.resolve(path))
}
