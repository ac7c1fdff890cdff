// Bench takes the CPU time of whole runs of `verify certify --threads 1`, checks every enclosure against
// its reference, and prints the peers' times from the same run, with the speed-up and its goal.
// `make bench` builds verify and runs it; `make bench CASES="wave-tanh five-tanh"` picks cases.
// The case acasxu is `verify prove` on that benchmark, against nnenum; EVERY=10 takes a tenth of it.
// For the cases of claims/cases.json it times `verify range`, and checks the verdicts of `verify prove` too.
// `make bench-paths` times two threads and the slower kernels instead of the peers.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
)

func main() {
	program := flag.String("verify", "bin/verify", "the `program` to time")
	casesFiles := flag.String("cases", "bench/cases.json", "the `files` of cases, with spaces between them")
	peersFolder := flag.String("peers", "bench/peers", "the `folder` of the peers' drivers; empty for none")
	allPaths := flag.Bool("paths", false, "time two threads and each kernel level, and no peer")
	instances := flag.String("instances", "../shared/samples/acasxu/instances.csv", "the `file` that lists ACAS Xu")
	every := flag.Int("every", 1, "take every `n`-th instance of ACAS Xu")
	flag.Parse()
	names := slices.DeleteFunc(slices.Clone(flag.Args()), func(name string) bool { return name == acasXu })
	onlyACASXu, withACASXu := flag.NArg() > 0 && len(names) == 0, flag.NArg() == 0 || len(names) < flag.NArg()
	suites, err := readSuites(strings.Fields(*casesFiles), names)
	if onlyACASXu {
		suites = nil
	}
	for _, s := range suites {
		if *allPaths {
			err = errors.Join(err, comparePaths(os.Stdout, *program, s.problems))
		} else {
			err = errors.Join(err, compare(os.Stdout, *program, s.path, *peersFolder, s.problems))
		}
	}
	if withACASXu && !*allPaths {
		err = errors.Join(err, competition{*instances, max(*every, 1)}.compare(os.Stdout, *program, *peersFolder))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func compare(w io.Writer, program, casesFile, peersFolder string, problems []problem) error {
	fmt.Fprintf(w, "\n%s, in CPU seconds: the median of whole processes for verify, and the solver alone for a peer.\n",
		casesFile)
	fmt.Fprintf(w, "A peer's time-out counts as %.0f s.\n", problems[0].peerLimit().Seconds())
	peers := findPeers(peersFolder, problems[0].File != "", w)
	fmt.Fprintln(w, heading())
	var failed []string
	for _, p := range problems {
		m, err := measure(program, p, bestPath)
		if err != nil {
			fmt.Fprintf(w, "%-20s FAILED: %v\n", p.Name, err)
			failed = append(failed, p.Name)
			continue
		}
		results := map[string]peerResult{}
		for _, peer := range peers {
			if results[peer.name], err = peer.run(casesFile, p); err != nil {
				fmt.Fprintf(w, "Skipping %s: %v\n", peer.name, err)
			}
		}
		fmt.Fprintln(w, row(p, m, results))
	}
	if len(failed) > 0 {
		return errors.New("failed on " + strings.Join(failed, ", "))
	}
	fmt.Fprintln(w, "\nEvery enclosure meets its tolerance and agrees with its reference.")
	return nil
}
