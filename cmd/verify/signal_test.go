//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSignalLeavesTrueBounds(t *testing.T) {
	const attained = 3.63601120640e-4 // the error at a known point, from bench/cases.json
	net, err := os.ReadFile("../../bench/nets/five-tanh.json")
	require.NoError(t, err)
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			command := exec.CommandContext(t.Context(), "verify", "certify", "/dev/stdin", "--json", "--tol", "1e-300",
				"--target", "sin(x1+x2)*x3+cos(x4)*x5", "--domain", "[-1,1]^5", "--timeout", "1m")
			var stdout, stderr bytes.Buffer
			command.Stdout, command.Stderr = &stdout, &stderr
			stdin, err := command.StdinPipe()
			require.NoError(t, err)
			require.NoError(t, command.Start())
			// More than a pipe holds: once it is written, the program is reading and handles signals.
			_, err = stdin.Write(append(bytes.Repeat([]byte{' '}, 1<<21), net...))
			require.NoError(t, err)
			require.NoError(t, stdin.Close())
			time.Sleep(200 * time.Millisecond)

			sent := time.Now()
			require.NoError(t, command.Process.Signal(signal))
			require.Error(t, command.Wait())
			assert.Less(t, time.Since(sent), 10*time.Second)
			assert.Equal(t, 3, command.ProcessState.ExitCode())
			assert.Empty(t, stderr.String())

			var answer struct{ Verdict, Lower, Upper, Reason string }
			require.NoError(t, json.Unmarshal(stdout.Bytes(), &answer))
			assert.Equal(t, "undecided", answer.Verdict)
			assert.Contains(t, answer.Reason, "interrupt")
			lower, err := strconv.ParseFloat(answer.Lower, 64)
			require.NoError(t, err)
			upper, err := strconv.ParseFloat(answer.Upper, 64)
			require.NoError(t, err)
			assert.LessOrEqual(t, lower, upper)
			assert.GreaterOrEqual(t, upper, attained)
		})
	}
}

func TestClosedPipeIsAnError(t *testing.T) {
	reader, writer, err := os.Pipe()
	require.NoError(t, err)
	defer writer.Close()
	require.NoError(t, reader.Close())
	command := exec.Command("verify", "inspect", "../../testdata/appendix-c.json")
	var stderr strings.Builder
	command.Stdout, command.Stderr = writer, &stderr
	require.Error(t, command.Run())
	assert.Equal(t, 2, command.ProcessState.ExitCode())
	assert.Contains(t, stderr.String(), "cannot print the result")
}
