package main

import (
	"os"
	"path/filepath"
)

const (
	differential = "internal/soak"
	kernels      = "internal/vector"
	generator    = "internal/vector/gen"
)

// lab tries the mutants of one package that share a judge.
type lab struct {
	scratch string
	// judge is the folder whose tests are asked.
	judge string
	// suite has every mutant woven in. The generator's need a suite each, and for them
	// wovenGenerator is set.
	suite          *suite
	wovenGenerator string
}

func newLab(scratch string, mutants []mutant, differentialAlone bool) (*lab, error) {
	files, err := weave(mutants)
	if err != nil {
		return nil, err
	}
	l := &lab{scratch: scratch, judge: mutants[0].judge}
	if l.judge == generator {
		if l.wovenGenerator, err = compile(scratch, files, generator, "build"); err != nil {
			return nil, err
		}
		l.judge = kernels
	}
	if differentialAlone {
		l.judge = differential
	}
	if l.wovenGenerator != "" {
		l.suite, err = l.generated(0)
	} else {
		l.suite, err = newSuite(scratch, files, l.judge)
	}
	if err != nil {
		return nil, err
	}
	return l, l.suite.rehearse()
}

// generated returns the tests with the assembly that the numbered mutant of the generator writes.
func (l *lab) generated(line int) (*suite, error) {
	path := filepath.Join(l.scratch, "kernels.s")
	if _, err := execute(kernels, line, l.wovenGenerator, "-out", path, "-pkg", "vector"); err != nil {
		return nil, err
	}
	assembly, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return newSuite(l.scratch, map[string]string{kernels + "/kernels_amd64.s": string(assembly)}, l.judge)
}

func (l *lab) catcher(m mutant) (test string, err error) {
	if l.wovenGenerator != "" {
		if l.suite, err = l.generated(m.line); err != nil {
			return "", err
		}
	}
	return l.suite.catcher(m)
}
