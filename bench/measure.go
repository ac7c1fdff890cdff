package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	// timeLimit ends a run of any program, and is the time that such a run counts for.
	timeLimit   = 60 * time.Second
	memoryLimit = 1 << 30
	// A case is repeated until it has had maxRuns runs or used repeatBudget.
	maxRuns      = 15
	repeatBudget = 5 * time.Second
)

// measurement describes whole runs of verify.
type measurement struct {
	wall  time.Duration // the median
	peak  int64         // the most resident bytes of any run; 0 if the system does not say
	runs  int
	boxes int64
}

// measure times the program on a case and checks the answer of every run.
func measure(program string, p problem, way path) (m measurement, err error) {
	var walls []time.Duration
	for begin := time.Now(); len(walls) < maxRuns && time.Since(begin) < repeatBudget; {
		command := exec.Command(program, "certify", p.Net, "--target", p.Target, "--domain", p.Domain,
			"--tol", p.Tol, "--threads", strconv.Itoa(way.threads), "--timeout", timeLimit.String(), "--json")
		command.Env = append(os.Environ(), "GODEBUG="+way.disabled)
		// A pipe, unlike a terminal, is shown no progress.
		var complaint strings.Builder
		command.Stderr = &complaint
		start := time.Now()
		output, runErr := command.Output()
		walls = append(walls, time.Since(start))

		var r report
		if err := json.Unmarshal(output, &r); err != nil {
			return m, fmt.Errorf("no answer (%w) %s", cmp.Or(runErr, err), strings.TrimSpace(complaint.String()))
		}
		if err := cmp.Or(p.check(r), runErr); err != nil {
			return m, err
		}
		m.peak, m.boxes = max(m.peak, peakMemory(command.ProcessState)), r.Boxes
	}
	if m.peak > memoryLimit {
		return m, fmt.Errorf("verify used %d MiB, above the limit of %d", m.peak>>20, memoryLimit>>20)
	}
	slices.Sort(walls)
	m.wall, m.runs = walls[len(walls)/2], len(walls)
	return m, nil
}
