package taylor_test

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/taylor"
)

// gradient returns the derivatives of g's first output, and an encloser of them on [-1,1]ⁿ.
func (r *rig[T]) gradient(g *graph.Graph, order int) *taylor.Encloser[T] {
	b := graph.Extend(g)
	var slopes []graph.Entry
	domain := &expr.Domain{}
	for input := range g.Inputs() {
		slope, err := b.Derivative(input, g.Results[0])
		require.NoError(r, err)
		slopes = append(slopes, slope...)
		domain.Sides = append(domain.Sides, expr.Side{Lo: new(expr.FromInt(-1)), Hi: new(expr.FromInt(1))})
	}
	return taylor.NewEncloser(r.a, taylor.Compile(r.a, graph.Greatest(b.Finish(slopes...), domain)), domain.Sides, order)
}

// kinkedNetwork has two inputs and two narrow hidden layers.
func (r *rig[T]) kinkedNetwork() *graph.Graph {
	names := []string{"relu", "relu", "leakyrelu:-0.5", "hardtanh", "clip:-0.1,0.2", "selu", "hardswish"}
	b, x := graph.NewBuilder(2), graph.ID(0)
	for _, size := range []int{3, 2, 1} {
		numbers := func(n int, scale float64) (values []expr.Const) {
			for range n {
				values = append(values, expr.FromFloat64(scale*float64(r.IntN(9)-4)/2))
			}
			return values
		}
		x = b.Affine(x, graph.Dense(size, b.Node(x).Size, numbers(size*b.Node(x).Size, 1)), numbers(size, 0.25))
		if size > 1 {
			f, err := activation.Parse(names[r.IntN(len(names))])
			require.NoError(r, err)
			x = b.Apply(x, f)
		}
	}
	return b.Finish(b.Entries(x)...)
}

func gradientsHoldAcrossKinks[T any](r *rig[T]) {
	for range 12 + 160/r.a.Block()/r.a.Block() {
		g, lanes := r.kinkedNetwork(), r.lanes()
		centers, radii := make([]float64, 2*lanes), make([]float64, 2*lanes)
		for i := range centers {
			centers[i], radii[i] = float64(r.IntN(9)-4)/8, 1/float64(int(2)<<r.IntN(3))
		}
		cells := taylor.Cells[T]{Lanes: lanes, Center: r.vector(centers), Radius: r.vector(radii)}
		models := r.gradient(g, 1+r.IntN(3)).Enclose(cells)
		for trial := range 4 * lanes {
			lane, t := trial%lanes, []float64{r.signed(), r.signed()}
			point := []float64{centers[lane] + radii[lane]*t[0], centers[lanes+lane] + radii[lanes+lane]*t[1]}
			for input, p := range models.Outputs {
				truth, blur := nettest.Quotients(r, g, point, input)[0], 1e-13
				around := interval.New(r.prec).Hull(r.exactly(truth-blur), r.exactly(truth+blur))
				gap := around.Sub(around, r.polynomial(p, lane, r.intervals(t)))
				r.atMost(interval.New(r.prec).SetFloat(gap.Mig()), r.value(&p.Rem[lane]), point)
			}
		}
	}
}

func TestGradientsHoldAcrossKinks(t *testing.T) {
	inEveryArithmetic(t, gradientsHoldAcrossKinks[float64], gradientsHoldAcrossKinks[big.Float])
}

func gradientsAreTight[T any](r *rig[T]) {
	network := func(text string) *graph.Graph { return nettest.Parse(r, text).Graph() }
	formula := func(text string) *graph.Graph { return graph.FromProgram(nettest.Target(r, text, 2)) }
	for k, c := range []struct {
		g         *graph.Graph
		low, high float64 // the range of the derivative by x on [-1/4,1/4]²
	}{
		// The product of two slopes in [0,1] has a model that reaches below 0.
		{network("relu 1,0,0 0,1,2 | relu 1,1,-2 | identity 1,0"), 0, 1},
		// The first neuron is never active without the second.
		{network("relu 1,0,-0.01 1,0,0.01 | identity 1,-1,0"), -1, 0},
		// The slope 2 needs x > 0.1, 2y > x + 0.1 and x + y < 0.1, which no point has.
		{network("relu 1,0,-0.1 1,1,-0.1 -1,2,-0.1 | identity 1,-1,-1,0"), -1, 1},
		{network("relu 1,0,0 -2,0,0 | identity 1,-0.5,0"), 1, 1},
		{network("relu 1,0,0 3,0,0 | identity 3,-1,0"), 0, 0},
		// These two are nearly tied, and both active on a sliver.
		{network("relu 1,0,0.125 -1,0,-0.124999999999 | identity 1,-1,0"), 1, 2},
		// Only a term of the second or the third order lets both be active.
		{formula("relu(x+8*y^2-0.2)-relu(0.1-x)"), 0, 2},
		{formula("relu(x+32*y^3-0.2)-relu(0.1-x)"), 0, 2},
		// One neuron reaches two breakpoints.
		{formula("hardtanh(10*x)/10+2*relu(x)"), 0, 3},
	} {
		lanes := r.a.Block()
		quarters := make([]float64, 2*lanes)
		for i := range quarters {
			quarters[i] = 0.25
		}
		cells := taylor.Cells[T]{Lanes: lanes, Center: r.vector(make([]float64, 2*lanes)), Radius: r.vector(quarters)}
		p := r.gradient(c.g, 2).Enclose(cells).Outputs[0]
		require.InDelta(r, c.low, r.float(&p.Coef[0])-r.float(&p.Rem[0]), 1e-9, "case %d", k)
		require.InDelta(r, c.high, r.float(&p.Coef[0])+r.float(&p.Rem[0]), 1e-9, "case %d", k)
		r.checked++
	}
}

func TestGradientsAreTight(t *testing.T) {
	inRealArithmetics(t, gradientsAreTight[float64], gradientsAreTight[big.Float])
}
