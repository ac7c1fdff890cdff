// Training times whole runs of `verify train` on the rows of Table 2 of Yang, Zhou and Zhou, and
// their Adam recipe in PyTorch beside it. `make bench-train` runs it.
//
// With -record it instead runs again the commands in a file of recorded runs, and rewrites
// their figures and networks. `make experiments` does that for all of them.
package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
)

func main() {
	program := flag.String("verify", "bin/verify", "the `program` to time")
	python := flag.String("python", "", "a Python `program` that has PyTorch; empty for no comparison")
	seeds := flag.Int("seeds", 5, "how many seeds to time")
	file := flag.String("record", "", "the `file` of runs to record again")
	flag.Parse()
	path, err := filepath.Abs(*program)
	switch {
	case err != nil:
	case *file != "":
		err = record(verify(path), *file)
	default:
		err = benchmark(verify(path), *python, max(*seeds, 1))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "training:", err)
		os.Exit(1)
	}
}

func benchmark(v verify, python string, seeds int) error {
	rot2, err := timeTable(v, seeds)
	if err != nil {
		return err
	}
	if err := showKept(); err != nil {
		return err
	}
	return compareAdam(v, python, rot2)
}

// against says how a figure stands to its target.
func against(met bool, target string) string {
	if met {
		return "(target " + target + ": met)"
	}
	return "(target " + target + ": MISSED)"
}
