package search_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/internal/search"
)

// More threads than cores are interleaved differently on each run.
func TestThreadsRepeatTheSameSearch(t *testing.T) {
	for _, c := range []struct {
		formula, box string
		margin, sup  float64
	}{
		{"sin(9*x)*cos(7*y)*sin(5*z)", "[-2,2]^3", 1e-6, 1},
		{"sin(3*x)*cos(3*x)-y^2", "[-1,1]^2", 1e-20, 0.5},
		{"-x-y", "[0,2]^2 where x^2+y^2=3", 1e-3, -math.Sqrt(3)},
	} {
		for _, threads := range []int{2, 3, 8} {
			var first search.Bounds
			var firstProof search.Proof
			for run := range 4 {
				options := search.Options{Threads: threads, Record: true, Brisk: true}
				s := search.New(greatest(t, c.formula, c.box), within(c.margin), options)
				require.True(t, s.Run(t.Context(), 1e9), c)
				bounds, proof := s.Snapshot()
				if run == 0 {
					first, firstProof = bounds, proof
				}
				require.Equal(t, first, bounds, c)
				require.Equal(t, firstProof, proof, c)
			}
			lower, _ := first.Lower.Float64()
			upper, _ := first.Upper.Float64()
			assert.True(t, lower <= c.sup && c.sup <= upper && upper-lower <= 1.01*c.margin, "%v: [%v, %v]", c, lower, upper)
		}
	}
}
