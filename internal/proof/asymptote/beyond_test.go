package asymptote_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/internal/proof/asymptote"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/network"
)

const (
	nothing  = "identity 0,0"
	identity = "identity 1,0"
	absolute = "leakyrelu:-1 1,0"
	relu     = "relu 1,0"
)

func farOut(direction int, exp uint) *big.Rat {
	return new(big.Rat).SetInt(new(big.Int).Lsh(big.NewInt(int64(direction)), exp))
}

// requireAbove checks the bound against evaluation at points of the half-line.
func requireAbove(t *testing.T, tail asymptote.Tail, net *network.Network, target *expr.Program, start *big.Rat, direction int) {
	t.Helper()
	if tail.Upper.IsInf() {
		return
	}
	bound := tail.Upper
	if tail.ExactUpper != nil {
		bound = interval.New(400).SetRat(tail.ExactUpper).Hi()
		require.LessOrEqual(t, bound.Cmp(tail.Upper), 0)
	}
	for _, step := range []float64{0, 0.3, 1, 2.5, 7, 20, 111, 1e4, 1e12} {
		x := new(big.Rat).SetFloat64(float64(direction) * step)
		box := []*interval.Interval{interval.New(400).SetRat(x.Add(x, start))}
		wanted := target.Enclose(box, 400)
		for i, output := range net.Enclose(box, 400) {
			require.LessOrEqual(t, interval.New(400).Sub(output, wanted[i]).Mig().Cmp(bound), 0, "%s at %s from %s", target, x, start)
		}
	}
}

func TestBoundTendsToTheLimit(t *testing.T) {
	inf := math.Inf(1)
	for _, c := range []struct {
		net, target string
		left, right float64 // the limits superior of the error; NaN where the target is undefined
	}{
		{"elu:0.5 1,0", "relu", 0.5, 0},
		{"elu 1,1e22 | elu 1,0", "relu(x+1e22)", 1 - 1/math.E, 0},
		{"softplus 1/3,0 | identity 3,0", "gelu", 0, 0},
		{"tanh 1,0 -1,0", "0; 3*erf(x)", 4, 4},
		{"tanh pi,0", "sigmoid", 1, 0},
		{"silu 1,0", "mish(x)+hardswish(x)-relu(x)", 0, 0},
		{nothing, "x*(1-softsign(x))", inf, 1},
		{nothing, "asinh(x)-log(x)", math.NaN(), math.Ln2},
		{nothing, "sinh(x)/cosh(x)", 1, 1},
		{nothing, "x*sinc(x)+x^9*erfc(abs(x))", 1, 1},
		{nothing, "atan2(2*x,x+1)", math.Pi - math.Atan(2), math.Atan(2)},
		{"relu 0.1,0 0.2,0 | identity 1,1,0", "0.3*x", inf, 0},
		{"identity sqrt(2),0", "x", inf, inf},
		{nothing, "sin(x)", 1, 1},
		{identity, "x+cos(x)/2+1", 1.5, 1.5},
		{nothing, "exp(-x^2)", 0, 0},
		{nothing, "x^3*exp(-(x-1)^2/2)*sin(5*x)", 0, 0},
		{nothing, "1/(1+x^2)", 0, 0},
		{nothing, "x*exp(-x)", inf, 0},
		{nothing, "x*2^(-x)", inf, 0},
		{nothing, "x*exp(1e10-x)", inf, 0},
		{nothing, "x^2*exp(-sqrt(abs(x)))", 0, 0},
		{nothing, "sin(x)/x", 0, 0},
		{nothing, "x/(1+x^2)", 0, 0},
		{nothing, "atan(x)", math.Pi / 2, math.Pi / 2},
		{nothing, "x/(1+abs(x))", 1, 1},
		{nothing, "x^2/(1+x^2)", 1, 1},
		{nothing, "x*sin(1/x)", 1, 1},
		{nothing, "x^2*(1-cos(1/x))", 0.5, 0.5},
		{nothing, "(1+1/x)^x", math.E, math.E},
		{nothing, "log(1+x^2)/x", 0, 0},
		{nothing, "log(x+1)-log(x)", math.NaN(), 0},
		{"tanh 1,0", "(exp(x)-exp(-x))/(exp(x)+exp(-x))", 0, 0},
		{absolute, "sqrt(1+x^2)", 0, 0},
		{"leakyrelu:-1 2,0", "sqrt(4*x^2+4*x+5)", 1, 1},
		{absolute, "x*tanh(x)", 0, 0},
		{absolute, "x^2/(1+abs(x))", 1, 1},
		{relu, "log(1+exp(x))", 0, 0},
		{relu, "x*sigmoid(x)", 0, 0},
		{relu, "x/(1+exp(-1.702*x))", 0, 0},
		{relu, "x*tanh(log1p(exp(x)))", 0, 0},
		{relu, "x*tanh(softplus(x))", 0, 0},
		{relu, "x*(1+erf(x/sqrt(2)))/2", 0, 0},
		{relu, "x*(1+tanh(sqrt(2/pi)*(x+0.044715*x^3)))/2", 0, 0},
		{relu, "x*relu6(x+3)/6", 0, 0},
		{relu, "max(x,sin(x))", 1, 0},
		{identity, "x^2", inf, inf},
		{relu, "exp(x)", 0, inf},
		{relu, "exp(x^2)", inf, inf},
		{nothing, "log(x)", math.NaN(), inf},
		{"tanh 1,0", "sqrt(x)", math.NaN(), inf},
		{identity, "x+(2+sin(x))*x^0.1", math.NaN(), inf},
	} {
		t.Run(c.net+" against "+c.target, func(t *testing.T) {
			net, target := nettest.Parse(t, c.net), nettest.Target(t, c.target, 1)
			for direction, limit := range map[int]float64{-1: c.left, 1: c.right} {
				if math.IsNaN(limit) {
					continue
				}
				for _, exp := range []uint{1, 4, 100, 4096} {
					tail := asymptote.Beyond(net, target, farOut(direction, exp), direction, 128)
					upper, _ := tail.Upper.Float64()
					switch {
					case exp < 100:
						requireAbove(t, tail, net, target, farOut(direction, exp), direction)
						assert.GreaterOrEqual(t, upper, limit*(1-1e-15))
					case limit == inf:
						assert.True(t, tail.Unbounded, "direction %d", direction)
					default:
						assert.InDelta(t, limit, upper, 1e-12, "direction %d from 2^%d", direction, exp)
					}
					assert.False(t, tail.Unbounded && limit != inf)
				}
			}
		})
	}
}

func TestLimitsApproachedFromBelowAreExact(t *testing.T) {
	for _, c := range []struct{ net, target, want string }{
		{"elu:0.3 1,0", "relu", "3/10"},
		{"celu:0.1 7,2 | identity 1/7,0", "relu", "1/70"},
		{"tanh 1,0 | identity 0.1,0", "0", "1/10"},
		{"sigmoid -1,0 | clip:0,0.1 0.1,0", "0", "1/10"},
		{relu, "elu:0.3", "3/10"},
		{nothing, "x/(1+abs(x))/3", "1/3"},
		{nothing, "x^2/(1+3*x^2)", "1/3"},
		{nothing, "erf(x)/3", "1/3"},
	} {
		for _, exp := range []uint{3, 20, 4096} {
			tail := asymptote.Beyond(nettest.Parse(t, c.net), nettest.Target(t, c.target, 1), farOut(-1, exp), -1, 64)
			assert.Equal(t, c.want, tail.ExactUpper.RatString(), "%v from -2^%d", c, exp)
		}
	}
}

func TestUncertainGrowthIsNeitherBoundedNorUnbounded(t *testing.T) {
	for net, target := range map[string]string{"identity pi,0": "pi*x", nothing: "x*(sin(x)^2+cos(x)^2-1)", identity: "x; x"} {
		tail := asymptote.Beyond(nettest.Parse(t, net), nettest.Target(t, target, 1), farOut(1, 50), 1, 128)
		assert.True(t, tail.Upper.IsInf())
		assert.Nil(t, tail.ExactUpper)
		assert.False(t, tail.Unbounded)
	}
}

func TestBoundHoldsForRandomNetworks(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 7))
	activations := []string{"relu", "leakyrelu:-2", "elu:2", "celu:2", "selu:2,3", "softplus:2", "hardtanh", "relu6", "tanh", "sigmoid", "gelu", "identity"}
	finite := 0
	for range 600 {
		layers, _ := nettest.Random(rng, 1, activations...)
		_, formula := nettest.Random(rng, 1, activations...)
		net, target := nettest.Parse(t, layers), nettest.Target(t, formula, 1)
		start, direction := big.NewRat(rng.Int64N(61)-30, 3), 2*rng.IntN(2)-1
		requireAbove(t, asymptote.Beyond(net, target, start, direction, 64), net, target, start, direction)

		// Far out the error has settled or is huge, so one value tells which and where.
		far := farOut(direction, 60)
		box := []*interval.Interval{interval.New(256).SetRat(far)}
		settled, _ := interval.New(256).Sub(net.Enclose(box, 256)[0], target.Enclose(box, 256)[0]).Mag().Float64()
		tail := asymptote.Beyond(net, target, far, direction, 128)
		require.Equal(t, settled > 1e9, tail.Unbounded, "%s against %s", layers, formula)
		if upper, _ := tail.Upper.Float64(); !tail.Unbounded {
			finite++
			require.InDelta(t, settled, upper, 1e-12, "%s against %s", layers, formula)
		}
	}
	assert.Greater(t, finite, 200)
}

func chain(t testing.TB, depth int) *network.Network {
	return nettest.Parse(t, strings.Repeat("elu 1,0 |", depth)+identity)
}

func TestDeepChains(t *testing.T) {
	const depth = 5000
	limit := math.Inf(-1)
	for range depth {
		limit = math.Expm1(limit)
	}
	upper, _ := asymptote.Beyond(chain(t, depth), nettest.Target(t, "relu", 1), farOut(-1, 10), -1, 128).Upper.Float64()
	assert.InEpsilon(t, -limit, upper, 1e-10)

	thereAndBack := strings.Repeat("relu 0.1,0 |", 1000) + strings.Repeat("relu 10,0 |", 1000) + identity
	assert.Zero(t, asymptote.Beyond(nettest.Parse(t, thereAndBack), nettest.Target(t, "x", 1), farOut(1, 10), 1, 128).Upper.Sign())
}

func BenchmarkChain(b *testing.B) {
	net, target := chain(b, 20_000), nettest.Target(b, "relu", 1)
	for _, direction := range []int{-1, 1} {
		b.Run(fmt.Sprint(direction), func(b *testing.B) {
			for b.Loop() {
				asymptote.Beyond(net, target, farOut(direction, 10), direction, 128)
			}
		})
	}
}
