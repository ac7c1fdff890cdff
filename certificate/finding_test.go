package certificate_test

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/certificate"
)

func TestVerdicts(t *testing.T) {
	for _, c := range []struct {
		eps, tol, lower, upper, allowance string
		want                              certificate.Verdict
	}{
		{"1/3", "", "0", "1/3", "", certificate.Proved},
		{"1/3", "", "1/3", "1", "", certificate.Undecided},
		{"1/3", "", "0.33333333333333333333333333333333333333334", "inf", "", certificate.Refuted},
		{"", "", "0.999", "1", "", certificate.Enclosed},
		{"", "", "0.9989", "1", "", certificate.Undecided},
		{"", "0.5", "0.5", "1", "", certificate.Enclosed},
		// The allowance counts against eps, but neither for a refutation nor against the tolerance.
		{"1", "", "0.9", "1.1", "0.2", certificate.Undecided},
		{"1", "", "0.9", "1", "0.1", certificate.Proved},
		{"", "", "1e-50", "1.00000000000000000000000000000000000000000000000001", "1", certificate.Enclosed},
		{"", "", "0", "1.0001", "1", certificate.Undecided},
	} {
		claim := certificate.Claim{Eps: c.eps, Tol: c.tol, Lower: c.lower, Upper: c.upper, Allowance: c.allowance, Witness: []string{"0"}}
		exact, err := claim.Finding()
		require.NoError(t, err)
		require.Equal(t, c.want, exact.Verdict(), c)

		claim.State(exact)
		written, err := claim.Finding()
		require.NoError(t, err)
		require.Equal(t, c.want, written.Verdict(), c)
		require.LessOrEqual(t, written.Lower.Cmp(exact.Lower), 0, c)
		require.True(t, written.Upper == nil || written.Upper.Cmp(exact.Upper) >= 0, c)

		exact.Witness = nil
		require.Equal(t, certificate.Undecided, exact.Verdict(), c)
	}
}

func TestNegativeNumbersAreRefused(t *testing.T) {
	for _, claim := range []certificate.Claim{
		{Lower: "-1", Upper: "1"}, {Lower: "0", Upper: "1", Eps: "-1"}, {Lower: "0", Upper: "1", Allowance: "-1"},
	} {
		_, err := claim.Finding()
		require.ErrorContains(t, err, "must not be negative")
	}
}

func TestExtremeBoundsAreWeakened(t *testing.T) {
	tiny, huge := new(big.Float).SetMantExp(big.NewFloat(1), -1<<30), new(big.Float).SetMantExp(big.NewFloat(1), 1<<30)
	require.Zero(t, certificate.Below(tiny).Sign())
	require.Nil(t, certificate.Above(huge))
	require.Nil(t, certificate.Above(new(big.Float).SetInf(false)))
	var claim certificate.Claim
	for _, f := range []certificate.Finding{{Lower: certificate.Below(huge)}, {Lower: new(big.Rat), Upper: certificate.Above(tiny)}} {
		claim.State(f)
		written, err := claim.Finding()
		require.NoError(t, err)
		require.True(t, written.Lower.Sign() > 0 || written.Upper.Sign() > 0)
	}
}
