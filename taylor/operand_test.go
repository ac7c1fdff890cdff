package taylor_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/internal/vector"
	"github.com/minwidth/minwidth/taylor"
)

// A checker bounds each cell alone. The ELU is the identity on this one, unlike on its neighbour.
func TestOperandsAreSweptWhateverTheOtherLanesHold(t *testing.T) {
	const kink = "relu(elu(x)-y)"
	domain, arithmetic := nettest.Domain(t, "[-1,1]^2"), vector.New(vector.Best())
	problem := graph.Greatest(graph.FromProgram(nettest.Target(t, "exp(3*"+kink+"-2*"+kink+")", 2)), domain)
	beside := func(neighbour float64) float64 {
		lanes := arithmetic.Block()
		cells := taylor.Cells[float64]{Lanes: lanes, Center: make([]float64, 2*lanes), Radius: make([]float64, 2*lanes)}
		for i := range cells.Center {
			cells.Center[i], cells.Radius[i] = 0.5, 0.25
		}
		cells.Center[1] = neighbour
		return taylor.NewBounder(arithmetic, taylor.Compile[float64](arithmetic, problem), domain.Sides, 3).Bound(cells, nil).Upper[0]
	}
	assert.InEpsilon(t, beside(0.5), beside(-0.5), 1e-12)
}
