package construct_test

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/construct"
	"github.com/minwidth/minwidth/expr"
)

func TestOnlyANetworkThatMayMeetTheRequestIsARival(t *testing.T) {
	domain, err := expr.ParseDomain("-9,inf")
	require.NoError(t, err)
	build := func(act string, eps *big.Rat) (construct.BoundRequest, *construct.BoundResult) {
		family, err := activation.ParseFamily(act)
		require.NoError(t, err)
		request := construct.BoundRequest{Act: family, Eps: eps, Domain: domain}
		result, err := construct.Bound(t.Context(), request)
		require.NoError(t, err)
		return request, result
	}
	request, result := build("elu", big.NewRat(1, 10))
	_, finer := build("elu", big.NewRat(1, 20))
	_, coarser := build("elu", big.NewRat(3, 10)) // its error is 0.1012
	_, foreign := build("leakyrelu", big.NewRat(1, 20))
	assert.True(t, result.MayBeBeatenBy(t.Context(), finer.Network, request))
	assert.False(t, result.MayBeBeatenBy(t.Context(), coarser.Network, request))
	assert.False(t, result.MayBeBeatenBy(t.Context(), foreign.Network, request))
	assert.False(t, result.MayBeBeatenBy(t.Context(), result.Network, request))
}
