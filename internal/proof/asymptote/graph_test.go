package asymptote_test

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/proof/asymptote"
)

func TestAChoiceTakesTheBranchOfItsTail(t *testing.T) {
	b := graph.NewBuilder(1)
	parse := func(text string) *expr.Program {
		p, err := expr.ParseFormula(text, 1)
		require.NoError(t, err)
		return p
	}
	node := func(text string) graph.ID { return b.Gather(b.Program(parse(text), b.Input())...) }
	g := b.Finish(graph.Entry{Node: b.Choose(node("x-20"), node("x+1/sqrt(x-16)"), node("log(20-x)^0/3"))})
	upper := func(target string, start int64, direction int) float64 {
		x, _ := asymptote.Beyond(g, parse(target), big.NewRat(start, 1), direction, 128).Upper.Float64()
		return x
	}
	assert.InDelta(t, 0.125, upper("x", 80, +1), 1e-4)
	assert.InDelta(t, 1.0/3, upper("0", -10, -1), 1e-9)
	assert.Greater(t, upper("x", 19, +1), 18.0)
	assert.Greater(t, upper("0", 20, -1), 20.0)
}

func TestSmallTermsAreNotDropped(t *testing.T) {
	parse := func(text string) *expr.Program {
		p, err := expr.ParseFormula(text, 1)
		require.NoError(t, err)
		return p
	}
	// Each error reaches at least this much on [3, ∞).
	for text, reached := range map[string]float64{
		"x^3*(sin(1/x)-1/x)": 0.1666, "max(x,5)-x": 2, "log(log(x))": 100, "tanh(x)-1": 0.0049,
	} {
		upper, _ := asymptote.Beyond(graph.FromProgram(parse(text)), parse("0"), big.NewRat(3, 1), +1, 128).Upper.Float64()
		assert.GreaterOrEqual(t, upper, reached, text)
	}
}
