package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	// timeLimit ends a run of verify.
	timeLimit   = 60 * time.Second
	memoryLimit = 1 << 30
	// A case is repeated until it has had maxRuns runs or used repeatBudget.
	maxRuns      = 15
	repeatBudget = 5 * time.Second
)

// measurement describes whole runs of verify.
type measurement struct {
	cpu, wall time.Duration // the medians
	peak      int64         // the most resident bytes of any run; 0 if the system does not say
	runs      int
	boxes     int64
}

func cpuTime(ended *os.ProcessState) time.Duration { return ended.UserTime() + ended.SystemTime() }

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}

// arguments ask of a claims file only its ranges, as its peer is asked.
func (p problem) arguments(way path) []string {
	question := []string{"certify", p.Net, "--target", p.Target, "--domain", p.Domain, "--tol", p.Tol}
	if p.File != "" {
		question = []string{"range", p.File}
	}
	return append(question, "--threads", strconv.Itoa(way.threads), "--timeout", timeLimit.String(), "--json")
}

func (p problem) checkOutput(r report, output []byte) error {
	if p.File != "" {
		return p.checkClaims(output, nil)
	}
	return p.check(r)
}

// measure times the program on a case and checks the answer of every run.
func measure(program string, p problem, way path) (m measurement, err error) {
	if p.File != "" {
		// The exit code says no more than the verdicts do.
		output, runErr := exec.Command(program, "prove", p.File, "--timeout", timeLimit.String(), "--json").Output()
		if err := p.checkClaims(output, p.Claims); err != nil {
			return m, errors.Join(err, runErr)
		}
	}
	var cpus, walls []time.Duration
	for begin := time.Now(); len(walls) < maxRuns && time.Since(begin) < repeatBudget; {
		command := exec.Command(program, p.arguments(way)...)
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
		if err := cmp.Or(p.checkOutput(r, output), runErr); err != nil {
			return m, err
		}
		cpus = append(cpus, cpuTime(command.ProcessState))
		m.peak, m.boxes = max(m.peak, peakMemory(command.ProcessState)), r.Boxes
	}
	if m.peak > memoryLimit {
		return m, fmt.Errorf("verify used %d MiB, above the limit of %d", m.peak>>20, memoryLimit>>20)
	}
	m.cpu, m.wall, m.runs = median(cpus), median(walls), len(walls)
	return m, nil
}
