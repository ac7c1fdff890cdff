package taylor_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/internal/proof/twin"
	"github.com/minwidth/minwidth/internal/vector"
	"github.com/minwidth/minwidth/taylor"
)

var reference = nettest.Emulator{Double: true}

func formula(t *testing.T, text string, inputs int) *graph.Graph {
	return graph.FromProgram(nettest.Target(t, text, inputs))
}

// boundOn returns what a prover gives on one cell alone and in a batch, which are laid out differently.
func boundOn[T any](t *testing.T, prover *twin.Prover[T], sides int) float64 {
	t.Helper()
	alone, err := prover.Bound(t.Context(), []taylor.Cell{twin.Whole(sides)})
	require.NoError(t, err)
	batch, err := prover.Bound(t.Context(), []taylor.Cell{twin.Whole(sides), twin.Whole(sides)})
	require.NoError(t, err)
	first, _ := alone[0].Float64()
	second, _ := batch[1].Float64()
	if first != second {
		require.InDelta(t, first, second, 1e-6*first+1e-12)
	}
	return first
}

func allowanceIn[T any](t *testing.T, arithmetic taylor.Arithmetic[T], g graph.Function, domain *expr.Domain, runtime taylor.Runtime) float64 {
	t.Helper()
	prover, err := twin.Float32(arithmetic, g, domain, runtime)
	require.NoError(t, err)
	return boundOn(t, prover, g.Inputs())
}

func allowance(t *testing.T, g graph.Function, domain *expr.Domain) float64 {
	t.Helper()
	return allowanceIn(t, vector.New(vector.Best()), g, domain, taylor.Runtime{})
}

func graphDistance(t *testing.T, a, b *graph.Graph, domain *expr.Domain) float64 {
	t.Helper()
	prover, err := twin.Distance(vector.New(vector.Best()), a, b, domain)
	require.NoError(t, err)
	return boundOn(t, prover, a.Inputs())
}

func deviation(rng *rand.Rand, g *graph.Graph, domain *expr.Domain, points int) (seen float64) {
	all := nettest.Emulators(rng)
	for i := range points {
		x := nettest.Sample(rng, domain)
		seen = max(seen, nettest.Distance(reference.Run(g, x), all[i%len(all)].Run(g, x)))
	}
	return seen
}

func sampledDistance(rng *rand.Rand, a, b *graph.Graph, domain *expr.Domain, points int) (seen float64) {
	for range points {
		x := nettest.Sample(rng, domain)
		seen = max(seen, nettest.Distance(reference.Run(a, x), reference.Run(b, x)))
	}
	return seen
}

// shaken moves every constant by about that share of itself.
func shaken(rng *rand.Rand, g *graph.Graph, share float64) *graph.Graph {
	moved := func(constants []expr.Const) (copies []expr.Const) {
		for _, c := range constants {
			copies = append(copies, expr.FromFloat64(nettest.Float(c)*(1+share*rng.NormFloat64())))
		}
		return copies
	}
	copied := &graph.Graph{Nodes: slices.Clone(g.Nodes), Results: g.Results}
	for id := range copied.Nodes {
		n := &copied.Nodes[id]
		if n.Constants = moved(n.Constants); n.Matrix != nil {
			n.Matrix = new(*n.Matrix)
			n.Matrix.Weights = moved(n.Matrix.Weights)
		}
	}
	return copied
}

func randomProblem(t *testing.T, rng *rand.Rand) (*graph.Graph, *expr.Domain) {
	inputs := 1 + rng.IntN(3)
	side := nettest.Pick(rng, "[-1,1]", "[-3,2]", "[0.2,0.5]", "[-0.31,-0.3]", "[0.7,0.7]")
	return nettest.RandomGraph(rng, inputs, 1+rng.IntN(2), 2+rng.IntN(12), true), nettest.Domain(t, side+"^"+strconv.Itoa(inputs))
}

func TestDistanceHoldsTheTruthOnGraphs(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 7))
	for trial := range 500 {
		a, domain := randomProblem(t, rng)
		b := shaken(rng, a, []float64{1e-7, 1e-3, 0.1}[trial%3])
		if trial%5 == 0 {
			b = nettest.RandomGraph(rng, a.Inputs(), a.Outputs(), 5, true)
		}
		seen, bound := sampledDistance(rng, a, b, domain, 30), graphDistance(t, a, b, domain)
		require.LessOrEqual(t, seen, bound+1e-13, "trial %d", trial)
		if len(taylor.Varying(domain.Sides)) == 0 && trial%3 == 0 {
			require.Less(t, bound, 1.01*seen+1e-6, "trial %d", trial)
		}
	}
}

func TestAllowanceHoldsTheTruthOnGraphs(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 8))
	small := 0
	for trial := range 400 {
		g, domain := randomProblem(t, rng)
		bound := allowance(t, g, domain)
		require.LessOrEqual(t, deviation(rng, g, domain, 36), bound, "trial %d", trial)
		if bound < 1e-4 {
			small++
		}
		if trial%10 == 0 && bound < 1e-4 {
			require.InEpsilon(t, bound, allowanceIn(t, taylor.NewBig(64), g, domain, taylor.Runtime{}), 1e-5, "trial %d", trial)
		}
	}
	assert.Greater(t, small, 300)
}

func TestEachOperationIsChargedItsRounding(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 9))
	domain := nettest.Domain(t, "[1.02,1.03]x[1.04,1.05]")
	for _, text := range []string{
		"x*y", "x/y", "x+y", "x-y", "x^2", "x^7", "x^-3", "x^y", "y^0.3", "max(x,y)", "min(x,y)", "-x", "x/0.3", "0.3/x",
		"0.3-x", "x*pi", "sqrt(x)", "log(x+y)", "exp(x)", "sin(x)", "abs(x)", "max(x,1.025)",
	} {
		g := formula(t, text, 2)
		seen, bound := deviation(rng, g, domain, 1000), allowance(t, g, domain)
		assert.LessOrEqual(t, seen, bound, text)
		assert.Less(t, bound, 12*seen, text)
	}
}

func TestNoBoundWhereAValueMayBeUndefinedOrOverflow(t *testing.T) {
	for _, c := range [][2]string{
		{"sqrt(x)", "[-1e-9,1]"}, {"sin(sqrt(x))", "[-1,1]"}, {"tanh(log(x))", "[0,1]"}, {"sin(1/x)", "[-1,2]"},
		{"x^0.3", "[-1,1]"}, {"log(x)*log(x)", "[-1,1]"}, {"max(log(x),1)", "[-1,1]"}, {"acos(x)", "[0,1.5]"}, {"atan2(x,2)", "[0,1]"},
	} {
		g, domain := formula(t, c[0], 1), nettest.Domain(t, c[1])
		assert.Equal(t, math.Inf(1), allowance(t, g, domain), c[0])
		assert.Equal(t, math.Inf(1), graphDistance(t, g, g, domain), c[0])
	}
	for _, c := range [][2]string{
		{"sqrt(x-0.1)", "[0.1,0.2]"}, {"log(x)", "[1e-39,1e-38]"}, {"1/x", "[1e-39,1e-38]"},
		{"tanh(x*x)", "[1e19,1e20]"}, {"sin(exp(x))", "[88,89]"}, {"x^-2", "[1e-19,1.1e-19]"},
	} {
		assert.Equal(t, math.Inf(1), allowance(t, formula(t, c[0], 1), nettest.Domain(t, c[1])), c[0])
	}
}

func TestAllowanceSeesAnOverflowInTheLastFunction(t *testing.T) {
	assert.Equal(t, math.Inf(1), allowance(t, nettest.Parse(t, "leakyrelu:1e10 1e30,0"), nettest.Domain(t, "[-1,0]")))
}

// A runtime multiplies by its zeros too, and 0·Inf and 0·NaN are NaN.
func TestAZeroWeightHidesNoOverflowOrNaN(t *testing.T) {
	const n, bad = 32, 3
	diagonal := func(usual, atBad int64) *graph.Matrix {
		weights := slices.Repeat([]expr.Const{expr.FromInt(usual)}, n)
		weights[bad] = expr.FromInt(atBad)
		return graph.Diagonal(weights)
	}
	domain := nettest.Domain(t, "[0.5,1]")
	for _, c := range []struct {
		function       activation.Kind
		factor, weight int64
		scaling        bool
		output         int
		finite         bool
	}{
		{activation.Exp, 100, 0, false, 0, false},
		{activation.Log, -1, 0, false, 0, false},
		{activation.Log, -1, 2, false, 0, false},
		{activation.Log, -1, 0, true, bad, false},
		{activation.Log, -1, 2, true, 0, false},
		{activation.Exp, 2, 0, false, 0, true},
	} {
		b := graph.NewBuilder(1)
		sums := b.Affine(b.Gather(make([]graph.Entry, n)...), diagonal(1, c.factor), nil)
		y := b.Add(graph.Node{
			Kind: graph.Affine, Size: n, Operands: []graph.ID{b.Apply(sums, activation.Of(c.function))},
			Matrix: diagonal(2, c.weight), Constants: make([]expr.Const, n), Scaling: c.scaling,
		})
		g := b.Finish(graph.Entry{Node: y, Index: c.output})
		assert.Equal(t, c.finite, allowance(t, g, domain) < 1, "%v", c)
		assert.Equal(t, c.finite, allowanceIn(t, taylor.NewBig(64), g, domain, taylor.Runtime{}) < 1, "%v", c)
	}
}

func choice(t *testing.T, test, then, otherwise string) *graph.Graph {
	b := graph.NewBuilder(1)
	node := func(text string) graph.ID { return b.Gather(b.Program(nettest.Target(t, text, 1), b.Input())...) }
	return b.Finish(graph.Entry{Node: b.Choose(node(test), node(then), node(otherwise))})
}

func TestAComparisonMayFlip(t *testing.T) {
	step := choice(t, "x-0.1", "x+1", "x")
	// Just below 0.1, x rounds to the same float32 as 0.1 does.
	x := []float64{0.1 - 1e-10}
	require.InDelta(t, 1, nettest.Distance(reference.Run(step, x), nettest.Emulator{}.Run(step, x)), 1e-6)
	for _, sides := range []string{"[0,1]", "[0.09,0.0999999999]", "[0.1000000001,1]"} {
		assert.InDelta(t, 1, allowance(t, step, nettest.Domain(t, sides)), 1e-5, sides)
	}
	assert.Less(t, allowance(t, step, nettest.Domain(t, "[0.11,1]")), 1e-6)
	assert.GreaterOrEqual(t, graphDistance(t, step, choice(t, "x-0.2", "x+1", "x"), nettest.Domain(t, "[0.15,0.16]")), 1.0)

	assert.Less(t, allowance(t, choice(t, "x", "x", "0.1*x"), nettest.Domain(t, "[-1,1]")), 1e-6, "a continuous choice")
	assert.Less(t, allowance(t, choice(t, "-x", "x", "log(x)"), nettest.Domain(t, "[-2,-1]")), 1e-6, "a branch not taken")
	assert.Equal(t, math.Inf(1), allowance(t, choice(t, "log(x)", "x", "x+1"), nettest.Domain(t, "[-2,1]")))
}

// The two branches of (x + h) - h cancel only if they share the symbols of h.
func TestBranchesKeepTheirCorrelation(t *testing.T) {
	a, b := formula(t, "(x+tanh(3*x))-tanh(3*x)", 1), formula(t, "(x+tanh(3.1*x))-tanh(3.1*x)", 1)
	assert.Less(t, graphDistance(t, a, b, nettest.Domain(t, "[-1,1]")), 1e-12)
}

func TestAFixedOrderOfSummationCostsLess(t *testing.T) {
	rng := rand.New(rand.NewPCG(10, 10))
	for range 5 {
		net, domain := nettest.Gaussian(t, rng, []int{1, 64, 1}, "leakyrelu:0.5"), nettest.Domain(t, "[0.5,0.51]")
		g, seen := net.Graph(), 0.0
		for i := range 100 {
			x := nettest.Sample(rng, domain)
			seen = max(seen, nettest.Distance(reference.Run(g, x), nettest.Emulator{Fused: i%2 == 0}.Run(g, x)))
		}
		bound := allowanceIn(t, vector.New(vector.Best()), g, domain, taylor.Runtime{Literal: true, InOrder: true})
		assert.LessOrEqual(t, seen, bound)
		assert.Less(t, bound, 0.8*allowance(t, g, domain))
	}
	// Each addition loses its term.
	lossy, domain := nettest.Parse(t, "relu 1,1,1,1,1,1,1,1,16777216"), nettest.Domain(t, "[0.999,0.999]^8")
	bound := allowanceIn(t, vector.New(vector.Best()), lossy, domain, taylor.Runtime{Literal: true, InOrder: true})
	assert.GreaterOrEqual(t, bound, 8*0.999)
}

func TestComputedConstantsMayBeFartherOff(t *testing.T) {
	g, domain := formula(t, "0.3*x", 1), nettest.Domain(t, "[1,1]")
	g.Source.Roundings = 100
	assert.InEpsilon(t, 0.3*100*0x1p-24, allowance(t, g, domain), 0.03)
}

// Each case is built so that one term of the bound is nearly all of it.
func TestDistanceHoldsWhereOneTermIsAll(t *testing.T) {
	rng := rand.New(rand.NewPCG(13, 13))
	doubled := func(g *graph.Graph, factor int64) *graph.Graph {
		b := graph.NewBuilder(1)
		x := b.Gather(b.Call(g, b.Input())...)
		return b.Finish(graph.Entry{Node: b.Affine(x, graph.Diagonal([]expr.Const{expr.FromInt(factor)}), nil)})
	}
	vee := choice(t, "x", "x", "-x")
	for i, pair := range [][2]*graph.Graph{
		{formula(t, "(x+0.1)*sin(x)", 1), formula(t, "(x+0.2)*sin(x)", 1)},
		{formula(t, "sin(x)*(x+0.1)", 1), formula(t, "sin(x)*(x+0.2)", 1)},
		{formula(t, "2*(x*(x+0))", 1), formula(t, "3*(x*(x+0))", 1)},
		{doubled(vee, 2), doubled(vee, 3)},
		{choice(t, "x", "x+0.1", "x+0.1001"), choice(t, "x", "x+0.2", "x+0.1001")},
		{choice(t, "x+1e-9", "3*x", "x"), choice(t, "x+0.1", "3*x", "x")},
		{formula(t, "relu(x+0.1)+5*x", 1), formula(t, "relu(x+0.2)+5*x", 1)},
	} {
		domain := nettest.Domain(t, "[-1,1]")
		assert.LessOrEqual(t, sampledDistance(rng, pair[0], pair[1], domain, 300), graphDistance(t, pair[0], pair[1], domain)+1e-14, i)
	}
}

// A layer this wide has more symbols than are kept where the branches meet.
func TestForgottenSymbolsStillCount(t *testing.T) {
	const n = 4400
	network := func(shift int64) *graph.Graph {
		b, ones := graph.NewBuilder(1), slices.Repeat([]expr.Const{expr.FromInt(1)}, n)
		copies := b.Gather(make([]graph.Entry, n)...)
		hinges := b.Apply(copies, activation.Of(activation.Abs))
		sum := func(first, count int) graph.ID {
			return b.Affine(b.Gather(b.Entries(hinges)[first:][:count]...), graph.Dense(1, count, ones[:count]), nil)
		}
		both := b.Gather(graph.Entry{Node: sum(0, n/2)}, graph.Entry{Node: sum(n/2, n/2)})
		weights := slices.Repeat([]expr.Const{expr.FromInt(shift)}, 2)
		return b.Finish(graph.Entry{Node: b.Affine(both, graph.Dense(1, 2, weights), nil)})
	}
	prover, err := twin.Distance(vector.New(vector.Best()), network(1), network(2), nettest.Domain(t, "[-1,1]"))
	require.NoError(t, err)
	bound, err := prover.Prove(t.Context(), twin.Subdivision{twin.Leaf})
	require.NoError(t, err)
	distance, _ := bound.Float64()
	assert.InEpsilon(t, n, distance, 1e-9)
}

// At (1,1) each input, product and sum may be off by v of itself, and tanh by the 12v of its table.
func TestAllowanceReachesEachRounding(t *testing.T) {
	const v = 0x1p-24
	for _, c := range []struct {
		text  string
		units float64
	}{
		{"x", 1}, {"x*y", 3}, {"1.5*x", 3}, {"x+y", 4}, {"tanh(x/1024)", 12},
	} {
		bound := allowance(t, formula(t, c.text, 2), nettest.Domain(t, "[1,1]^2"))
		assert.InEpsilon(t, c.units*v, bound, 1e-3, c.text)
	}
}
