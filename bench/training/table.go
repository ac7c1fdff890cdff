package main

import (
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/minwidth/minwidth/train/experiments"
)

// tableLimit is the target for all five rows together.
const tableLimit = 60 * time.Second

// timeTable times the rows of Table 2, where rot_k has depth 2k, from each seed, and then one
// layer shallower. It returns the median time for rot_2 at the paper's depth.
func timeTable(v verify, seeds int) (time.Duration, error) {
	fmt.Printf("Table 2: seconds of wall time on %d cores, certification included.\n\n", runtime.NumCPU())
	fmt.Printf("%-16s %7s %7s %7s %7s %7s %8s\n", "", "k=2", "k=3", "k=4", "k=5", "k=6", "together")
	var rot2, totals []time.Duration
	for seed := range seeds {
		first, total, err := timeRows(v, fmt.Sprint("seed ", seed), 0, seed)
		if err != nil {
			return 0, err
		}
		rot2, totals = append(rot2, first), append(totals, total)
	}
	if _, _, err := timeRows(v, "one layer less", 1, 0); err != nil {
		return 0, err
	}
	slowest := slices.Max(totals)
	fmt.Printf("\nThe slowest seed took %.1f s %s.\n", slowest.Seconds(), against(slowest <= tableLimit, "60 s"))
	slices.Sort(rot2)
	return rot2[len(rot2)/2], nil
}

func timeRows(v verify, label string, fewer, seed int) (first, total time.Duration, err error) {
	fmt.Printf("%-16s", label)
	for k := 2; k <= 6; k++ {
		a, err := v.run("", rotation(k, 2*k-fewer, fmt.Sprint("--seed ", seed)))
		if err != nil {
			return 0, 0, err
		}
		if !a.Found {
			return 0, 0, fmt.Errorf("%s did not meet the goal", a.Command)
		}
		if total += a.wall; k == 2 {
			first = a.wall
		}
		fmt.Printf(" %7.3f", a.wall.Seconds())
	}
	fmt.Printf(" %8.2f\n", total.Seconds())
	return first, total, nil
}

func showKept() error {
	runs, err := experiments.Kept()
	if err != nil {
		return err
	}
	fmt.Println("\nKept in testdata/trained, as recorded; the tests recompute these figures.")
	for _, r := range runs {
		fmt.Printf("  %s, width %d, depth %2d: losses %.2e and %.2e, sup error at most %s\n",
			r.Target, r.Width, r.Depth, r.TrainMSE, r.ValidationMSE, r.Upper)
	}
	return nil
}
