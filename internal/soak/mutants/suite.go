package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// compile runs a go command with some files replaced, and returns the path of the program.
func compile(scratch string, files map[string]string, folder string, verb ...string) (string, error) {
	dir, err := os.MkdirTemp(scratch, "")
	if err != nil {
		return "", err
	}
	replace := map[string]string{}
	for name, content := range files {
		replace[name] = filepath.Join(dir, filepath.Base(name))
		if err := os.WriteFile(replace[name], []byte(content), 0o600); err != nil {
			return "", err
		}
	}
	overlay, program := filepath.Join(dir, "overlay.json"), filepath.Join(dir, "program.exe")
	list, _ := json.Marshal(map[string]any{"Replace": replace})
	if err := os.WriteFile(overlay, list, 0o600); err != nil {
		return "", err
	}
	_, err = execute(".", 0, "go", append(verb, "-overlay", overlay, "-o", program, "./"+folder)...)
	return program, err
}

// execute runs a program with the numbered mutant switched on, or none for 0.
func execute(folder string, line int, program string, args ...string) ([]byte, error) {
	command := exec.Command(program, args...)
	command.Dir, command.Env = folder, append(os.Environ(), variable+"="+strconv.Itoa(line))
	output, err := command.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s", command, err, output)
	}
	return output, err
}

// suite is the compiled tests of a package.
type suite struct {
	folder, program string
	// tests has the one that last caught a mutant first, as it is likely to catch the next.
	tests []string
}

func newSuite(scratch string, files map[string]string, folder string) (*suite, error) {
	program, err := compile(scratch, files, folder, "test", "-c", "-vet=off")
	if err != nil {
		return nil, err
	}
	names, err := execute(folder, 0, program, "-test.list", "^Test")
	return &suite{folder, program, strings.Fields(string(names))}, err
}

// rehearse confirms that the tests pass without any mutant, and puts the quickest first.
func (s *suite) rehearse() error {
	took := map[string]time.Duration{}
	for _, test := range s.tests {
		start := time.Now()
		if _, err := s.run(0, test); err != nil {
			return fmt.Errorf("a test fails without any mutant: %w", err)
		}
		took[test] = time.Since(start)
	}
	slices.SortFunc(s.tests, func(a, b string) int { return cmp.Compare(took[a], took[b]) })
	return nil
}

func (s *suite) run(line int, test string) ([]byte, error) {
	args := []string{"-test.failfast", "-test.timeout=5m", "-test.run", "^" + test + "$"}
	if s.folder == differential {
		args = append(args, "-problems=300", "-peers=")
	}
	return execute(s.folder, line, s.program, args...)
}

// catcher names a test that the mutant fails, or is empty. A crash or a time-out is an error:
// it would show nothing about the bounds.
func (s *suite) catcher(m mutant) (string, error) {
	for i, test := range s.tests {
		output, err := s.run(m.line, test)
		if err == nil {
			continue
		}
		if bytes.Contains(output, []byte("panic: ")) || !bytes.Contains(output, []byte("--- FAIL")) {
			return "", err
		}
		s.tests = slices.Insert(slices.Delete(s.tests, i, i+1), 0, test)
		return test, nil
	}
	return "", nil
}
