package graph_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/network"
)

func integers(values ...int64) (constants []expr.Const) {
	for _, v := range values {
		constants = append(constants, expr.FromInt(v))
	}
	return constants
}

func exactly(t *testing.T, g *graph.Graph, point ...int64) (texts []string) {
	values, err := g.At(t.Context(), integers(point...), 64)
	require.NoError(t, err)
	for _, v := range values {
		require.NotNil(t, v.Exact)
		texts = append(texts, v.Exact.RatString())
	}
	return texts
}

func TestEveryKindOfNode(t *testing.T) {
	b := graph.NewBuilder(2)
	swapped := b.Gather(graph.Entry{Index: 1}, graph.Entry{Index: 0})
	scaled := b.Affine(swapped, graph.Diagonal(integers(2, -3)), integers(1, 0))
	ratio := b.Arithmetic(expr.OpDiv, scaled, b.Constant(integers(4, 5)...))
	g := b.Finish(b.Entries(b.Choose(b.Input(), ratio, swapped))...)
	require.NoError(t, g.Validate())
	assert.Equal(t, []string{"15/4", "-6/5"}, exactly(t, g, 2, 7))
	assert.Equal(t, []string{"-13/4", "0"}, exactly(t, g, 0, -7), "a test of 0 takes the first branch")
	assert.Equal(t, []string{"7", "6/5"}, exactly(t, g, -2, 7))
}

func TestTwoCallsOnOneArgumentShareTheirNodes(t *testing.T) {
	net := nettest.Parse(t, "relu 1,2,0 -1,1,1 | identity 1,1,0")
	b := graph.NewBuilder(2)
	first := b.Call(net.Graph(), b.Input())
	assert.Equal(t, first, b.Call(net.Graph(), b.Gather(b.Entries(b.Input())...)))
	mirrored := b.Call(net.Graph(), b.Gather(graph.Entry{Index: 1}, graph.Entry{Index: 0}))
	assert.Equal(t, []string{"10", "5"}, exactly(t, b.Finish(first[0], mirrored[0]), 1, 3))
}

func TestSparseAndDenseMatricesAgree(t *testing.T) {
	dense := graph.Dense(3, 3, integers(0, 2, 0, 0, 0, 0, 5, 0, -1))
	sparse := dense.AsSparse()
	assert.Len(t, sparse.Weights, 3)
	assert.Equal(t, dense, sparse.AsDense())
	b := graph.NewBuilder(3)
	assert.Equal(t, []string{"4", "0", "2"}, exactly(t, b.Finish(b.Entries(b.Affine(b.Input(), sparse, nil))...), 1, 2, 3))
}

func TestValidateNamesTheFault(t *testing.T) {
	input := graph.Node{Size: 2}
	for message, node := range map[string]graph.Node{
		"its operands must be earlier nodes": {Kind: graph.Choice, Size: 2, Operands: []graph.ID{0, 0, 1}},
		"it needs an operand of size 3":      {Kind: graph.Arithmetic, Op: expr.OpNeg, Size: 3, Operands: []graph.ID{0}},
		"there is no entry 2":                {Kind: graph.Gather, Size: 1, Operands: []graph.ID{0}, Entries: []graph.Entry{{Index: 2}}},
		"must increase, and be below 2": {
			Kind: graph.Affine, Size: 1, Operands: []graph.ID{0}, Constants: integers(0),
			Matrix: &graph.Matrix{Rows: 1, Cols: 2, Weights: integers(1), Columns: []int32{2}, Ends: []int32{1}},
		},
	} {
		g := graph.Graph{Nodes: []graph.Node{input, node}, Results: []graph.Entry{{Node: 1}}}
		assert.ErrorContains(t, g.Validate(), message)
	}
}

func TestAChainComesBackFromItsGraph(t *testing.T) {
	net := nettest.Parse(t, "relu 1,2,0 -1,1,1 | identity 1,1,0 2,0,1 | tanh 1,1,0")
	chain, err := network.Chain(net.Graph())
	require.NoError(t, err)
	assert.Equal(t, net, chain)

	b := graph.NewBuilder(1)
	skip := b.Add(graph.Node{Kind: graph.Arithmetic, Op: expr.OpAdd, Size: 1, Operands: []graph.ID{0, 0}, Name: "skip"})
	_, err = network.Chain(b.Finish(graph.Entry{Node: skip}))
	assert.ErrorContains(t, err, `node "skip" breaks it`)
}

func TestConditionsCountStrictness(t *testing.T) {
	var outputs []expr.Value
	for _, c := range integers(-1, 0, 2) {
		outputs = append(outputs, c.Value(64))
	}
	negative, zero, positive := graph.Condition{}, graph.Condition{Output: 1}, graph.Condition{Output: 2}
	for _, c := range []struct {
		condition graph.Condition
		holds     bool
		excess    string
	}{
		{zero, true, "0"},
		{zero.Not(), false, "0"},
		{graph.AllOf(negative, positive), false, "2"},
		{graph.AnyOf(negative, positive), true, "-1"},
		{graph.AnyOf(negative, positive).Not(), false, "1"},
	} {
		holds, certain := c.condition.Holds(outputs)
		assert.True(t, certain)
		assert.Equal(t, c.holds, holds)
		assert.Equal(t, c.excess, c.condition.Excess(outputs).Exact.RatString())
	}
}

func TestSelectKeepsTheFunction(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		g := nettest.RandomGraph(random, 2, 2, 8, true)
		both, err := g.At(t.Context(), integers(1, -1), 64)
		require.NoError(t, err)
		second, err := g.Select(g.Results[1]).At(t.Context(), integers(1, -1), 64)
		require.NoError(t, err)
		assert.False(t, second[0].Enclosure.Intersect(second[0].Enclosure, both[1].Enclosure).IsEmpty())
	}
}
