package main

import (
	"cmp"
	_ "embed"
	"fmt"
	"path"
	"strings"
)

//go:embed mutants.txt
var listing string

// mutant replaces one piece of text in a file.
type mutant struct {
	// line is where the listing has it, and is its name.
	line                    int
	file, text, replacement string
	// judge is the folder whose tests are asked.
	judge string
}

func (m mutant) String() string { return fmt.Sprintf("%s: %s => %s", m.file, m.text, m.replacement) }

func (m mutant) folder() string { return path.Dir(m.file) }

func listed() (mutants []mutant) {
	var file, judge string
	for i, line := range strings.Split(listing, "\n") {
		line = strings.TrimSpace(line)
		text, replacement, isMutant := strings.Cut(line, "  =>  ")
		switch {
		case line == "" || line[0] == '#':
		case isMutant:
			mutants = append(mutants, mutant{i + 1, file, text, replacement, judge})
		default:
			file, judge, _ = strings.Cut(line, " tested by ")
			judge = cmp.Or(judge, path.Dir(file))
		}
	}
	return mutants
}
