package graph_test

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/internal/proof/defined"
	"github.com/minwidth/minwidth/internal/vector"
)

// derived returns the derivative of g by some inputs in turn.
func derived(t *testing.T, g *graph.Graph, inputs ...int) *graph.Graph {
	b, entries := graph.Extend(g), g.Results
	for _, input := range inputs {
		var err error
		entries, err = b.Derivative(input, entries...)
		require.NoError(t, err)
	}
	return b.Finish(entries...)
}

func agreesWithQuotients(t *testing.T, g *graph.Graph, point []float64, inputs ...int) {
	values, err := derived(t, g, inputs...).ValuesAt(t.Context(), nettest.Point(point), 256)
	require.NoError(t, err)
	for k, want := range nettest.Quotients(t, g, point, inputs...) {
		got, _ := values[k].Enclosure.Hi().Float64()
		require.True(t, values[k].Enclosure.Defined())
		require.InDelta(t, want, got, 1e-12*(1+max(want, -want)), "by %v at %v", inputs, point)
	}
}

func TestDerivativesOfRandomGraphs(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 60 {
		g := nettest.RandomGraph(random, 2, 2, 6, true)
		point := []float64{2*random.Float64() - 1, 2*random.Float64() - 1}
		for _, inputs := range [][]int{{0}, {1}, {0, 0}, {1, 0}} {
			values, err := derived(t, g, inputs...).ValuesAt(t.Context(), nettest.Point(point), 256)
			require.NoError(t, err)
			for k, want := range nettest.Quotients(t, g, point, inputs...) {
				lo, _ := values[k].Enclosure.Lo().Float64()
				hi, _ := values[k].Enclosure.Hi().Float64()
				slack := 1e-12 * (1 + max(want, -want))
				// A tie between two equal branches holds on an open set, and leaves no second derivative.
				if values[k].Enclosure.Defined() || len(inputs) == 1 {
					require.True(t, lo-slack <= want && want <= hi+slack, "%v is not in [%v, %v]", want, lo, hi)
				}
			}
		}
	}
}

func ofFormula(t *testing.T, text string) *graph.Graph {
	p, err := expr.ParseTarget(text, 2)
	require.NoError(t, err)
	return graph.FromProgram(p)
}

func TestDerivativesOfEveryOperation(t *testing.T) {
	for _, text := range []string{
		"x*y-x/y", "-x^3+y^-2+x^0+y^1", "x^y", "x^1.5*2^y", "min(x,y^2)*max(x^2,y)", "atan2(x,-y)", "rot:3", "rot:-2",
		"sqrt(x+y)*log(x)", "abs(x-y)*asin(x*y)", "x", "pi",
	} {
		for _, inputs := range [][]int{{0}, {1}, {0, 0}, {0, 1}, {1, 1}} {
			agreesWithQuotients(t, ofFormula(t, text), []float64{0.3, 0.7}, inputs...)
		}
	}
}

func TestDerivativesShareWorkAndSkipZeros(t *testing.T) {
	g := nettest.Parse(t, "tanh 1,0 | tanh 2,1 | tanh 3,1").Graph()
	b := graph.Extend(g)
	first, err := b.Derivative(0, g.Results...)
	require.NoError(t, err)
	second, err := b.Derivative(0, first...)
	require.NoError(t, err)
	assert.Len(t, b.Finish(append(first, second...)...).Nodes, len(b.Finish(second...).Nodes)+1)
	assert.Len(t, derived(t, ofFormula(t, "sin(x)*exp(x)"), 1).Nodes, 2)
	_, err = b.Derivative(0, second...)
	assert.ErrorIs(t, err, graph.ErrThirdDerivative)
}

func chosen(t *testing.T, test, then, otherwise string) *graph.Graph {
	b := graph.NewBuilder(2)
	node := func(text string) graph.ID { return b.Gather(b.Call(ofFormula(t, text), 0)...) }
	return b.Finish(graph.Entry{Node: b.Choose(node(test), node(then), node(otherwise))})
}

func TestOnlyAJumpThatIsReachedIsRefused(t *testing.T) {
	domain, err := expr.ParseDomain("[-1,1]^2")
	require.NoError(t, err)
	check := func(g *graph.Graph, inputs ...int) error {
		return defined.Network(t.Context(), vector.New(vector.Best()), derived(t, g, inputs...), domain)
	}
	const jumps = "does not jump"
	assert.NoError(t, check(ofFormula(t, "relu(x)+max(x,y)"), 0))
	assert.NoError(t, check(ofFormula(t, "relu(x+2)*x+elu(x)"), 0, 0))
	assert.NoError(t, check(ofFormula(t, "relu(y)*x^2"), 0, 0))
	assert.ErrorContains(t, check(ofFormula(t, "relu(x-0.3)"), 0, 0), jumps)
	assert.ErrorContains(t, check(ofFormula(t, "max(x,y)"), 0, 1), jumps)
	assert.ErrorContains(t, check(ofFormula(t, "relu6(x+5.5)"), 0, 0), jumps)
	assert.ErrorContains(t, check(ofFormula(t, "atan2(y,x-2)"), 1), jumps)
	assert.NoError(t, check(ofFormula(t, "atan2(y,x+2)"), 1))
	assert.ErrorContains(t, check(ofFormula(t, "log(x)+y"), 1), "log(x)")

	assert.ErrorContains(t, check(chosen(t, "x", "1", "0"), 0), jumps)
	assert.ErrorContains(t, check(chosen(t, "abs(x)-0.5", "x", "0.5"), 0), jumps)
	assert.ErrorContains(t, check(chosen(t, "0.5-x", "softplus(x)", "2*x"), 0), jumps)
	assert.NoError(t, check(chosen(t, "x+y+3", "x", "0"), 0, 0))
	assert.NoError(t, check(chosen(t, "2-4*x", "softplus(4*x)/4", "x"), 0, 0))
	for _, g := range []*graph.Graph{
		chosen(t, "x", "x", "0.5*(exp(x)-1)"), chosen(t, "x-y", "x", "y"), chosen(t, "0.5-abs(x)", "x^2", "abs(x)-0.25"),
		chosen(t, "2*x", "log(1+x)", "sqrt(1-x)-1"),
	} {
		assert.NoError(t, check(g, 0))
		assert.ErrorContains(t, check(g, 0, 0), jumps)
		agreesWithQuotients(t, g, []float64{0.7, 0.1}, 0)
		agreesWithQuotients(t, g, []float64{-0.2, 0.1}, 0)
	}

	b := graph.NewBuilder(2)
	sign := b.Gather(b.Call(chosen(t, "x", "1", "-1"), 0)...)
	x := b.Gather(graph.Entry{})
	assert.ErrorContains(t, check(b.Finish(graph.Entry{Node: b.Choose(sign, x, sign)}), 0), jumps)
}

func TestNoValueAtAKinkOrAtTheSoftplusSwitch(t *testing.T) {
	for _, g := range []*graph.Graph{
		ofFormula(t, "abs(x-0.5)"), ofFormula(t, "min(x,y)"), chosen(t, "0.5-x", "softplus(x)", "x"),
		chosen(t, "x-0.5", "log(2*x)", "0"),
	} {
		values, err := derived(t, g, 0).ValuesAt(t.Context(), nettest.Point([]float64{0.5, 0.5}), 64)
		require.NoError(t, err)
		assert.Nil(t, values[0].Exact)
		assert.False(t, values[0].Enclosure.Defined())
	}
}

func TestTables(t *testing.T) {
	numbers := func(values ...int64) (rationals []*big.Rat) {
		for _, n := range values {
			rationals = append(rationals, big.NewRat(n, 1))
		}
		return rationals
	}
	table, err := expr.NewTable("lift", numbers(0, 1, 3), numbers(0, 2), numbers(1, 5, 2, 0, 10, 4))
	require.NoError(t, err)
	b := graph.NewBuilder(2)
	g := b.Finish(graph.Entry{Node: b.Lookup(table, b.Gather(graph.Entry{}), b.Gather(graph.Entry{Index: 1}))})
	at := func(g *graph.Graph, point ...float64) string {
		values, err := g.ValuesAt(t.Context(), nettest.Point(point), 64)
		require.NoError(t, err)
		if !values[0].Enclosure.Defined() {
			return "none"
		}
		return values[0].Exact.RatString()
	}
	// Along y = 1/2 the grid lines have the values 2, 3/2 and 17/2.
	assert.Equal(t, []string{"7/4", "3/2", "5", "4", "none"},
		[]string{at(g, 0.5, 0.5), at(g, 1, 0.5), at(g, 2, 0.5), at(g, 3, 2), at(g, 3.01, 1)})
	byX, byY := derived(t, g, 0), derived(t, g, 1)
	assert.Equal(t, []string{"-1/2", "none", "7/2", "-1"},
		[]string{at(byX, 0.5, 0.5), at(byX, 1, 0.5), at(byX, 2, 0.5), at(byY, 1, 0.5)})
	_, err = graph.Extend(byX).Derivative(1, byX.Results...)
	require.ErrorIs(t, err, graph.ErrTableJumps)

	check := func(text string) error {
		domain, err := expr.ParseDomain(text)
		require.NoError(t, err)
		return defined.Network(t.Context(), vector.New(vector.Best()), byX, domain)
	}
	assert.NoError(t, check("[0,3]x[0,2]"))
	assert.NoError(t, check("[0,4]x[0,2] where x+y<=3"))
	assert.ErrorContains(t, check("[0,3]x[-1e-40,2]"), "the table lift needs a point of its grid [0, 3]x[0, 2]")
	_, err = expr.NewTable("", numbers(1, 1), nil, numbers(1, 2))
	assert.ErrorContains(t, err, "must increase")
}
