package main

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// acasXu is the name of the case, acasXuGoal the speed-up to reach, and instanceLimit the
// competition's time for one instance.
const (
	acasXu        = "acasxu"
	acasXuGoal    = 150
	instanceLimit = "116"
)

// competition is a benchmark in VNN-LIB, of which every n-th instance is taken.
type competition struct {
	// instances is the path of a CSV file with a network, a property, a time limit and an answer in each row.
	instances string
	every     int
}

// tally sums the CPU time of one program's runs.
type tally struct {
	count, unanswered int
	total, longest    time.Duration
	slowest           string
}

func (t *tally) add(net, property string, cpu time.Duration) {
	if t.count, t.total = t.count+1, t.total+cpu; cpu >= t.longest {
		t.longest, t.slowest = cpu, filepath.Base(property)+" on "+filepath.Base(net)
	}
}

func (t tally) String() string {
	return fmt.Sprintf("%8.2f s for %d instances, %d unanswered; the longest %.2f s, %s",
		t.total.Seconds(), t.count, t.unanswered, t.longest.Seconds(), t.slowest)
}

// compare times verify, and nnenum if it is at hand. It fails unless verify gives every published answer.
func (c competition) compare(w io.Writer, program, peersFolder string) error {
	data, err := os.ReadFile(c.instances)
	if err != nil {
		fmt.Fprintf(w, "Skipping ACAS Xu: %v\n", err)
		return nil
	}
	reader := csv.NewReader(bytes.NewReader(data))
	reader.FieldsPerRecord = 4
	rows, err := reader.ReadAll()
	if err != nil {
		return fmt.Errorf("%s: %w", c.instances, err)
	}
	ours, err := c.timeVerify(program, rows)
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "\nACAS Xu, in CPU time on one thread. Every answer of verify is the published one.\nverify %v\n", ours)
	if peersFolder == "" || os.Getenv("NNENUM") == "" {
		fmt.Fprintln(w, "Skipping nnenum: it needs the peers' folder, and NNENUM to name the src folder of its copy")
		return nil
	}
	theirs, err := c.timeNNEnum(peersFolder)
	if err != nil {
		return fmt.Errorf("nnenum: %w", err)
	}
	fmt.Fprintf(w, "nnenum %v\nverify is %.0f times as fast, and the goal is %d.\n",
		theirs, theirs.total.Seconds()/ours.total.Seconds(), acasXuGoal)
	return nil
}

func (c competition) timeVerify(program string, rows [][]string) (t tally, err error) {
	scratch, err := os.MkdirTemp("", "bench")
	if err != nil {
		return t, err
	}
	defer os.RemoveAll(scratch)
	folder := filepath.Dir(c.instances)
	for i := 0; i < len(rows); i += c.every {
		net, property, published := rows[i][0], rows[i][1], rows[i][3]
		results := filepath.Join(scratch, strconv.Itoa(i))
		command := exec.Command(program, "prove", filepath.Join(folder, net), filepath.Join(folder, property),
			"--threads", "1", "--timeout", instanceLimit+"s", "--results", results)
		output, runErr := command.CombinedOutput()
		text, err := os.ReadFile(results)
		if err != nil {
			return t, fmt.Errorf("%s on %s has no answer (%w) %s", property, net, cmp.Or(runErr, err), output)
		}
		if answer, _, _ := strings.Cut(string(text), "\n"); answer != published {
			return t, fmt.Errorf("%s on %s is %s, but the published answer is %s", property, net, answer, published)
		}
		t.add(net, property, cpuTime(command.ProcessState))
	}
	return t, nil
}

func (c competition) timeNNEnum(peersFolder string) (t tally, err error) {
	command := exec.Command("python3", "-B", filepath.Join(peersFolder, "time_nnenum.py"), c.instances,
		"--timeout", instanceLimit, "--every", strconv.Itoa(c.every))
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err != nil {
		return t, err
	}
	for line := range bytes.Lines(output) {
		var result struct {
			Net, Property, Answer string
			CPU                   float64
		}
		if err := json.Unmarshal(line, &result); err != nil {
			return t, err
		}
		if t.add(result.Net, result.Property, time.Duration(result.CPU*float64(time.Second))); result.Answer == "none" {
			t.unanswered++
		}
	}
	return t, nil
}
