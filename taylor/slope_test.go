package taylor_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/internal/vector"
	"github.com/minwidth/minwidth/taylor"
)

// A twin whose bias is a hair larger differs by the hair times the activation's slope, so its
// bound on a cell must reach the steepest slope there, and on a narrow cell no further.
func TestTwinFollowsTheSlopes(t *testing.T) {
	const hair = 1e-6
	rng := rand.New(rand.NewPCG(8, 8))
	for _, name := range nettest.Activations {
		net := nettest.Parse(t, name+" 1,0")
		f := nettest.Formula(net.Layers[0].Activation(0))
		twin := taylor.NewTwin(vector.New(vector.Best()), net.Graph(), nettest.Parse(t, name+" 1,1e-6").Graph(), nettest.Domain(t, "[-8,8]").Sides)
		for range 300 {
			centre, radius := rng.Float64()*1.6-0.8, []float64{1e-7, 0.01, 0.2}[rng.IntN(3)]
			bounds, err := twin.Bound(t.Context(), []taylor.Cell{{Center: []float64{centre}, Radius: []float64{radius}}})
			require.NoError(t, err)
			steepest := 0.0
			for k := -20.0; k <= 20; k++ {
				z := 8 * (centre + radius*k/20)
				steepest = max(steepest, math.Abs(f(z+hair)-f(z))/hair)
			}
			bound, _ := bounds[0].Float64()
			require.LessOrEqual(t, steepest, bound/hair+1e-8, "%s at %v ± %v", name, centre, radius)
			if radius < hair {
				require.InDelta(t, steepest, bound/hair, 1e-4, "%s at %v", name, centre)
			}
		}
	}
}
