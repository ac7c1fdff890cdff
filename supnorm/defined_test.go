package supnorm_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/supnorm"
)

func TestAnUndefinedNetworkIsRefused(t *testing.T) {
	root, err := expr.ParseFormula("sqrt(x)", 1)
	require.NoError(t, err)
	zero, err := expr.ParseFormula("0", 1)
	require.NoError(t, err)
	domain, err := expr.ParseDomain("-1e-30,1")
	require.NoError(t, err)
	problem := supnorm.Problem{Network: graph.FromProgram(root), Target: zero, Domain: domain}
	_, err = supnorm.Certify(t.Context(), problem, supnorm.Options{})
	assert.ErrorContains(t, err, "the network is undefined at x = -1e-30, where sqrt(x)")
}
