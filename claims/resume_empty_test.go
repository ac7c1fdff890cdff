package claims_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/claims"
	"github.com/minwidth/minwidth/claims/spec"
)

func TestADomainWithinTheClosedLeavesIsNotEmpty(t *testing.T) {
	source, err := spec.FromFile("thin.claims", []byte("input x in [0, 1]\nwhere (x - 1/7)^2 <= 1e-12\nclaim x < 0.6\n"))
	require.NoError(t, err)
	s, err := source.Compile(t.Context(), nil)
	require.NoError(t, err)
	first, err := claims.Prove(t.Context(), source, s, claims.Options{Record: true})
	require.NoError(t, err)

	// As if the run had stopped after the lower half, which holds all of the domain.
	past := first.Certificate
	past.Claim.Answers.Claims[0].Holds = false
	cover := &past.Proof.Covers[0]
	cover.Tree, cover.Holds, cover.Done = "aA.?", false, false
	resumed, err := claims.Prove(t.Context(), source, s, claims.Options{Record: true, Resume: past})
	require.NoError(t, err)
	require.Equal(t, certificate.Proved, resumed.Verdict)
}
