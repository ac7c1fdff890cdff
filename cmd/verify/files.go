package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/internal/atomicfile"
)

// fileSet knows every file that one command reads or writes, so that none is lost. A command reads
// by [readInTime], declares each output by [parseOutput] before the work, and writes it by
// [fileSet.write]. [printAnswer] then tells what was kept, and what could not be written.
type fileSet struct {
	mu      sync.Mutex // a read that ran out of time may still be going on
	inputs  []string
	outputs []*output
	kept    []keptFile
	// failures are errors that must not hide the verdict.
	failures []error
}

type output struct {
	flag, path string
	written    bool
}

// keptFile is an output that still holds what it did before the run.
type keptFile struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
}

type fileSetKey struct{}

func withFileSet(ctx context.Context) context.Context {
	return context.WithValue(ctx, fileSetKey{}, new(fileSet))
}

func filesOf(ctx context.Context) *fileSet { return ctx.Value(fileSetKey{}).(*fileSet) }

// addInputs refuses a file that is an output. Inputs and outputs may be added in any order.
func (s *fileSet) addInputs(paths ...string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.inputs = append(s.inputs, paths...)
	for _, o := range s.outputs {
		if slices.ContainsFunc(paths, o.is) {
			return fmt.Errorf("--%s: %w", o.flag, o.clash())
		}
	}
	return nil
}

// allowUpdate lets an output replace the input that was read from path.
func (s *fileSet) allowUpdate(path string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.Index(s.inputs, path); i >= 0 {
		s.inputs = slices.Delete(s.inputs, i, i+1)
	}
}

// addOutput accepts a path that can be written, and is no input and no other flag's output.
func (s *fileSet) addOutput(flag, path string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	o := &output{flag: flag, path: path}
	others := slices.Clone(s.inputs)
	for _, other := range s.outputs {
		others = append(others, other.path)
	}
	s.outputs = append(s.outputs, o)
	if err := atomicfile.Check(path); err != nil {
		return err
	}
	if slices.ContainsFunc(others, o.is) {
		return o.clash()
	}
	return nil
}

func (o *output) is(path string) bool { return atomicfile.Same(o.path, path) }

func (o *output) clash() error {
	const clash = "%s is also an input or an output of this command, and is never overwritten; name another file"
	return fmt.Errorf(clash, o.path)
}

// parseOutput declares the file that a flag names, and returns "" if the flag is absent. The
// checks are of the name, such as its extension.
func parseOutput(c *cli.Context, flag string, checks ...func(path string) error) (string, error) {
	return parseFlag(c, flag, func(path string) (string, error) {
		err := filesOf(c.Context).addOutput(flag, path)
		for _, check := range checks {
			if err == nil {
				err = check(path)
			}
		}
		return path, err
	})
}

// A reasonToKeep says why the file at an output's path is better than what would replace it, or
// returns "". It is asked only about a file from before the run. A finished result needs none.
type reasonToKeep func(path string) string

// write calls put, unless the earlier file is to be kept. The outputs of a run belong together: once
// one is kept, so are the earlier files at those that follow.
func (s *fileSet) write(path string, keep reasonToKeep, put func(path string) error) error {
	reason, err := s.writeDraft(path, keep, put)
	if reason != "" {
		s.kept = append(s.kept, keptFile{path, reason})
	}
	return err
}

// writeDraft is write for work in progress, of which the answer says nothing.
func (s *fileSet) writeDraft(path string, keep reasonToKeep, put func(path string) error) (kept string, err error) {
	o := s.output(path)
	if o == nil {
		return "", errors.New("internal error: " + path + " was not declared as an output")
	}
	if _, err := os.Stat(path); err == nil && !o.written {
		if len(s.kept) > 0 {
			return "it goes with " + s.kept[0].File, nil
		}
		if keep != nil {
			if reason := keep(path); reason != "" {
				return reason, nil
			}
		}
	}
	err = put(path)
	o.written = o.written || err == nil
	return "", err
}

// writeAside is write for a file without which the answer still stands. The answer is printed after
// a failure too. It returns the path if it wrote, and otherwise "".
func (s *fileSet) writeAside(path string, keep reasonToKeep, put func(path string) error) string {
	if err := s.write(path, keep, put); err != nil {
		s.failures = append(s.failures, err)
		return ""
	}
	return s.ifWritten(path)
}

// ifWritten returns the path if this run wrote there, and otherwise "".
func (s *fileSet) ifWritten(path string) string {
	if o := s.output(path); o != nil && o.written {
		return path
	}
	return ""
}

func (s *fileSet) output(path string) *output {
	if i := slices.IndexFunc(s.outputs, func(o *output) bool { return o.path == path }); i >= 0 {
		return s.outputs[i]
	}
	return nil
}

// escapeNames makes the file names in an error printable, before [oneLine] takes a line break or
// a tab in one for a space.
func (s *fileSet) escapeNames(err error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	names := slices.Clone(s.inputs)
	for _, o := range s.outputs {
		names = append(names, o.path)
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Compare(len(b), len(a)) }) // one may hold another
	text := err.Error()
	for _, name := range names {
		text = strings.ReplaceAll(text, name, printable(name))
	}
	return errors.New(text)
}
