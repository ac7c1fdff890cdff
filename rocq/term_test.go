package rocq

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

func TestTextCannotLeaveItsComment(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	for range 2000 {
		text := make([]byte, rng.IntN(9))
		for i := range text {
			text[i] = "(*)\"\n\xffa"[rng.IntN(7)]
		}
		assert.NotRegexp(t, `\(\*|\*\)|"|\n`, comment(string(text)), "%q", text)
	}
	assert.Equal(t, "2*(x+1)*y", comment("2*(x+1)*y"))
}

func TestLiteralsAreExact(t *testing.T) {
	for text, want := range map[string][2]string{
		"3": {"3", "(3 # 1)"}, "-1/4": {"-0.25", "(-25 # 100)"}, "2/45": {"2 / 45", "(2 # 45)"},
		"1e-3": {"0.001", "(1 # 1000)"}, "2e3": {"2000", "(2000 # 1)"},
	} {
		r, _ := new(big.Rat).SetString(text)
		assert.Equal(t, want, [2]string{literal(r).Text, literal(r).Fraction()})
	}
}

func TestTargetsKeepTheirMeaningAndTheirDomains(t *testing.T) {
	for target, want := range map[string][]string{
		"x-(y-x)":      {"x - (y - x)"},
		"(-x)^2-(x^3)": {"(- x) ^ 2 - x ^ 3"},
		"x/(x*y)":      {"x / (x * y)", "x * y <> 0"},
		"0*log(x)":     {"0 * ln x", "0 < x"},
		"sqrt(x+y)":    {"sqrt (x + y)", "0 <= x + y"},
		"x^1.5":        {"sqrt x ^ 3", "0 <= x"},
		"x^-0.5":       {"1 / sqrt x", "0 <= x", "sqrt x <> 0"},
		"x^y":          {"Rpower x y", "0 < x"},
		"tan(x)":       {"tan_1 x", "cos x <> 0"},
		"rotx:2(x,y)":  {"(x ^ 2 - y ^ 2) / sqrt (x ^ 2 + y ^ 2)"},
		"roty:3(x,y)":  {"(3 * (x ^ 2 * y) - y ^ 3) / sqrt (x ^ 2 + y ^ 2) ^ 2"},
	} {
		program, err := expr.ParseFormula(target, 2)
		require.NoError(t, err)
		w := newWriter(t.Context(), 2)
		outputs, needs := w.walk(graph.FromProgram(program), false)
		require.NoError(t, w.Err())
		var got []string
		for _, written := range append(outputs, needs...) {
			got = append(got, written.Text)
		}
		assert.Equal(t, want, got, target)
	}
}

func TestOnlyFunctionsBeyondIntervalAreRefused(t *testing.T) {
	var refused []string
	for _, name := range append(activation.Names(), activation.ElementaryNames()...) {
		f, err := activation.ParseFunction(name)
		if err != nil {
			continue // it needs parameters
		}
		w := newWriter(t.Context(), 1)
		if w.apply(f, w.Inputs[0]); w.Err() != nil {
			refused = append(refused, name)
		}
	}
	assert.ElementsMatch(t, []string{"gelu", "erf", "erfc", "cbrt", "sinc"}, refused)
}

func TestSharedValuesDoNotGrowTheText(t *testing.T) {
	const squarings = 60
	b := graph.NewBuilder(1)
	node := b.Input()
	for range squarings {
		node = b.Arithmetic(expr.OpMul, node, node)
	}
	w := newWriter(t.Context(), 1)
	outputs, _ := w.walk(b.Finish(b.Entries(node)...), true)
	require.NoError(t, w.Err())
	assert.Less(t, len(outputs[0].Text), 3*longestInline)
	assert.Less(t, len(w.Values), squarings)
}
