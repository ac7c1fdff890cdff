package taylor_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/internal/vector"
	"github.com/minwidth/minwidth/taylor"
)

func TestSketchFollowsDifferenceQuotients(t *testing.T) {
	const step = 1e-7
	rng, arithmetic := rand.New(rand.NewPCG(9, 9)), vector.New(vector.Best())
	lanes := arithmetic.Block()
	for trial := range 100 {
		g, point := nettest.RandomGraph(rng, 2, 1, 8, false), []float64{2 * rng.NormFloat64(), rng.NormFloat64()}
		if slices.ContainsFunc(g.Nodes, func(n graph.Node) bool { return n.Kind == graph.Choice }) {
			continue // its test may be 0 throughout, and then the sketch takes neither branch
		}
		sketch, value := taylor.NewSketch(arithmetic, g, lanes), reference.Run(g, point)[0]
		rows := slices.Concat(slices.Repeat(point[:1], lanes), slices.Repeat(point[1:], lanes))
		require.InDelta(t, value, sketch.At(rows)[0], 1e-9, "trial %d", trial)
		gradient := sketch.Gradient(slices.Repeat([]float64{1}, lanes))
		for i := range point {
			moved := slices.Clone(point)
			moved[i] += step
			require.InDelta(t, (reference.Run(g, moved)[0]-value)/step, gradient[i*lanes], 1e-4, "trial %d", trial)
		}
	}
}
