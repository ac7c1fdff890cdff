package exact_test

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/internal/proof/exact"
)

// residual is x ↦ x - relu(x - 1)/2 applied three times, with a skip connection round all of it.
func residual(t *testing.T) *graph.Graph {
	b := graph.NewBuilder(1)
	block, x := nettest.Parse(t, "relu 1,-1").Graph(), b.Input()
	for range 3 {
		half := b.Arithmetic(expr.OpMul, b.Gather(b.Call(block, x)...), b.Constant(expr.FromFloat64(0.5)))
		x = b.Arithmetic(expr.OpSub, x, half)
	}
	return b.Finish(graph.Entry{Node: x}, graph.Entry{Node: b.Arithmetic(expr.OpSub, x, b.Input())})
}

func TestAnyGraph(t *testing.T) {
	domain, err := expr.ParseDomain("-inf,9")
	require.NoError(t, err)
	target := func(text string) *expr.Program {
		p, err := expr.ParseTarget(text, 1)
		require.NoError(t, err)
		return p
	}
	// Above 1 the blocks give 1 + (x-1)/8, which is 7 less than x at 9.
	g := residual(t)
	for text, part := range map[string]*graph.Graph{"x;0": g, "x": g.Select(g.Results[0]), "0": g.Select(g.Results[1])} {
		answer, ok := exact.Sup(t.Context(), part, target(text), domain, nil)
		require.True(t, ok)
		assert.Equal(t, "7 at 9", answer.Sup.RatString()+" at "+answer.Witness.RatString())
	}
	differences, ok := exact.ConstantDifference(t.Context(), g, target("x-7*relu(x-1)/8;2-7*relu(x-1)/8"), domain)
	require.True(t, ok)
	assert.Zero(t, differences[0].Sign())
	assert.Zero(t, differences[1].Cmp(big.NewRat(-2, 1)))
}
