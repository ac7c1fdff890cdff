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

// The ends take short turns, so each reads quarters that the other wrote, and some that it has only begun. The
// checker makes its own cells from the tree, so it refuses one that is missing or was bounded elsewhere.
func TestCellsThatAreHalvedTwiceMatchTheirTree(t *testing.T) {
	net := nettest.Gaussian(t, rand.New(rand.NewPCG(3, 4)), []int{2, 6, 1}, "tanh", "identity")
	for _, options := range []search.Options{{Threads: 1}, {Threads: 3}} {
		options.Record, options.Atlas = true, new(search.Atlas)
		var problems [2]*graph.Problem
		var ends [2]*search.Search
		for end := range ends {
			problems[end] = graph.Greatest(net.Graph(), nettest.Domain(t, "[-9,7]x[-5,8]"))
			problems[end].Goal.Negated = end == 1
			ends[end] = search.New(problems[end], within(1e-3), options)
		}
		for done := false; !done; {
			first, second := ends[0].Run(t.Context(), 2e4), ends[1].Run(t.Context(), 2e4)
			done = first && second
		}
		for end, s := range ends {
			bounds := s.Bounds()
			lower, _ := bounds.Lower.Float64()
			upper, _ := bounds.Upper.Float64()
			require.True(t, lower <= upper && upper-lower <= 1.01e-3, "[%v, %v]", lower, upper)
			require.NoError(t, replay(t, problems[end], s, new(big.Rat).SetFloat64(upper+1e-12)))
		}
	}
}
