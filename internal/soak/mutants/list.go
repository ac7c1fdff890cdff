package main

import (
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
}

func (m mutant) String() string { return fmt.Sprintf("%s: %s => %s", m.file, m.text, m.replacement) }

func (m mutant) folder() string { return path.Dir(m.file) }

func listed() (mutants []mutant) {
	var file string
	for i, line := range strings.Split(listing, "\n") {
		line = strings.TrimSpace(line)
		text, replacement, isMutant := strings.Cut(line, "  =>  ")
		switch {
		case line == "" || line[0] == '#':
		case isMutant:
			mutants = append(mutants, mutant{i + 1, file, text, replacement})
		default:
			file = line
		}
	}
	return mutants
}
