package rounding_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/internal/proof/twin"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/rounding"
	"github.com/minwidth/minwidth/taylor"
)

// cancelling has Elu(x+1e6)-1e6 and 1e6*Elu(x/1e6), which are both x, or nearly, on [-1,1].
var cancelling = []string{"elu 1,1e6 | identity 1,-1e6", "elu 1e-6,0 | identity 1e6,0"}

func allowanceOf(t *testing.T, net *network.Network, domain *expr.Domain) float64 {
	allowance, err := rounding.Allow(t.Context(), domain, net)
	require.NoError(t, err)
	if allowance.Bound == nil {
		return math.Inf(1)
	}
	bound, _ := allowance.Bound.Float64()
	return bound
}

func widened(values []float32) (wide []float64) {
	for _, value := range values {
		wide = append(wide, float64(value))
	}
	return wide
}

// emulator is one way to run a network in float32.
type emulator struct {
	order                  func(terms []float64)
	pairwise, fused, flush bool
}

func emulators(rng *rand.Rand) (all []emulator) {
	shuffle := func(terms []float64) {
		rng.Shuffle(len(terms), func(i, j int) { terms[i], terms[j] = terms[j], terms[i] })
	}
	for _, order := range []func([]float64){func([]float64) {}, slices.Reverse[[]float64], slices.Sort[[]float64], shuffle} {
		all = append(all, emulator{order: order}, emulator{order: order, fused: true, flush: true}, emulator{order: order, pairwise: true})
	}
	return all
}

func (e emulator) round(x float64) float64 {
	if e.flush && math.Abs(x) < 0x1p-126 {
		return 0
	}
	return float64(float32(x))
}

func (e emulator) sum(terms []float64) float64 {
	if len(terms) == 1 {
		return e.round(terms[0])
	}
	if half := len(terms) / 2; e.pairwise {
		return e.round(e.sum(terms[:half]) + e.sum(terms[half:]))
	}
	last := terms[len(terms)-1]
	if !e.fused {
		last = e.round(last)
	}
	return e.round(e.sum(terms[:len(terms)-1]) + last)
}

func (e emulator) activate(a activation.Activation, z float64) float64 {
	if a.Kind() == activation.ELU && z < 0 {
		scale, _ := a.Params()[0].Float64()
		return e.round(e.round(scale) * e.round(e.round(math.Exp(z))-1))
	}
	return e.round(nettest.Formula(a)(z))
}

func (e emulator) run(net *network.Network, x []float64) []float64 {
	for _, l := range net.Layers {
		y := make([]float64, l.Outputs)
		for i := range y {
			terms := []float64{e.round(nettest.Float(l.Bias[i]))}
			for j, w := range l.Row(i) {
				terms = append(terms, e.round(nettest.Float(w))*e.round(x[j]))
			}
			e.order(terms)
			y[i] = e.activate(l.Activation(i), e.sum(terms))
		}
		x = y
	}
	return x
}

func largestDeviation(rng *rand.Rand, net *network.Network, domain *expr.Domain, points int) (seen float64) {
	reference, all := nettest.Evaluator(net), emulators(rng)
	for i := range points {
		x := nettest.Sample(rng, domain)
		seen = max(seen, nettest.Distance(reference(x), all[i%len(all)].run(net, x)))
	}
	return seen
}

func TestAllowanceCoversEveryOrderOfSummation(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for trial := range 60 {
		sizes := []int{1 + rng.IntN(2)}
		for range 1 + rng.IntN(4) {
			sizes = append(sizes, 1+rng.IntN(1+trial%11))
		}
		net := nettest.Gaussian(t, rng, sizes, nettest.Activations...)
		side := nettest.Pick(rng, "[-1,1]", "[0.3,0.31]", "[-30,-5]", "[0.7,0.7]")
		domain := nettest.Domain(t, side+[]string{"", "x[-2,1]"}[sizes[0]-1])
		allowance := allowanceOf(t, net, domain)
		assert.LessOrEqual(t, largestDeviation(rng, net, domain, 400), allowance, "trial %d", trial)
		assert.Less(t, allowance, 1e-3, "trial %d", trial)
	}
}

func TestAllowanceOnHardCases(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for _, c := range []struct {
		layers, domain string
		ratio          float64
	}{
		{cancelling[0], "[-1,1]", 5},
		{cancelling[1], "[-1,1]", 11},
		{"identity 1,0", "[1,2]", 2.1},
		{"identity 1e-30,0 | relu 1e-8,0 | identity 8e37,0", "[0,1]", 20}, // subnormal in between
		{"identity 1e-42,0", "[0,1e38]", 1e6},                             // a subnormal weight
		{"relu 1,1,1,1,1,1,1,1,16777216", "[0.9,0.999]^8", 1.2},           // each addition loses its term
	} {
		net, domain := nettest.Parse(t, c.layers), nettest.Domain(t, c.domain)
		seen, allowance := largestDeviation(rng, net, domain, 2000), allowanceOf(t, net, domain)
		assert.LessOrEqual(t, seen, allowance, c.layers)
		assert.Less(t, allowance, c.ratio*seen, c.layers)
	}
}

func TestOverflowLeavesNoAllowance(t *testing.T) {
	for _, c := range [][2]string{
		{"identity 1e30,0 | tanh 1e30,0", "[-1,1]"},
		{"tanh 1e39,0", "[0,1e-10]"},
		{"tanh 1e-10,0", "[0,1e39]"},
		{"identity 3e38,3e38,-3e38,0", "[1,1]^3"}, // in one order only
		{"leakyrelu:1e10 1e30,0 | tanh 1,0", "[-1,0]"},
		{"softplus:1e10 1e30,0", "[0,1]"},
		{"clip:1e39,inf 1,0", "[0,1]"},
		{"identity 1e38,0", "[1e-37,2e-37]"}, // a division by 1e-38, which may be flushed to 0
		// A runtime may move a scaling past the weights, or merge it into them.
		{"identity 1e-20,0 | identity 1e20,0", "[0,1e20]"},
		{"identity 1e-20,0 | identity 1,0 | identity 1e20,0", "[0,1e20]"},
		{"identity 1e20,1e20,0 | identity 1e20,0", "[0,1e-20]^2"},
	} {
		assert.Equal(t, math.Inf(1), allowanceOf(t, nettest.Parse(t, c[0]), nettest.Domain(t, c[1])), c[0])
	}
}

// Scaling last, as onnxruntime does, gives 0 where the layers give 1e-20.
func TestAllowanceCoversUnderflowInAMovedScaling(t *testing.T) {
	assert.GreaterOrEqual(t, allowanceOf(t, nettest.Parse(t, "identity 1e30,0 | identity 1e-20,0"), nettest.Domain(t, "[0,1e-30]")), 1e-20)
	// The merged weight, 1e-50, becomes 0.
	assert.GreaterOrEqual(t, allowanceOf(t, nettest.Parse(t, "identity 1e-20,0 | identity 1e-30,0"), nettest.Domain(t, "[0,1e30]")), 1e-20)
}

// Each is an Erf subgraph as it is read, with constants that onnxruntime takes for the true ones.
func TestAllowanceCoversAFusedGELU(t *testing.T) {
	const (
		exact = "gelu sqrt(2)/1.41421356,0 | identity sqrt(2)*1.41421356,0 | "
		z     = 1.5
	)
	gelu := z * (1 + math.Erf(z/math.Sqrt2)) / 2
	for _, layers := range []string{
		"gelu sqrt(2)/1.4142,0 | identity sqrt(2)*1.4142,0 | identity 0.5,0",
		"gelu sqrt(2)/1.4142,0 | relu sqrt(2)*1.4142/2,0",
		exact + "identity 0.500005,0",
		exact + "relu 0.499995,0",
	} {
		net := nettest.Parse(t, layers)
		seen := math.Abs(nettest.Evaluator(net)([]float64{z})[0] - gelu)
		assert.LessOrEqual(t, seen, allowanceOf(t, net, nettest.Domain(t, "[1.5,1.5]")), layers)
	}
	assert.Less(t, allowanceOf(t, nettest.Parse(t, exact+"identity 0.5,0"), nettest.Domain(t, "[1.5,1.5]")), 4e-6)
}

func TestConstraintsLowerTheAllowance(t *testing.T) {
	net := nettest.Parse(t, "identity 0.1,0.1,0")
	box, cut := allowanceOf(t, net, nettest.Domain(t, "[0,1]^2")), allowanceOf(t, net, nettest.Domain(t, "[0,1]^2", "x+y<=0.1"))
	assert.Less(t, cut, box/4)
	assert.Less(t, largestDeviation(rand.New(rand.NewPCG(3, 3)), net, nettest.Domain(t, "[0,0.05]^2"), 1000), cut)
}

func TestBigFloatsProveTheSameAllowance(t *testing.T) {
	net, err := network.ReadFile("../bench/nets/rot2-appendix-c.json")
	require.NoError(t, err)
	domain := nettest.Domain(t, "disk")
	allowance, err := rounding.Allow(t.Context(), domain, net)
	require.NoError(t, err)
	prover, err := twin.Float32(taylor.NewBig(64), net, domain, taylor.Runtime{})
	require.NoError(t, err)
	upper, err := prover.Prove(t.Context(), allowance.Subdivisions[0])
	require.NoError(t, err)
	proved, _ := upper.Rat(nil)
	share, _ := new(big.Rat).Quo(proved, allowance.Bound).Float64()
	assert.True(t, 0.98 < share && share <= 1, "share %v", share)
}
