package supnorm_test

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/supnorm"
)

// The original is 1/4 above x on [0,1], and the copy is between 1/8 and 1/4 above it. Moving the
// known bound gives only 3/8.
func TestPromiseMovesTheBoundOrSearchesAfresh(t *testing.T) {
	problem := supnorm.Problem{Network: nettest.Parse(t, "identity 1,1/4"), Target: nettest.Target(t, "x", 1), Domain: nettest.Domain(t, "[0,1]")}
	known, err := supnorm.Certify(t.Context(), problem, supnorm.Options{})
	require.NoError(t, err)
	promise := func(eps *big.Rat) *supnorm.Result {
		result, err := supnorm.Promise(t.Context(), problem, known, nettest.Parse(t, "identity 7/8,1/4"), supnorm.Options{Eps: eps})
		require.NoError(t, err)
		assert.LessOrEqual(t, result.Lower.Cmp(big.NewFloat(0.25)), 0)
		return result
	}
	assert.Equal(t, "1/4", promise(nil).Exact.RatString())
	assert.Equal(t, supnorm.Proved, promise(big.NewRat(3, 10)).Verdict)
	assert.Equal(t, supnorm.Undecided, promise(big.NewRat(1, 4)).Verdict)
	assert.Equal(t, supnorm.Refuted, promise(big.NewRat(1, 5)).Verdict)

	problem.Target = nil
	assert.Equal(t, supnorm.Undecided, promise(big.NewRat(3, 10)).Verdict)
	moved := promise(big.NewRat(2, 5))
	assert.Equal(t, supnorm.Proved, moved.Verdict)
	assert.Positive(t, moved.Upper.Cmp(big.NewFloat(0.375)))
}
