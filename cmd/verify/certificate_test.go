package main

import (
	"encoding/json"
	"math/big"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// checkCertificate returns the verdict and the bounds that check prints.
func checkCertificate(t *testing.T, path string) (a struct{ Verdict, Lower, Upper string }) {
	t.Helper()
	output, _ := exec.CommandContext(t.Context(), "verify", "check", path, "--json").Output() // the verdict says more than the exit code
	require.NoError(t, json.Unmarshal(output, &a), path)
	return a
}

func TestKilledRunsResume(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	net, path := filepath.Join(folder, "net.json"), filepath.Join(folder, "proof.json")
	require.NoError(t, os.WriteFile(net, []byte(`{"format": "minwidth-network", "version": 1,
		"layers": [{"weights": [[0]], "bias": [0], "activation": "identity"}]}`), 0o600))
	// The target is sin(10x), so the sup is 1.
	certify := func(flags ...string) *exec.Cmd {
		args := []string{"certify", net, "--target", "2*sin(5*x)*cos(5*x)", "--domain", "0,2", "--threads", "1"}
		return exec.CommandContext(t.Context(), "verify", append(args, flags...)...)
	}
	requireSound := func(verdict string) {
		a, one := checkCertificate(t, path), big.NewRat(1, 1)
		require.Equal(t, verdict, a.Verdict)
		lower, _ := new(big.Rat).SetString(a.Lower)
		require.LessOrEqual(t, lower.Cmp(one), 0)
		if upper, finite := new(big.Rat).SetString(a.Upper); finite {
			require.GreaterOrEqual(t, upper.Cmp(one), 0)
		}
	}

	rng := rand.New(rand.NewPCG(1, 2))
	for _, flag := range []string{"--certificate", "--resume", "--resume", "--resume"} {
		command := certify("--tol", "1e-2000", flag, path)
		require.NoError(t, command.Start())
		require.Eventually(t, func() bool { _, err := os.Stat(path); return err == nil }, time.Minute, time.Millisecond)
		time.Sleep(time.Duration(rng.IntN(200)) * time.Millisecond)
		require.NoError(t, command.Process.Kill())
		require.Error(t, command.Wait())
		requireSound("undecided")
	}
	require.NoError(t, certify("--tol", "1e-20", "--resume", path).Run())
	requireSound("enclosed")
}

// The files are never made again: each must check for as long as its version is read. A name
// ends in its verdict.
func TestKeptCertificatesCheck(t *testing.T) {
	t.Parallel()
	paths, err := filepath.Glob("../../testdata/certificates/*.json")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		require.True(t, strings.HasSuffix(path, "-"+checkCertificate(t, path).Verdict+".json"), path)
	}
}

func TestChangedLemmasAreInvalid(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, old, changed string }{
		{"turn-refuted", `"margin":"480903/480904"`, `"margin":"1.0001"`},
		{"turn-refuted", `sin(5*x)`, `sin(x)`},
		{"turn-refuted", `"domain":"[-1,1]"`, `"domain":"[-0.3,0.3]"`},
		{"turn-refuted", `"fall":["-0.9423828125","0.9423828125"]`, `"fall":["0.314453125","-0.314453125"]`},
		{"crossing-collision-proved", `"activation":"relu"`, `"activation":"identity"`},
		{"fit-proved", `"lower":"2/45"`, `"lower":"0.04445"`},
		{"fit-proved", `"upper":"2/45"`, `"upper":"0.04444"`},
		{"fit-proved", `"target_slope":"0.2"`, `"target_slope":"0.19"`},
		{"crossing-product-proved", `"margin":"`, `"margin":"1`},
		{"crossing-winding-proved", `;`, `;x+0*`},
		{"crossing-miranda-proved", `"domain":"[-2,2]`, `"domain":"[0,2]`},
	} {
		sound, err := os.ReadFile("../../testdata/certificates/v1-" + c.name + ".json")
		require.NoError(t, err)
		path := filepath.Join(t.TempDir(), "changed.json")
		require.NoError(t, os.WriteFile(path, []byte(strings.Replace(string(sound), c.old, c.changed, 1)), 0o600))
		require.Equal(t, "invalid", checkCertificate(t, path).Verdict, c)
	}
}
