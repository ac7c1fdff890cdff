package counterexample

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/certificate/crossing"
)

func TestPaper(t *testing.T) {
	for m := 1; m <= 6; m++ {
		for n := 0; n <= 2*m+1; n++ {
			g, err := Paper(m, n)
			if n <= m || n > 2*m {
				assert.ErrorContains(t, err, "m < n <= 2m")
				continue
			}
			require.NoError(t, err)
			assert.Equal(t, []string{"-1", "1/5", "1/2"}, []string{g.M.RatString(), g.Eps.RatString(), g.Margin.RatString()})
			assert.Equal(t, [2]crossing.Box{{{"0", "0.2"}}, {{"0.8", "1"}}}, [2]crossing.Box{g.Claim.First, g.Claim.Second})
		}
	}
}

func TestOtherPolygonsFailTheConditions(t *testing.T) {
	for want, change := range map[string]struct {
		vertex int
		to     [3]string
	}{
		"condition (1)": {2, [3]string{"0.5", "0", "0"}},
		"condition (2)": {0, [3]string{"0", "0", "0"}},
		"condition (3)": {4, [3]string{"1", "0", "0.5"}},
		"sharp":         {0, [3]string{"0", "-0.5", "0"}},
	} {
		polygon := paperPolygon()
		polygon[change.vertex] = change.to
		_, err := checkLemma(&crossing.Product{Polygon: polygon, Inputs: 1, Outputs: 2})
		assert.ErrorContains(t, err, want)
	}
}

func TestEscapeMustBeInjective(t *testing.T) {
	crossed, folded := paperEscape(), paperEscape()
	crossed.Vertices[0][1] = big.NewRat(-501, 1000)
	folded.MaxShift = big.NewRat(3, 1)
	assert.True(t, paperEscape().injective())
	assert.False(t, crossed.injective())
	assert.False(t, folded.injective())
}
