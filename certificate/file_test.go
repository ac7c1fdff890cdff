package certificate_test

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/internal/nettest"
)

func TestCheckersImportNoSearch(t *testing.T) {
	const module = "github.com/minwidth/minwidth/"
	const trusted = `interval|number|piecewise|activation|expr|graph|network|taylor|c99|` +
		`certificate(/\w+)?|claims/spec(/internal/\w+)?|internal/(proof/\w+|atomicfile|cutoff|parallel|spelling)`
	listing, err := exec.Command("go", "list", "-deps", "-f", "{{.ImportPath}} {{len .SFiles}}", "./...").Output()
	require.NoError(t, err)
	require.Contains(t, string(listing), module+"taylor 0")
	for line := range strings.Lines(string(listing)) {
		if line, ours := strings.CutPrefix(strings.TrimSpace(line), module); ours {
			require.Regexp(t, `^(`+trusted+`) `, line, "a checker must import no search")
			require.True(t, strings.HasSuffix(line, " 0"), "%s: a checker must hold no assembly", line)
		}
	}
}

func TestDigestIgnoresOnlyLayout(t *testing.T) {
	c := certified(t, nettest.Parse(t, "tanh 1,0"), "x", "0,1")
	data, err := certificate.Marshal(certificate.KindSup, c.Claim, c.Proof)
	require.NoError(t, err)
	for text, intact := range map[string]bool{
		"\uFEFF" + strings.ReplaceAll(string(data), `":`, "\":\r\n  "): true,
		strings.Replace(string(data), `"tanh"`, `"relu"`, 1):           false,
		strings.Replace(string(data), `"order":`, `"order":1`, 1):      false,
	} {
		file, err := certificate.Parse([]byte(text))
		require.NoError(t, err)
		require.Equal(t, intact, file.Intact())
	}
}

func TestCheckKeepsItsDeadline(t *testing.T) {
	c := certified(t, nettest.Parse(t, "tanh 1,0"), "erf(x)", "0,1")
	c.Proof.Settings = []certificate.Setting{{Precision: 1 << 14, Order: 20}}
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	_, err := c.Check(ctx, certificate.Options{})
	require.ErrorIs(t, err, context.DeadlineExceeded)
}

// FuzzCheck demands that no file makes the checker panic.
func FuzzCheck(f *testing.F) {
	paths, err := filepath.Glob("../testdata/certificates/*.json")
	require.NoError(f, err)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		require.NoError(f, err)
		if len(data) < 1500 && bytes.Contains(data, []byte(`"kind":"sup"`)) {
			f.Add(data)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := certificate.Parse(data)
		if err != nil {
			return
		}
		if c, err := file.Sup(); err == nil {
			ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
			defer cancel()
			if s, err := c.Check(ctx, certificate.Options{Threads: 1}); err != nil {
				require.NotContains(t, err.Error(), "internal error")
			} else if s.Upper != nil {
				require.LessOrEqual(t, s.Lower.Cmp(s.Upper), 0)
			}
		}
	})
}
