package supnorm_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/supnorm"
)

// cancelling has Elu(x+1e6)-1e6 and 1e6*Elu(x/1e6), which are both x, or nearly, on [-1,1].
var cancelling = []string{"elu 1,1e6 | identity 1,-1e6", "elu 1e-6,0 | identity 1e6,0"}

func allowanceOf(t *testing.T, net graph.Function, domain *expr.Domain) float64 {
	allowance, err := supnorm.Float32Allowance(t.Context(), domain, net)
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

func largestDeviation(rng *rand.Rand, net *network.Network, domain *expr.Domain, points int) (seen float64) {
	reference, g, all := nettest.Evaluator(net), net.Graph(), nettest.Emulators(rng)
	for i := range points {
		x := nettest.Sample(rng, domain)
		seen = max(seen, nettest.Distance(reference(x), all[i%len(all)].Run(g, x)))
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
	p := supnorm.Problem{Network: net, Target: nettest.Target(t, "0;0", 2), Domain: nettest.Domain(t, "disk")}
	result, err := supnorm.Certify(t.Context(), p, supnorm.Options{Eps: big.NewRat(9, 1), Float32: true, Record: new(supnorm.Recording)})
	require.NoError(t, err)
	require.Equal(t, supnorm.Proved, result.Verdict)
	_, err = result.Certificate.Check(t.Context(), certificate.Options{})
	require.NoError(t, err)

	result.Certificate.Claim.Allowance = number.FormatDecimal(new(big.Rat).Mul(result.Allowance.Bound, big.NewRat(4, 5)))
	_, err = result.Certificate.Check(t.Context(), certificate.Options{})
	assert.ErrorContains(t, err, "allowance")
}
