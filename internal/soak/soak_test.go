package soak

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"runtime/pprof"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/internal/vector"
)

var (
	first    = flag.Uint64("first", 0, "the first seed")
	problems = flag.Uint64("problems", 100, "the number of seeds")
	budget   = flag.Duration("budget", 2*time.Millisecond, "the CPU time after which a search is stopped, for each 400 weights")
	kernels  = flag.String("kernels", "", "the vector kernels that must be in use: portable, AVX2 or AVX-512")
)

// hang is the CPU time after which a problem counts as one.
const hang = time.Minute

func TestDifferential(t *testing.T) {
	if *kernels != "" {
		if !slices.ContainsFunc(vector.Available(), func(l vector.Level) bool { return l.String() == *kernels }) {
			t.Skipf("this processor does not run the %s kernels", *kernels)
		}
		require.Equal(t, *kernels, vector.Best().String())
	}
	counts, start := tally{}, cpuTime()
	var forArb []*trial
	var slowest time.Duration
	var slowestSeed uint64
	for i := range *problems {
		seed, before := *first+i, cpuTime()
		passed := t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			tr := try(t, seed, counts)
			if tr.suitsArb() && (i < 1000 || tr.oneIn(10)) {
				forArb = append(forArb, tr)
			}
		})
		if !passed {
			counts.add("failed", familyOf(seed).name)
			fmt.Println("seed", seed, "failed") // package testing reports only at the end
		}
		if took := cpuTime() - before; took > slowest {
			slowest, slowestSeed = took, seed
		}
		if (i+1)%5000 == 0 {
			fmt.Printf("%d problems in %.0f s of CPU\n", i+1, (cpuTime() - start).Seconds())
		}
	}
	t.Run("Arb", func(t *testing.T) { compareWithArb(t, forArb) })
	fmt.Printf("%s%d problems on the %s kernels in %.1f s of CPU; the slowest, seed %d, took %.2f s\n",
		counts, *problems, vector.Best(), (cpuTime() - start).Seconds(), slowestSeed, slowest.Seconds())
}

// try labels its goroutines, so that under GODEBUG=tracebacklabels=1 a crash in any names the seed.
func try(t *testing.T, seed uint64, counts tally) (tr *trial) {
	pprof.Do(t.Context(), pprof.Labels("seed", fmt.Sprint(seed)), func(ctx context.Context) {
		tr = newTrial(t, seed, counts)
		// The second limit is for a deadlock, which takes no CPU time.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 30*hang)
		defer cancel()
		ctx, stop := withCPULimit(ctx, hang)
		defer stop()
		defer context.AfterFunc(ctx, func() { panic(fmt.Sprintf("seed %d hangs\n%s", seed, tr)) })()
		defer tr.describeFailure()
		tr.run(*budget * time.Duration(1+tr.net.Parameters()/400))
	})
	return tr
}

// withCPULimit ends the context once the process has used that much more CPU time.
func withCPULimit(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	end := cpuTime() + limit
	go func() {
		defer cancel()
		for left := limit; left > 0; left = end - cpuTime() {
			select {
			case <-ctx.Done():
				return
			case <-time.After(left):
			}
		}
	}()
	return ctx, cancel
}

// tally counts events by name.
type tally map[string]int

func (c tally) add(group, name string) { c[fmt.Sprintf("%-7s %s", group, name)]++ }

func (c tally) String() (text string) {
	for _, name := range slices.Sorted(maps.Keys(c)) {
		text += fmt.Sprintf("%8d  %s\n", c[name], name)
	}
	return text
}
