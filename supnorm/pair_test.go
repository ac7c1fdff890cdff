package supnorm_test

import (
	"context"
	"math"
	"math/big"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/network/onnx"
	"github.com/minwidth/minwidth/supnorm"
)

func float(x *big.Float) float64 {
	f, _ := x.Float64()
	return f
}

// toFloat16 rounds a number below 65504 to the nearest half-precision one.
func toFloat16(x float64) float64 {
	_, exponent := math.Frexp(x)
	step := math.Ldexp(1, max(exponent, -13)-11)
	return math.RoundToEven(x/step) * step
}

// certifyPair also checks the bounds against plain float64, at the witness and at random points.
func certifyPair(ctx context.Context, t *testing.T, a, b *network.Network, domain *expr.Domain, options supnorm.Options) *supnorm.Result {
	t.Helper()
	result, err := supnorm.Certify(ctx, supnorm.Problem{Network: a, Against: b, Domain: domain}, options)
	require.NoError(t, err)
	require.True(t, domain.Contains(result.Witness))
	first, second := nettest.Evaluator(a), nettest.Evaluator(b)
	var witness []float64
	for _, c := range result.Witness {
		witness = append(witness, nettest.Float(c))
	}
	assert.GreaterOrEqual(t, nettest.Distance(first(witness), second(witness)), float(result.Lower)*(1-1e-6)-1e-13)
	for rng, i := rand.New(rand.NewPCG(1, 1)), 0; i < 100 && domain.Bounded() && domain.Where == nil; i++ {
		x := nettest.Sample(rng, domain)
		require.LessOrEqual(t, nettest.Distance(first(x), second(x)), float(result.Upper)+1e-13)
	}
	return result
}

func TestExactDistances(t *testing.T) {
	for _, c := range []struct{ a, b, domain, exact string }{
		{"tanh 0.5,0.1 | identity 2,0", "tanh 1/2,1/10 | identity 2,0", "-inf,inf", "0"},
		{"tanh 1,2,3", "tanh 1,2,3", "[-pi,pi]x[1,1]", "0"},
		{"relu 1,0", "leakyrelu:0.1 1,0", "[-9,inf)", "9/10"},
		{"relu 1,0 -1,0 | identity 1,-1,0", "identity 1,1/3", "[-5,5]", "1/3"},
		{"relu 1,0 | relu 2,-1 | identity 1,0", "relu 1,0 | relu 2,-1.5 | identity 1,0", "[0,4]", "1/2"},
	} {
		result := certifyPair(t.Context(), t, nettest.Parse(t, c.a), nettest.Parse(t, c.b), nettest.Domain(t, c.domain), supnorm.Options{})
		require.NotNil(t, result.Exact, c)
		assert.Equal(t, c.exact, result.Exact.RatString(), c)
		assert.Equal(t, supnorm.Enclosed, result.Verdict, c)
	}
}

func TestConstraintsAreRespected(t *testing.T) {
	a, b := nettest.Parse(t, "identity 1,1,0"), nettest.Parse(t, "identity 0,0,0")
	result := certifyPair(t.Context(), t, a, b, nettest.Domain(t, "disk"), supnorm.Options{})
	assert.Equal(t, supnorm.Enclosed, result.Verdict)
	assert.True(t, float(result.Lower) <= math.Sqrt2 && math.Sqrt2 <= float(result.Upper))

	certifyPair(t.Context(), t, a, a, nettest.Domain(t, "[-1,1]^2", "x^2+y^2>=1/4"), supnorm.Options{})
	for _, other := range []*network.Network{a, b} {
		_, err := supnorm.Certify(t.Context(), supnorm.Problem{Network: a, Against: other, Domain: nettest.Domain(t, "[-1,1]^2", "x>=2")}, supnorm.Options{Eps: big.NewRat(1, 1)})
		assert.ErrorIs(t, err, supnorm.ErrEmptyDomain)
	}
}

func TestRandomPairsAreEnclosed(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	for trial := range 12 {
		a := nettest.Gaussian(t, rng, []int{2, 4, 3, 2}, "tanh", "elu", "relu", "softplus")
		b := nettest.Mapped(a, func(w float64) float64 { return math.Round(32*w) / 32 })
		if trial%2 == 0 {
			b = nettest.Gaussian(t, rng, []int{2, 5, 2}, "sigmoid", "leakyrelu:0.1")
		}
		result := certifyPair(t.Context(), t, a, b, nettest.Domain(t, "[-1,1]^2"), supnorm.Options{})
		assert.Equal(t, supnorm.Enclosed, result.Verdict, trial)
	}
}

func TestManyInputsEndPromptly(t *testing.T) {
	a := nettest.Gaussian(t, rand.New(rand.NewPCG(6, 6)), []int{200, 12, 12, 3}, "relu")
	b, domain := nettest.Mapped(a, toFloat16), nettest.Domain(t, "[0,1]^200")
	open := certifyPair(t.Context(), t, a, b, domain, supnorm.Options{})
	assert.Equal(t, supnorm.Undecided, open.Verdict)
	assert.Equal(t, supnorm.ReasonManyInputs, open.Reason)
	assert.Less(t, float(open.Upper), 10*float(open.Lower))

	eps := func(x float64) supnorm.Options { return supnorm.Options{Eps: new(big.Rat).SetFloat64(x)} }
	assert.Equal(t, supnorm.Proved, certifyPair(t.Context(), t, a, b, domain, eps(2*float(open.Upper))).Verdict)
	assert.Equal(t, supnorm.Refuted, certifyPair(t.Context(), t, a, b, domain, eps(float(open.Lower)/2)).Verdict)

	ended, cancel := context.WithCancel(t.Context())
	cancel()
	assert.Less(t, float(certifyPair(ended, t, a, b, domain, supnorm.Options{}).Upper), 2*float(open.Upper))
}

func sample(t *testing.T, name string) *network.Network {
	path := "../../shared/samples/onnx/" + name + ".onnx"
	if _, err := os.Stat(path); err != nil {
		t.Skip("needs ../shared/samples beside the checkout")
	}
	net, err := onnx.ReadFile(path)
	require.NoError(t, err)
	return net
}

func TestSamples(t *testing.T) {
	mnist := sample(t, "mnist5x20_leaky_relu")
	half := nettest.Mapped(mnist, toFloat16)
	for _, c := range []struct {
		a, b   *network.Network
		domain string
		gap    float64
	}{
		{mnist, half, "[0,1]^784", 130},
		{mnist, half, "[0.4,0.42]^784", 6},
		{mnist, half, "[0.4,0.4001]^784", 1.001},
		{sample(t, "ACASXU_experimental_v2a_1_1"), sample(t, "ACASXU_experimental_v2a_1_2"), "[-0.01,0.01]^5", 1.002},
	} {
		result := certifyPair(t.Context(), t, c.a, c.b, nettest.Domain(t, c.domain), supnorm.Options{})
		t.Logf("%s: %.6g <= sup <= %.6g", c.domain, result.Lower, result.Upper)
		assert.Less(t, float(result.Upper), c.gap*float(result.Lower), c.domain)
	}
}
