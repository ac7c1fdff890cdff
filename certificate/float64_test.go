package certificate_test

import (
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/internal/vector"
	"github.com/minwidth/minwidth/internal/vector/doubledouble"
	"github.com/minwidth/minwidth/taylor"
)

// The error of ELU(-x) from -x/2 on [0,1] peaks at (1 - log 2)/2 = 0.15342640972002734529138393927091…
func TestCellsBeyondFloat64AreCheckedInPairsOfThem(t *testing.T) {
	c := certifiedTo(t, nettest.Parse(t, "elu:1 -1,0"), "-x/2", "[0,1]", nettest.Rat("1e-22"))

	var usedPairs atomic.Bool
	floats := certificate.NewFloats(
		func() taylor.Arithmetic[float64] { return vector.New(vector.Portable) },
		func() taylor.Arithmetic[doubledouble.Number] {
			usedPairs.Store(true)
			return doubledouble.New(vector.Portable)
		},
	)
	_, err := c.Check(t.Context(), certificate.Options{Float64: floats})
	require.NoError(t, err)
	require.True(t, usedPairs.Load())

	c.Claim.Tol, c.Claim.Lower, c.Claim.Witness = "", "0", nil
	require.NoError(t, check(t, c))
	c.Claim.Upper = "0.15342640972002734529138393927"
	requireInvalid(t, c)
}
