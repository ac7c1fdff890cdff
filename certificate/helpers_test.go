package certificate_test

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/supnorm"
)

func certified(t testing.TB, net *network.Network, target, domain string) certificate.Sup {
	t.Helper()
	return certifiedTo(t, net, target, domain, nil)
}

// certifiedTo takes a nil tolerance for the default.
func certifiedTo(t testing.TB, net *network.Network, target, domain string, tol *big.Rat) certificate.Sup {
	t.Helper()
	problem := supnorm.Problem{Network: net, Target: nettest.Target(t, target, net.Inputs()), Domain: nettest.Domain(t, domain)}
	result, err := supnorm.Certify(t.Context(), problem, supnorm.Options{Threads: 1, Tol: tol, Record: &supnorm.Recording{}})
	require.NoError(t, err)
	require.Equal(t, supnorm.Enclosed, result.Verdict)
	return *result.Certificate
}

func check(t testing.TB, c certificate.Sup) error {
	_, err := c.Check(t.Context(), certificate.Options{})
	_, inFloats := c.Check(t.Context(), certificate.Options{Float64: supnorm.PortableFloat64()})
	require.Equal(t, err == nil, inFloats == nil, "the two arithmetics disagree: %v; %v", err, inFloats)
	return err
}

func requireInvalid(t testing.TB, c certificate.Sup, message ...any) {
	t.Helper()
	var invalid *certificate.InvalidError
	require.ErrorAs(t, check(t, c), &invalid, message...)
}
