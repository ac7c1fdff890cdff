package search

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestQueueYieldsGreatestFirstEvenWhenPrioritiesTie(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	q := queue[float64]{atMost: floats{}.atMost}
	var want, got []float64
	for range 500 {
		upper := rng.Float64()
		want = append(want, upper)
		q.push(entry[float64]{priority: float64(int(4 * upper)), cell: &cell[float64]{upper: upper}}, false)
	}
	q.push(entry[float64]{cell: &cell[float64]{upper: -1}}, true)
	assert.Equal(t, -1.0, q.pop().cell.upper, "the stack comes first")
	for q.len() > 0 {
		got = append(got, q.pop().cell.upper)
	}
	slices.Sort(want)
	slices.Reverse(want)
	assert.Equal(t, want, got)
}
