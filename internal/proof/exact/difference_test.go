package exact_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/internal/proof/exact"
	"github.com/minwidth/minwidth/interval"
)

func TestConstantDifference(t *testing.T) {
	const line, square, none = "-inf,inf", "[-1,1]^2", ""
	for _, c := range []struct{ net, target, box, want string }{
		{"tanh 1,0 | identity 1,0", "tanh(x)", line, "0"},
		{"tanh -2,1 | identity -1,1/3", "tanh(2*x-1)", line, "1/3"},
		{"sigmoid 2,0 | identity 2,-1", "tanh(x)", line, "0"},
		{"sigmoid 1,0", "1/(1+exp(-x))", line, "0"},
		{"sigmoid 1,0 -1,0 | identity 1,1,0", "0", line, "1"},
		{"softplus:2 1,0", "log(1+e^(2*x))/2", line, "0"},
		{"softplus 1,0 -1,0 | identity 1,-1,0", "x", line, "0"},
		{"gelu 1,0 -1,0 | identity 1,-1,0", "x", line, "0"},
		{"silu 1,0", "x/(1+exp(-x))", line, "0"},
		{"silu 1,0 -1,0 | identity 1,-1,0", "x", line, "0"},
		{"mish 1,0", "x*tanh(ln(1+exp(x)))", line, "0"},
		{"softsign 1,0", "x/(1+abs(x))", line, "0"},
		{"sin -1,0", "-sin(x)+asinh(x)+asinh(-x)", line, "0"},
		{"relu 1,0 -1,0 | identity 1,-1,0", "x", line, "0"},
		{"relu -3,0 | relu 1/3,0", "max(-x,0)", line, "0"},
		{"relu 1,-1,0 0,1,0 0,-1,0 | identity 1,1,-1,0", "max(x,y)", square, "0"},
		{"relu 1,-1,0 -1,1,0 | identity 1,1,0", "abs(y-x)", square, "0"},
		{"hardtanh 2,2,0", "min(max(2*(x+y),-1),1)", square, "0"},
		{"relu -1,0,0 0,-1,0 | relu 1,1,0", "relu(-x)+relu(-y)", square, "0"},
		{"leakyrelu:0.1 1,1,0 | leakyrelu:10 1,0", "x+y", square, "0"},
		{"identity 1,0,0 0,1,2", "rot:1", square, "0 2"},
		{"elu 1,0", "x", "[0,1]", "0"},
		{"elu 1,-1/3", "x", "[1/3,1]", "-1/3"},
		{"celu:2 1,0", "2*expm1(x/2)", "-inf,0", "0"},
		{"identity 2,0,0", "x*y", "[0,1]x[2,2]", "0"},
		{"identity 2,1", "(x+1)^2-x^2", line, "0"},
		{"tanh pi,sqrt(2)/2 | identity 1/sqrt(3),0", "tanh(x*pi+sqrt(2)/2)/sqrt(3)", line, "0"},

		{"elu 1,0", "x", "[-1e-400,1]", none},
		{"elu 1,-pi", "x-pi", "[3.14159,4]", none},
		{"relu 1,1,0", "relu(x)+relu(y)", square, none},
		{"gelu 1,0", "gelu:tanh", line, none},
		{"tanh 1,0", "tanh(x+1e-400)", line, none},
		{"identity 1,pi", "x", line, none},
		{"identity 0,0", "exp(-x)", "[1e9,2e9]", none},
		{repeat(tent, 3000), "x", "[0,1]", none},
	} {
		t.Run(fmt.Sprintf("%.20s against %s on %s", c.net, c.target, c.box), func(t *testing.T) {
			net := nettest.Parse(t, c.net)
			differences, ok := exact.ConstantDifference(t.Context(), net, nettest.Target(t, c.target, net.Inputs()), domainOf(t, c.box))
			_, unprobed := exact.DifferenceByAlgebra(t.Context(), net, nettest.Target(t, c.target, net.Inputs()), domainOf(t, c.box), 30_000)
			assert.Equal(t, ok, unprobed)
			var got []string
			for _, difference := range differences {
				got = append(got, difference.RatString())
			}
			assert.Equal(t, c.want, strings.Join(got, " "))
			assert.Equal(t, c.want != none, ok)
		})
	}
}

var everyActivation = []string{"relu", "relu", "leakyrelu:-1", "leakyrelu:0.1", "hardtanh", "identity", "elu:2", "celu:2", "tanh", "sigmoid", "softplus:2", "gelu"}

func TestNetworksEqualTheirOwnFormulas(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	for range 500 {
		layers, formula := nettest.Random(rng, 2, everyActivation...)
		differences, ok := exact.ConstantDifference(t.Context(), nettest.Parse(t, layers), nettest.Target(t, formula, 2), domainOf(t, "[-2,1]^2"))
		require.True(t, ok, layers)
		require.Zero(t, differences[0].Sign())
	}
}

// Each pair is a random network and its formula with one symbol changed. Where the change is
// reported to make no difference, evaluation must agree.
func TestConstantDifferenceAgreesWithEvaluation(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 6))
	changes := [][2]string{{"(-1)", "(1)"}, {"(1)", "(2)"}, {"(0)", "(1)"}, {"*x", "*y"}, {"*x", "*abs(x)"}, {"*y", "*max(x,y)"},
		{"*y", "*y^2"}, {"*x", "*min(x,x*y)"}, {"relu(", "abs("}, {"hardtanh(", "relu("}, {"identity(", "relu("}}
	recognised := 0
	for range 1500 {
		layers, formula := nettest.Random(rng, 2, everyActivation[:5+rng.IntN(8)]...)
		change := changes[rng.IntN(len(changes))]
		changed := strings.ReplaceAll(strings.Replace(formula, change[0], change[1], 1+rng.IntN(9)), "leakyabs", "leakyrelu")
		if changed == formula {
			continue
		}
		lo := rng.Int64N(4) - 2
		net, target := nettest.Parse(t, layers), nettest.Target(t, changed, 2)
		differences, ok := exact.DifferenceByAlgebra(t.Context(), net, target, domainOf(t, fmt.Sprintf("[%d,%d]^2", lo, lo+2)), 30_000)
		if !ok {
			continue
		}
		recognised++
		for range 8 {
			point := []expr.Const{expr.FromRat(big.NewRat(4*lo+rng.Int64N(9), 4)), expr.FromRat(big.NewRat(4*lo+rng.Int64N(9), 4))}
			outputs, err := net.At(t.Context(), point, 64)
			require.NoError(t, err)
			difference := interval.New(128).Sub(outputs[0].Enclosure, target.At(point, 128)[0].Enclosure)
			require.True(t, difference.ContainsRat(differences[0]), "%s against %s at %s", layers, changed, point)
		}
	}
	assert.Greater(t, recognised, 100)
}

func TestLikelyIdentitiesGetMoreWork(t *testing.T) {
	net, target, domain := nettest.Parse(t, repeat("elu 1,0", 2500)), nettest.Target(t, "x", 1), domainOf(t, "[0,1]")
	_, ok := exact.DifferenceByAlgebra(t.Context(), net, target, domain, 30_000)
	require.False(t, ok)
	differences, ok := exact.ConstantDifference(t.Context(), net, target, domain)
	require.True(t, ok)
	assert.Zero(t, differences[0].Sign())
}
