package search_test

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/internal/search"
)

func TestTheSecondEndReadsTheModelsOfTheFirst(t *testing.T) {
	const margin = 1e-3
	net := nettest.Gaussian(t, rand.New(rand.NewPCG(1, 2)), []int{2, 12, 1}, "tanh", "identity")
	bothEnds := func(atlas *search.Atlas) (uppers [2]float64, turns int) {
		for end := range uppers {
			p := graph.Greatest(net.Graph(), nettest.Domain(t, "[-4,4]^2"))
			p.Goal.Negated = end == 1
			s := search.New(p, within(margin), search.Options{Record: true, Threads: 1, Atlas: atlas})
			for turns = 0; !s.Run(t.Context(), 2e4); {
				turns++
			}
			uppers[end], _ = s.Bounds().Upper.Float64()
			if atlas != nil {
				require.NoError(t, replay(t, p, s, new(big.Rat).SetFloat64(uppers[end]+1e-12)))
			}
		}
		return uppers, turns
	}
	apart, turnsApart := bothEnds(nil)
	together, turnsTogether := bothEnds(new(search.Atlas))
	assert.InDeltaSlice(t, apart[:], together[:], margin)
	assert.Less(t, turnsTogether, turnsApart)
}
