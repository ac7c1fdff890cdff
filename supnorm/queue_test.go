package supnorm

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestQueueYieldsGreatestFirstEvenWhenKeysTie(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	q := queue[float64]{atMost: floats{}.atMost}
	var want, got []float64
	for range 500 {
		upper := rng.Float64()
		want = append(want, upper)
		q.push(entry[float64]{key: float64(int(4 * upper)), cell: &cell[float64]{upper: upper}}, false)
	}
	q.push(entry[float64]{cell: &cell[float64]{upper: -1}}, true)
	assert.Equal(t, -1.0, q.pop().upper, "the stack comes first")
	for q.len() > 0 {
		got = append(got, q.pop().upper)
	}
	slices.Sort(want)
	slices.Reverse(want)
	assert.Equal(t, want, got)
}
