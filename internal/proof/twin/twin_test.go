package twin_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/internal/proof/twin"
	"github.com/minwidth/minwidth/internal/vector"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/taylor"
)

var (
	whole  = twin.Subdivision{twin.Leaf}
	thirds = twin.Subdivision{0, twin.Leaf, 0, twin.Leaf, twin.Leaf}
)

func distance[T any](t *testing.T, arithmetic taylor.Arithmetic[T], a, b *network.Network, domain *expr.Domain, cells twin.Subdivision) float64 {
	t.Helper()
	prover, err := twin.Distance(arithmetic, a, b, domain)
	require.NoError(t, err)
	upper, err := prover.Prove(t.Context(), cells)
	require.NoError(t, err)
	bound, _ := upper.Float64()
	return bound
}

func sampled(rng *rand.Rand, a, b *network.Network, domain *expr.Domain) (seen float64) {
	first, second := nettest.Evaluator(a), nettest.Evaluator(b)
	for range 150 {
		x := nettest.Sample(rng, domain)
		seen = max(seen, nettest.Distance(first(x), second(x)))
	}
	return seen
}

func randomSizes(rng *rand.Rand, inputs, outputs int) []int {
	sizes, widest := []int{inputs}, []int{1, 3, 11}[rng.IntN(3)]
	for range rng.IntN(4) {
		sizes = append(sizes, 1+rng.IntN(widest))
	}
	return append(sizes, outputs)
}

// nearCopy moves the weights, and the parameters of the activations, by about that much.
func nearCopy(t *testing.T, rng *rand.Rand, net *network.Network, size float64) *network.Network {
	copied := nettest.Mapped(net, func(w float64) float64 { return w + size*rng.NormFloat64() })
	for i := range copied.Layers {
		l := &copied.Layers[i]
		l.Activations = slices.Clone(l.Activations)
		for j, a := range l.Activations {
			params := slices.Clone(a.Params())
			for k, p := range params {
				if p != nil {
					params[k] = new(big.Rat).Mul(p, new(big.Rat).SetFloat64(1+5*size*rng.Float64()))
				}
			}
			var err error
			l.Activations[j], err = activation.New(a.Kind(), params...)
			require.NoError(t, err)
		}
	}
	return copied
}

func TestDistanceHoldsTheTruth(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for trial := range 600 {
		inputs, outputs := 1+rng.IntN(3), 1+rng.IntN(2)
		a := nettest.Gaussian(t, rng, randomSizes(rng, inputs, outputs), nettest.Activations...)
		b := nearCopy(t, rng, a, []float64{1e-7, 1e-3, 0.1}[trial%3])
		if trial%4 == 0 {
			b = nettest.Gaussian(t, rng, randomSizes(rng, inputs, outputs), nettest.Activations...)
		}
		domain := nettest.Domain(t, nettest.Pick(rng, "[-1,1]", "[-9,5]", "[0.2,0.5]", "[-0.31,-0.3]", "[1,1]")+"^"+strconv.Itoa(inputs))
		seen := sampled(rng, a, b, domain)
		for _, cells := range []twin.Subdivision{whole, thirds} {
			bound := distance(t, vector.New(vector.Best()), a, b, domain, cells)
			require.LessOrEqual(t, seen, bound+1e-14, "trial %d", trial)
			if trial%3 == 0 && trial%4 != 0 {
				require.Less(t, bound, 1e-2, "trial %d", trial)
			}
			if trial%25 == 1 {
				require.InDelta(t, bound, distance(t, taylor.NewBig(64), a, b, domain, cells), 1e-10*(1+bound), "trial %d", trial)
			}
		}
	}
}

// Only three of the inputs matter much, so that sampling comes close to the truth.
func TestSubstitutionHoldsTheTruth(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	for trial := range 200 {
		sizes := slices.Insert(randomSizes(rng, 17, 1+rng.IntN(2)), 1, 1+rng.IntN(9))
		kinds := [][]string{nettest.Activations, {"relu"}, {"leakyrelu:0.1", "leakyrelu:-1/3", "leakyrelu:3", "identity"}}[trial/3%3]
		a := nettest.Gaussian(t, rng, sizes, kinds...)
		b := nearCopy(t, rng, a, []float64{1e-7, 1e-3, 0.1}[trial%3])
		if trial%7 == 0 {
			b = nettest.Gaussian(t, rng, randomSizes(rng, 17, a.Outputs()), kinds...)
		}
		side := nettest.Pick(rng, "[-1,1]x", "[-9,5]x", "[0.2,0.5]x", "[-0.31,-0.3]x")
		domain := nettest.Domain(t, strings.Repeat(side, 1+trial%4/2*2)+"[0.5,0.500000001]^"+strconv.Itoa(16-trial%4/2*2))
		bound := distance(t, vector.New(vector.Best()), a, b, domain, thirds)
		require.LessOrEqual(t, sampled(rng, a, b, domain), bound+1e-14, "trial %d", trial)
		if trial%25 == 1 {
			require.InDelta(t, bound, distance(t, taylor.NewBig(64), a, b, domain, thirds), 1e-10*(1+bound), "trial %d", trial)
		}
	}
}

// The two networks differ by the hinge itself, whose largest size on [-1,1.5] is at an end.
func TestSubstitutionFindsTheRangeOfAHinge(t *testing.T) {
	domain := nettest.Domain(t, "[-1,1.5]^17")
	for slope, want := range map[string]float64{"3": 3, "0.1": 1.5, "-2": 2} {
		hinge := "leakyrelu:" + slope + " 1" + strings.Repeat(",0", 17)
		a, b := nettest.Parse(t, hinge+" | identity 1,0"), nettest.Parse(t, hinge+" | identity 2,0")
		assert.InEpsilon(t, want, distance(t, vector.New(vector.Best()), a, b, domain, whole), 1e-12, slope)
	}
}

func TestSubstitutionPassesWideScalings(t *testing.T) {
	const n = 130
	rng := rand.New(rand.NewPCG(6, 6))
	scaling := network.Layer{Inputs: n, Outputs: n, Weights: make([]expr.Const, n*n), Bias: make([]expr.Const, n), Activations: make([]activation.Activation, 1)}
	plain := nettest.Gaussian(t, rng, []int{n, 4, 4, 1}, "leakyrelu:0.1")
	a, b := &network.Network{Layers: slices.Insert(slices.Clone(plain.Layers), 0, scaling)}, &network.Network{Layers: slices.Insert(plain.Layers, 0, scaling)}
	b.Layers[0].Weights = make([]expr.Const, n*n)
	for i := range n {
		a.Layers[0].Row(i)[i], b.Layers[0].Row(i)[i] = expr.FromInt(2), expr.FromFloat64(2+float64(i)/4096)
	}
	domain := nettest.Domain(t, "[1,1.0000001]^130")
	seen, bound := sampled(rng, a, b, domain), distance(t, vector.New(vector.Best()), a, b, domain, whole)
	assert.LessOrEqual(t, seen, bound)
	assert.Less(t, bound, 1.5*seen)
}

func TestDeepAndWideNetworksForgetSymbolsSoundly(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for _, sizes := range [][]int{slices.Repeat([]int{2}, 200), slices.Repeat([]int{1}, 300), {2, 3000, 2}, {2, 4, 1, 4, 2}} {
		a := nettest.Gaussian(t, rng, sizes, "tanh", "leakyrelu:0.1")
		b, domain := nearCopy(t, rng, a, 1e-6), nettest.Domain(t, "[0,0.1]^"+strconv.Itoa(sizes[0]))
		seen, bound := sampled(rng, a, b, domain), distance(t, vector.New(vector.Best()), a, b, domain, thirds)
		assert.LessOrEqual(t, seen, bound)
		assert.Less(t, bound, 30*seen)
	}
}

func TestWideScalingsCostNoAccuracy(t *testing.T) {
	const n = 130
	rng := rand.New(rand.NewPCG(3, 3))
	plain := nettest.Gaussian(t, rng, []int{n, 1}, "identity")
	scaling := network.Layer{Inputs: n, Outputs: n, Weights: make([]expr.Const, n*n), Bias: make([]expr.Const, n), Activations: make([]activation.Activation, 1)}
	sum := 0.0
	for i := range n {
		scaling.Row(i)[i] = expr.FromFloat64(1 + float64(i)/1024)
		sum += math.Abs(nettest.Float(plain.Layers[0].Weights[i])) * float64(i) / 1024
	}
	scaled := &network.Network{Layers: []network.Layer{scaling, plain.Layers[0]}}
	for _, cells := range []twin.Subdivision{whole, thirds} {
		assert.InEpsilon(t, sum, distance(t, vector.New(vector.Best()), plain, scaled, nettest.Domain(t, "[-1,1]^130"), cells), 1e-9)
	}
}

func TestIdentical(t *testing.T) {
	net := nettest.Parse(t, "elu 0.5,sqrt(2) | identity 1,0")
	assert.True(t, twin.Identical(net, nettest.Parse(t, "elu:1 1/2,sqrt(2) | identity 1.0,-0")))
	for _, other := range []string{
		"elu 0.5,sqrt(2)", "elu:2 0.5,sqrt(2) | identity 1,0", "elu 0.5,sqrt(2) | identity 1,1e-999",
		"elu 0.50000000000000000000000001,sqrt(2) | identity 1,0",
	} {
		assert.False(t, twin.Identical(net, nettest.Parse(t, other)), other)
	}
	assert.False(t, twin.Identical(nettest.Parse(t, "identity 1,0,0"), nettest.Parse(t, "identity 0,1,0")))
	assert.False(t, twin.Identical(nettest.Parse(t, "identity 1,pi"), nettest.Parse(t, "identity 1,pi+exp(-20000)")))
}

func TestACellThatAConstraintCutsStillCounts(t *testing.T) {
	a, b := nettest.Parse(t, "identity 1,0"), nettest.Parse(t, "identity 0,0")
	upper := distance(t, vector.New(vector.Best()), a, b, nettest.Domain(t, "[0,1]", "x^2<=1/3"), thirds)
	assert.InDelta(t, 0.75, upper, 1e-9) // the cell [1/2,3/4] counts, and [3/4,1] does not
}

func TestMalformedSubdivisionsProveNothing(t *testing.T) {
	prover, err := twin.Float32(taylor.NewBig(64), nettest.Parse(t, "relu 1,0"), nettest.Domain(t, "[0,1]"), taylor.Runtime{})
	require.NoError(t, err)
	tooDeep := slices.Concat(make(twin.Subdivision, 60), slices.Repeat(whole, 61))
	for _, cells := range []twin.Subdivision{nil, {0}, {0, -1}, {-1, -1}, {1, -1, -1}, {-2}, tooDeep} {
		_, err := prover.Prove(t.Context(), cells)
		assert.ErrorContains(t, err, "not a tree", cells)
	}
}
