package soak

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/network"

	"github.com/minwidth/minwidth/number"
)

var peers = flag.String("peers", "../../bench/peers/time_arb.py", "the script that runs the Arb baseline; empty for none")

// arbNumber is a decimal or a fraction of integers, which is all that Python reads as a Fraction.
const arbNumber = `-?(\d+/\d+|[\d.]+(e-?\d+)?)`

// What the baseline can read.
var (
	arbActivation = regexp.MustCompile(`^(identity|relu|tanh|sigmoid|(leakyrelu|elu|celu|selu|softplus):\d.*)$`)
	arbTarget     = regexp.MustCompile(`^(rot:\d|(x\d|\de|pi|(sin|cos|exp|log|sqrt|abs|relu|tanh|sigmoid)\(|[-+*/^();.]|\d)+)$`)
	arbDomain     = regexp.MustCompile(`^(disk|(x?\[` + arbNumber + `,` + arbNumber + `\])+)$`)
)

func (tr *trial) suitsArb() bool {
	net, isChain := tr.net.(*network.Network)
	if !isChain {
		return false
	}
	for _, l := range net.Layers {
		if len(l.Activations) > 1 || !arbActivation.MatchString(l.Activations[0].String()) {
			return false
		}
	}
	return arbTarget.MatchString(cmp.Or(tr.plain, tr.target)) && arbDomain.MatchString(tr.domain)
}

// compareWithArb gives the baseline a few milliseconds for each problem. Its bounds are true
// even if it runs out of time.
func compareWithArb(t *testing.T, trials []*trial) {
	if *peers == "" {
		t.Skip("-peers names no script")
	}
	if _, err := exec.LookPath("python3"); err != nil {
		skip(t, err)
	}
	if len(trials) == 0 {
		skip(t, "no problem suits it")
	}
	folder := t.TempDir()
	var cases []map[string]string
	for i, tr := range trials {
		name := strconv.Itoa(i)
		require.NoError(t, network.WriteFile(filepath.Join(folder, name+".json"), tr.net))
		cases = append(cases, map[string]string{"name": name, "net": name + ".json", "target": cmp.Or(tr.plain, tr.target), "domain": tr.domain, "tol": "1e-12"})
	}
	list, err := json.Marshal(cases)
	require.NoError(t, err)
	path := filepath.Join(folder, "cases.json")
	require.NoError(t, os.WriteFile(path, list, 0o600))

	command := exec.CommandContext(t.Context(), "python3", "-B", *peers, path, "--timeout", "0.005")
	var complaints strings.Builder
	command.Stderr = &complaints
	output, err := command.Output()
	if firstLine, _, _ := strings.Cut(complaints.String(), "\n"); strings.Contains(firstLine, " is missing: ") {
		skip(t, firstLine)
	}
	require.NoError(t, err, complaints.String())
	for line := range bytes.Lines(output) {
		var answer struct {
			Case         int `json:",string"`
			Lower, Upper string
		}
		require.NoError(t, json.Unmarshal(line, &answer))
		tr := trials[answer.Case]
		t.Run(filepath.Base(tr.t.Name()), func(t *testing.T) {
			tr.t = t
			defer tr.describeFailure()
			lower, err := number.ParseRat(answer.Lower)
			if err != nil {
				t.Skip(err) // an exponent past the limit
			}
			upper, _ := number.ParseRat(answer.Upper) // nil if it is infinite
			tr.requireOverlap("Arb's enclosure", lower, upper)
		})
	}
}

// skip prints its reason, so that a quiet run shows it too.
func skip(t *testing.T, reason any) {
	fmt.Println("Skipping the Arb baseline:", reason)
	t.SkipNow()
}
