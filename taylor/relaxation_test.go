package taylor_test

import (
	"context"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/taylor"
)

// checkRelaxation compares the bounds on cells of [-1,1]ⁿ with plain intervals at their corners, at
// their peaks and inside them.
func (r *rig[T]) checkRelaxation(p *graph.Problem, cells taylor.Cells[T]) {
	relaxation, ok := taylor.Relax(r.a, p)
	if !ok {
		return
	}
	variables := p.Graph.Inputs()
	sides := slices.Repeat([]expr.Side{{Lo: new(expr.FromInt(-1)), Hi: new(expr.FromInt(1))}}, variables)
	relaxer := taylor.NewRelaxer(r.a, relaxation, sides)
	relaxer.Bound(r.cells(variables, r.a.Block()), nil) // leaves stale numbers in the arenas
	bounds := relaxer.Bound(cells, nil)
	for i := range 4 * cells.Lanes {
		lane, t := i%cells.Lanes, r.point(variables)
		for v := 0; i < cells.Lanes && v < variables; v++ {
			t[v] = r.float(&bounds.Peak[v*cells.Lanes+lane])
		}
		truth, err := p.Graph.ValuesOn(context.Background(), r.place(cells, lane, t), r.prec)
		require.NoError(r, err)
		if p.Constraints != nil {
			if inside, _ := p.Constraints[0].Holds(truth); !inside {
				continue
			}
			r.atMost(r.value(&bounds.Excess[lane]), r.exactly(0), "excess")
		}
		r.atMost(p.Goal.Excess(truth).Enclosure, r.value(&bounds.Upper[lane]), "upper")
	}
}

func relaxationsHold[T any](r *rig[T]) {
	for range 20 + 15*r.a.Block() {
		g := nettest.RandomPiecewiseLinear(r.Rand, 1+r.IntN(3), 3, 1+r.IntN(7))
		p := &graph.Problem{Graph: g, Goal: r.condition(3, r.IntN(3))}
		if r.IntN(3) == 0 {
			p.Constraints = []graph.Condition{r.condition(3, 2)}
		}
		r.checkRelaxation(p, r.cells(g.Inputs(), r.lanes()))
	}
}

func TestRelaxationsHold(t *testing.T) {
	inEveryArithmetic(t, relaxationsHold[float64], relaxationsHold[big.Float])
}

// On these networks the bound is attained, so that nothing but the charges for rounding is to spare.
func tightRelaxationsHold[T any](r *rig[T]) {
	for _, layers := range []string{
		"relu 0.7,0.1 | identity 0.3,0",
		"relu 0.7,0.1 | identity -0.3,0",
		"relu 0.7,-0.1 | identity -0.3,0",
		"relu 0.7,0.9 | identity 0.3,0.1 | identity 0.7,0",
		"leakyrelu:0.3 0.7,-0.9 | identity 1,0",
		"relu 0.7,0.1 0.7,0.9 | identity -0.3,0.3,-0.24 | relu 1,0.001 | identity 1,0",
		"relu 0.7,0.1 0.7,0.9 | identity -1000.3,1000.3,-800 | identity 1,0",
		"relu 0.7,0.1 | tanh 2,-0.3 | identity -0.3,0",
		"relu 0.7,0.1 -1,0.2 | sigmoid 3,-2,0.1 -30,1,0 | identity 1,-1,0",
		"relu 0.7,0.1 | relu -1,0.5 | gelu 4,-1 | identity 1,0",
		"relu 0.7,0.9 | tanh 1e-9,0.3 | identity 1,0",
	} {
		for range 20 {
			cells := r.cells(1, r.lanes())
			r.checkRelaxation(&graph.Problem{Graph: nettest.Parse(r, layers).Graph()}, cells)
		}
	}
}

func TestRoundingOfRelaxations(t *testing.T) {
	inEveryArithmetic(t, tightRelaxationsHold[float64], tightRelaxationsHold[big.Float])
}

// The last neuron is active by less than the rounding of its sum, so a sum taken as exact can call it dead.
// The sum is long, so that its rounding outweighs what it inherits, and has no bias, whose charge would cover it.
func barelyActiveNeuronsHold[T any](r *rig[T]) {
	const width = 128
	for range 4 {
		center := float64(1<<17+r.IntN(1<<17)) / (1 << 19)
		weight := float64(1<<17+r.IntN(1<<17)) / (1 << 17)
		layers := fmt.Sprintf("relu%s 1,0.999999999 | relu %s%.17f,0 | identity 1,0", strings.Repeat(" 1,1", width),
			strings.Repeat(fmt.Sprintf("%.17f,", weight), width), -width*weight)
		r.checkRelaxation(&graph.Problem{Graph: nettest.Parse(r, layers).Graph()}, r.copies(center, 0x1p-40))
	}
}

func TestBarelyActiveNeurons(t *testing.T) {
	inEveryArithmetic(t, barelyActiveNeuronsHold[float64], barelyActiveNeuronsHold[big.Float])
}

// The second layer's sum is z - ReLU(z), which is never positive, though its zonotope is.
func substitutionNarrowsInnerLayers[T any](r *rig[T]) {
	net := nettest.Parse(r, "relu 1,0.1 1,2 | relu -1,1,-1.9 | identity 1,0")
	relaxation, ok := taylor.Relax(r.a, &graph.Problem{Graph: net.Graph()})
	require.True(r, ok)
	sides := []expr.Side{{Lo: new(expr.FromInt(-1)), Hi: new(expr.FromInt(1))}}
	bounds := taylor.NewRelaxer(r.a, relaxation, sides).Bound(r.copies(0, 1), nil)
	require.NotNil(r, r.a.Big(&bounds.Upper[0]))
	r.atMost(r.value(&bounds.Upper[0]), r.exactly(1e-12))
}

func TestSubstitutionNarrowsInnerLayers(t *testing.T) {
	inRealArithmetics(t, substitutionNarrowsInnerLayers[float64], substitutionNarrowsInnerLayers[big.Float])
}

func TestOnlyPiecewiseLinearGraphsAreRelaxed(t *testing.T) {
	for target, wanted := range map[string]bool{
		"relu(x)-2*max(x,y)": true, "abs(x)/3": true, "x+y": false, "relu(x)*y": false, "relu(sin(x))": false,
		"tanh(relu(x)-y)": true, "relu(x)-sin(y)": false, "sqrt(relu(x))": false, "relu(tanh(relu(x)))": false,
	} {
		_, ok := taylor.Relax(taylor.NewBig(64), &graph.Problem{Graph: graph.FromProgram(nettest.Target(t, target, 2))})
		require.Equal(t, wanted, ok, target)
	}
}
