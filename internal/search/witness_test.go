package search_test

import (
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/internal/search"
)

func witnessOf(t *testing.T, p *graph.Problem, goal search.Goal) *search.Witness {
	s := search.New(p, goal, search.Options{Threads: 1})
	require.True(t, s.Run(t.Context(), search.Unlimited))
	witness, err := s.Witness(t.Context())
	require.NoError(t, err)
	return witness
}

func TestAWitnessFromFloatsIsBorneOutByIntervals(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, function := range []string{"tanh", "relu", "softplus:1", "elu:1"} {
		net := nettest.Gaussian(t, random, []int{2, 16, 16, 1}, function)
		p := graph.Greatest(net.Graph(), nettest.Domain(t, "[-1,1]^2"))
		witness := witnessOf(t, p, within(1e-4))
		values, err := p.Graph.At(t.Context(), witness.Point, 100)
		require.NoError(t, err)
		gap, _ := new(big.Float).Sub(p.Goal.Excess(values).Enclosure.Lo(), witness.Lower).Float64()
		assert.True(t, -1e-25 < gap && gap < 1e-12, "%s: %v", function, gap)
	}
}

func TestALargeProblemKeepsAnExactValueAtItsWitness(t *testing.T) {
	// The sum is 60xy, whose greatest value is at a corner.
	sum := "(" + strings.Repeat("x+", 59) + "x)*y"
	assert.Equal(t, big.NewRat(20, 7), witnessOf(t, greatest(t, sum, "[0,1/3]x[0,1/7]"), within(1e-3)).Exact)
}
