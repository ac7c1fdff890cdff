package main

import (
	_ "embed" // for adam.py
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"time"
)

//go:embed adam.py
var adamScript string

const (
	// timedSteps is too few to reach the goal, so that every one is taken.
	timedSteps = 20_000
	// A short run times PyTorch's step. The long one ends at the goal or at its limit.
	shortRun, longRun = 3 * time.Second, 10 * time.Minute
)

// torchRun is what adam.py prints.
type torchRun struct {
	Found   bool    `json:"found"`
	Steps   int     `json:"steps"`
	Seconds float64 `json:"seconds"`
}

func runTorch(python string, threads int, limit time.Duration) (r torchRun, err error) {
	command := exec.Command(python, "-c", adamScript, "0", fmt.Sprint(threads), fmt.Sprint(limit.Seconds()))
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err != nil {
		return r, fmt.Errorf("PyTorch did not run: %w", err)
	}
	err = json.Unmarshal(output, &r)
	return r, err
}

// compareAdam times a step on one thread and on all, and then the whole recipe for rot_2 with
// the count that suits PyTorch better.
func compareAdam(v verify, python string, rot2 time.Duration) error {
	fmt.Println("\nOne Adam step for rot_2 at width 4 and depth 4:")
	counts := slices.Compact([]int{1, runtime.NumCPU()})
	var ours, theirs []float64
	for _, threads := range counts {
		a, err := v.run("", rotation(2, 4, fmt.Sprintf("--optimizer adam --steps %d --threads %d", timedSteps, threads)))
		if err != nil {
			return err
		}
		ours = append(ours, a.wall.Seconds()/timedSteps)
		fmt.Printf("  threads %d: verify %4.0f µs\n", threads, 1e6*ours[len(ours)-1])
		if python == "" {
			continue
		}
		r, err := runTorch(python, threads, shortRun)
		if err != nil {
			return err
		}
		theirs = append(theirs, r.Seconds/float64(r.Steps))
		fmt.Printf("  threads %d: PyTorch %4.0f µs\n", threads, 1e6*theirs[len(theirs)-1])
	}
	if python == "" {
		fmt.Println("Skipping PyTorch: no Python was given.")
		return nil
	}
	ratio := slices.Min(theirs) / slices.Min(ours)
	fmt.Printf("Best against best, our step is %.1fx faster %s.\n", ratio, against(ratio >= 5, "5x"))

	r, err := runTorch(python, counts[slices.Index(theirs, slices.Min(theirs))], longRun)
	if err != nil {
		return err
	}
	outcome := "met the goal"
	if !r.Found {
		outcome = "had not met the goal"
	}
	ratio = r.Seconds / rot2.Seconds()
	fmt.Printf("\nPyTorch %s for rot_2 after %d steps and %.1f s; verify train takes %.3f s, %.0fx less %s.\n",
		outcome, r.Steps, r.Seconds, rot2.Seconds(), ratio, against(ratio >= 100, "100x"))
	return nil
}
