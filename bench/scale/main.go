//go:build unix

// Scale runs verify on large inputs and prints the CPU time and peak memory of each run, as the
// table of docs/scale.md. It fails if a run has the wrong exit code or takes over 1 GiB.
package main

import (
	"bufio"
	"cmp"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
)

const (
	square = " --domain [-1,1]^2"
	// ridge has a level error with a kink on a whole surface, which keeps millions of boxes open.
	ridge = "certify zero.json --target abs(x1*x2+x3*x4)-abs(x1*x2+x3*x4+1e-20)+1 --domain [-1,1]^4 --timeout 40s"
	zero  = `{"format": "minwidth-network", "version": 1, "layers": [{"weights": [[0, 0, 0, 0]], "bias": [0], "activation": "identity"}]}`
)

var runs = []struct {
	exit int
	args string
}{
	{0, "inspect depth-10k.json"},
	{0, "inspect depth-100k.json"},
	{0, "inspect weights-1m.json"},
	{0, "inspect weights-10m.json"},
	{0, "eval depth-10k.json --at 0.3,0.1"},
	{0, "eval depth-100k.json --at 0.3,0.1"},
	{0, "eval weights-1m.json --at 0.3,0.1"},
	{0, "eval weights-10m.json --at 0.3,0.1"},
	{0, "convert depth-10k.json --out out.onnx"},
	{0, "convert depth-100k.json --out out.onnx"},
	{0, "convert weights-1m.json --out out.onnx"},
	{0, "convert weights-10m.json --out out.onnx"},
	{0, "certify weights-1m.json --target x" + square},
	{0, "certify weights-1m.json --against shifted-1m.json" + square},
	{1, "certify depth-10k.json --target x --eps 0.1" + square},
	{1, "certify depth-100k.json --target x --eps 0.1" + square},
	{0, "bound --act elu --eps 1e-3 --interval -9,inf"},
	{0, "bound --act elu --eps 1e-4 --interval -9,inf"},
	{0, "bound --act leakyrelu --eps 1e-3 --interval -9,inf"},
	{0, "bound --act leakyrelu --eps 1e-4 --interval -9,inf"},
	{0, "range weights-1m.json" + square + " --certificate range.json"},
	{0, "check range.json --float64"},
	{0, "range tanh-128.json --of diff(y1,x,x)+diff(y1,y,y)" + square},
	{0, "range relu-128.json --of diff(y1,x)" + square},
	{0, "range tanh-128.json --float32" + square},
	{0, "prove claims-1000.claims"},
	{0, "range ranges-1000.claims"},
	{0, "range loop-20.claims"},
	{0, "range table-100.claims"},
	{0, "range table-1000.claims"},
	{0, "certify weights-1m.json --target x+3 --rel 2" + square},
	{0, "convert weights-1m.json --out net.c" + square},
	{0, "train --target exp(x) --domain -2,2 --act tanh --eps 1e-3 --width 1..160 --depth 1..4"},
	{2, "prove claims-over.claims"},
	{2, "range text-over.claims"},
	{2, "range calls-over.claims"},
	{2, "range table-over.claims"},
	{2, "train --target exp(x) --domain -2,2 --width 1..160 --depth 1..40"},
	{2, "inspect depth-over.json"},
	{2, "inspect weights-11m.json"},
	{2, "inspect /dev/zero"},
	{3, ridge + " --tol 1e-12"},
	{3, ridge + " --tol 1e-12 --certificate proof.json"},
}

func main() {
	program := flag.String("verify", "bin/verify", "the program to measure")
	only := flag.String("only", "", "keep the runs whose arguments match this pattern")
	flag.Parse()
	pattern, err := regexp.Compile(*only)
	if err == nil {
		err = measureAll(*program, pattern)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func measureAll(program string, only *regexp.Regexp) error {
	program, err := filepath.Abs(program)
	if err != nil {
		return err
	}
	folder, err := os.MkdirTemp("", "scale")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	for name, write := range texts {
		err = errors.Join(err, create(filepath.Join(folder, name), write))
	}
	for name, shape := range networks {
		err = errors.Join(err, create(filepath.Join(folder, name), shape.write))
	}
	if err != nil {
		return err
	}
	fmt.Println("| Command | Exit | CPU seconds | Peak MiB |\n|---|---|---|---|")
	for _, run := range runs {
		if !only.MatchString(run.args) {
			continue
		}
		command := exec.Command(program, strings.Fields(run.args)...)
		command.Dir = folder
		output, failure := command.CombinedOutput()
		state := command.ProcessState
		if state == nil {
			return failure
		}
		peak := peakMiB(state)
		fmt.Printf("| `%s` | %d | %.2f | %d |\n", strings.Replace(run.args, ridge, "RIDGE", 1), state.ExitCode(), (state.UserTime() + state.SystemTime()).Seconds(), peak)
		if state.ExitCode() != run.exit || peak > 1024 {
			err = errors.Join(err, fmt.Errorf("%s: want exit code %d within 1 GiB:\n%s", run.args, run.exit, output))
		}
	}
	return err
}

// create streams a file: a child's peak memory counts that of its parent at the fork.
func create(path string, write func(w *bufio.Writer)) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	w := bufio.NewWriter(file)
	write(w)
	return cmp.Or(w.Flush(), file.Close())
}

func peakMiB(state *os.ProcessState) int {
	peak := int(state.SysUsage().(*syscall.Rusage).Maxrss) >> 10
	if runtime.GOOS == "darwin" { // it counts bytes, and the others KiB
		return peak >> 10
	}
	return peak
}
