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

func TestACoreLeavesOutOnlyWhereTheGoalHolds(t *testing.T) {
	for _, c := range []struct {
		excess, domain string
		strict         bool
		core           string // empty if there is none
	}{
		{"100-x", "[0,inf)", false, "[0,256]"},
		{"10-abs(x)", "(-inf,inf)", true, "[-16,16]"},
		{"-relu(5-x)", "[0,inf)", false, "[0,1]"},
		{"-relu(5-x)", "[0,inf)", true, ""},
		{"-exp(-x)", "[7,inf)", true, "[7,9]"},
		{"x", "[0,inf) where x<=10", false, "[0,16]"},
		{"x", "[0,inf) where sin(x)<=0", false, ""},
	} {
		excess, err := expr.ParseFormula(c.excess, 1)
		require.NoError(t, err)
		domain, err := expr.ParseDomain(c.domain)
		require.NoError(t, err)
		p := graph.Greatest(graph.FromProgram(excess), domain)
		p.Goal.Strict = c.strict
		core, found := asymptote.Core(t.Context(), p)
		if assert.Equal(t, c.core != "", found, "%+v", c) && found {
			assert.Equal(t, c.core, core.Sides[0].String(), "%+v", c)
		}
	}
}
