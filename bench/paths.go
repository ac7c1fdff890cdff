package main

import (
	"fmt"
	"io"
	"time"
)

// path is a way to run verify.
type path struct {
	name    string
	threads int
	// disabled has the GODEBUG settings that hide instruction sets from the program.
	disabled string
}

var (
	bestPath = path{name: "1 thread", threads: 1}
	paths    = []path{
		bestPath,
		{name: "2 threads", threads: 2},
		{name: "AVX2", threads: 1, disabled: "cpu.avx512f=off"},
		{name: "portable", threads: 1, disabled: "cpu.avx512f=off,cpu.avx2=off"},
	}
)

// comparePaths prints each case's median seconds on every path, with its speed against the first.
func comparePaths(w io.Writer, program string, problems []problem) error {
	fmt.Fprintf(w, "%-20s", "case")
	for _, way := range paths {
		fmt.Fprintf(w, " %17s", way.name)
	}
	for _, p := range problems {
		fmt.Fprintf(w, "\n%-20s", p.Name)
		var first time.Duration
		for _, way := range paths {
			m, err := measure(program, p, way)
			if err != nil {
				return fmt.Errorf("%s on %s: %w", p.Name, way.name, err)
			}
			if way == bestPath {
				first = m.wall
			}
			fmt.Fprintf(w, " %17s", fmt.Sprintf("%.4f (%.2fx)", m.wall.Seconds(), first.Seconds()/m.wall.Seconds()))
		}
	}
	fmt.Fprintln(w)
	return nil
}
