package certificate_test

import (
	"context"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/internal/nettest"
)

func TestCheckTakesEveryKind(t *testing.T) {
	paths, err := filepath.Glob("../testdata/certificates/*.json")
	require.NoError(t, err)
	files := map[certificate.Kind]*certificate.File{}
	for _, path := range paths {
		file, err := certificate.ReadFile(path)
		require.NoError(t, err)
		if other := files[file.Kind]; other == nil || len(file.Proof) < len(other.Proof) {
			files[file.Kind] = file
		}
	}
	require.GreaterOrEqual(t, len(files), 4)
	for kind, file := range files {
		_, err := certificate.Check(t.Context(), file, certificate.Options{})
		require.NoError(t, err, kind)
		_, err = certificate.Check(t.Context(), file, certificate.Options{Net: nettest.Parse(t, "tanh 17,19")})
		require.ErrorAs(t, err, new(*certificate.InvalidError), kind)
	}
	_, err = certificate.Check(t.Context(), &certificate.File{Kind: "other"}, certificate.Options{})
	require.ErrorContains(t, err, "is unknown")

	ended, cancel := context.WithCancel(t.Context())
	cancel()
	report, err := certificate.Check(ended, files[certificate.KindFit], certificate.Options{})
	require.NoError(t, err)
	require.IsType(t, new(certificate.Unfinished), report)
	assert.Equal(t, certificate.Undecided, report.Conclusion())
	assert.Regexp(t, `checked: 0 of \d+ cells`, report)
}

func TestStoppedCheckCountsItsCells(t *testing.T) {
	sup := certified(t, nettest.Parse(t, "tanh 1,0"), "x", "0,1")
	file, err := certificate.NewFile(certificate.KindSup, sup.Claim, sup.Proof)
	require.NoError(t, err)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	report, err := certificate.Check(ended, file, certificate.Options{})
	require.NoError(t, err)
	stopped, ok := report.(*certificate.SupReport)
	require.True(t, ok)
	assert.Equal(t, certificate.Undecided, stopped.Conclusion())
	assert.Equal(t, certificate.ReasonUnchecked, stopped.Reason)
	assert.Regexp(t, `^(no|\d+ of \d+) cells$`, stopped.Checked)
	assert.Nil(t, stopped.Statement.Upper)
}
