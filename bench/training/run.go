package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/minwidth/minwidth/train/experiments"
)

// verify is the path of the program.
type verify string

// answer is what one run printed, and the wall time of its whole process.
type answer struct {
	experiments.Run
	Found bool `json:"found"`
	wall  time.Duration
}

// run runs a command line that starts with "verify" and has no quotes, in a folder.
func (v verify) run(folder, line string) (a answer, err error) {
	command := exec.Command(string(v), append(strings.Fields(line)[1:], "--json")...)
	var complaint strings.Builder
	command.Dir, command.Stderr = folder, &complaint
	start := time.Now()
	// An undecided run exits with 3, and still answers.
	output, runErr := command.Output()
	a.Command, a.wall = line, time.Since(start)
	if err := json.Unmarshal(output, &a); err != nil {
		return a, fmt.Errorf("%s: no answer (%w) %s", line, cmp.Or(runErr, err), strings.TrimSpace(complaint.String()))
	}
	return a, nil
}

// rotation returns the command that trains rot_k at width 4.
func rotation(k, depth int, flags string) string {
	return fmt.Sprintf("verify train --target rot:%d --domain disk --width 4 --depth %d %s", k, depth, flags)
}

// record runs the commands of a file in its folder, and writes it again with one run to a line.
func record(v verify, file string) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	var runs []experiments.Run
	if err := json.Unmarshal(data, &runs); err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	lines := make([]string, len(runs))
	for i, run := range runs {
		a, err := v.run(filepath.Dir(file), run.Command)
		if err != nil {
			return err
		}
		line, err := json.Marshal(a.Run)
		if err != nil {
			return err
		}
		lines[i] = string(line)
		fmt.Printf("%6.1f s  %s\n", a.wall.Seconds(), line)
	}
	return os.WriteFile(file, []byte("[\n"+strings.Join(lines, ",\n")+"\n]\n"), 0o644)
}
