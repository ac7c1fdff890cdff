package c99_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/supnorm"
)

func TestAnAllowanceChecksOnlyInItsOwnArithmetic(t *testing.T) {
	problem := supnorm.Problem{
		Network: nettest.Parse(t, "tanh 1,0"), Target: nettest.Target(t, "x", 1), Domain: nettest.Domain(t, "0,1"),
	}
	options := supnorm.Options{Float32: true, Arithmetic: certificate.C99, Record: new(supnorm.Recording)}
	result, err := supnorm.Certify(t.Context(), problem, options)
	require.NoError(t, err)
	check := func(edit func(*certificate.Claim)) error {
		claim := result.Certificate.Claim
		edit(&claim)
		file, err := certificate.NewFile(certificate.KindSup, claim, result.Certificate.Proof)
		require.NoError(t, err)
		_, err = certificate.Check(t.Context(), file, certificate.Options{})
		return err
	}
	require.NoError(t, check(func(*certificate.Claim) {}))
	assert.ErrorContains(t, check(func(c *certificate.Claim) { c.Arithmetic = certificate.AnyRuntime }), "allowance")
	assert.ErrorContains(t, check(func(c *certificate.Claim) { c.Allowance = "1e-8" }), "allowance")
	assert.ErrorContains(t, check(func(c *certificate.Claim) { c.Arithmetic = "c11" }), "arithmetic")
}
