// Mutants shows that the tests can fail. It drops one rounding or remainder term at a time, as
// mutants.txt lists them, and looks for a test that notices. It changes no file of the checkout,
// from whose top it must be run.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

const (
	differential = "internal/soak"
	kernels      = "internal/vector"
	generator    = "internal/vector/gen"
)

func main() {
	only := flag.String("only", "", "try only the mutants whose file or text matches this pattern")
	alone := flag.Bool("differential", false, "ask the differential test, and not the kernel's own tests")
	flag.Parse()
	log.SetFlags(0)
	if err := run(*only, *alone); err != nil {
		log.Fatal(err)
	}
}

func run(only string, differentialAlone bool) error {
	pattern, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "mutants")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)

	mutants := slices.DeleteFunc(listed(), func(m mutant) bool { return !pattern.MatchString(m.String()) })
	labs, survivors := map[string]*lab{}, 0
	for _, m := range mutants {
		if labs[m.folder()] == nil {
			group := slices.DeleteFunc(slices.Clone(mutants), func(other mutant) bool { return other.folder() != m.folder() })
			if labs[m.folder()], err = newLab(scratch, group, differentialAlone); err != nil {
				return err
			}
		}
		test, err := labs[m.folder()].catcher(m)
		if err != nil {
			return fmt.Errorf("%s: %w", m, err)
		}
		if test == "" {
			test, survivors = "SURVIVED", survivors+1
		}
		fmt.Printf("%-40s %s\n", test, m)
	}
	fmt.Printf("%d of %d mutants were caught\n", len(mutants)-survivors, len(mutants))
	if survivors > 0 {
		return fmt.Errorf("%d survived", survivors)
	}
	return nil
}

// lab tries the mutants of one package.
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
	l := &lab{scratch: scratch, judge: mutants[0].folder()}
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
	if _, err := l.suite.run(0, "^Test"); err != nil {
		return nil, fmt.Errorf("the tests fail without any mutant: %w", err)
	}
	return l, nil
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
