//go:build unix

// Scale runs verify on large inputs and prints the CPU time and peak memory of each run, as the
// table of docs/scale.md. It fails if a run has the wrong exit code or takes over 1 GiB.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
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
	{2, "inspect depth-over.json"},
	{2, "inspect weights-11m.json"},
	{2, "inspect /dev/zero"},
	{3, ridge + " --tol 1e-12"},
	{3, ridge + " --tol 1e-12 --certificate proof.json"},
}

func main() {
	program := flag.String("verify", "bin/verify", "the program to measure")
	only := flag.String("only", "", "keep the runs whose arguments hold this text")
	flag.Parse()
	if err := measureAll(*program, *only); err != nil {
		log.Fatal(err)
	}
}

func measureAll(program, only string) error {
	program, err := filepath.Abs(program)
	if err != nil {
		return err
	}
	folder, err := os.MkdirTemp("", "scale")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	err = os.WriteFile(filepath.Join(folder, "zero.json"), []byte(zero), 0o600)
	for name, shape := range networks {
		err = errors.Join(err, shape.write(filepath.Join(folder, name)))
	}
	if err != nil {
		return err
	}
	fmt.Println("| Command | Exit | CPU seconds | Peak MiB |\n|---|---|---|---|")
	for _, run := range runs {
		if !strings.Contains(run.args, only) {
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

func peakMiB(state *os.ProcessState) int {
	peak := int(state.SysUsage().(*syscall.Rusage).Maxrss) >> 10
	if runtime.GOOS == "darwin" { // it counts bytes, and the others KiB
		return peak >> 10
	}
	return peak
}
