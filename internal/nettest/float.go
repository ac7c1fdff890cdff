package nettest

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/network"
)

// Activations has every kind that needs no parameter, and members of the others.
var Activations = append(
	slices.DeleteFunc(activation.Names(), func(name string) bool { return name == "leakyrelu" || name == "clip" }),
	"leakyrelu:0.1", "leakyrelu:-2", "elu:1.7", "celu:0.3", "softplus:3", "clip:-0.1,inf",
)

// Domain parses a domain that must be valid.
func Domain(t testing.TB, text string, where ...string) *expr.Domain {
	t.Helper()
	domain, err := expr.ParseDomain(text, where...)
	require.NoError(t, err, text)
	return domain
}

// Gaussian returns a network with normally distributed constants. Its sizes run from the
// inputs to the outputs, and each layer has one of the activations or a mixture of them.
func Gaussian(t testing.TB, rng *rand.Rand, sizes []int, activations ...string) *network.Network {
	t.Helper()
	layers := make([]network.Layer, len(sizes)-1)
	for i := range layers {
		l := network.Layer{Inputs: sizes[i], Outputs: sizes[i+1]}
		for range l.Outputs {
			l.Bias = append(l.Bias, expr.FromFloat64(rng.NormFloat64()/2))
			for range l.Inputs {
				l.Weights = append(l.Weights, expr.FromFloat64(rng.NormFloat64()*1.3/math.Sqrt(float64(l.Inputs))))
			}
		}
		for range []int{1, 1, l.Outputs}[rng.IntN(3)] {
			a, err := activation.Parse(Pick(rng, activations...))
			require.NoError(t, err)
			l.Activations = append(l.Activations, a)
		}
		layers[i] = l
	}
	return &network.Network{Layers: layers}
}

// Mapped returns a copy of net with f applied to each weight and bias.
func Mapped(net *network.Network, f func(float64) float64) *network.Network {
	each := func(constants []expr.Const) (mapped []expr.Const) {
		for _, c := range constants {
			mapped = append(mapped, expr.FromFloat64(f(Float(c))))
		}
		return mapped
	}
	copied := new(network.Network)
	for _, l := range net.Layers {
		l.Weights, l.Bias = each(l.Weights), each(l.Bias)
		copied.Layers = append(copied.Layers, l)
	}
	return copied
}

// Float rounds a constant.
func Float(c expr.Const) float64 {
	x, _ := c.Float64()
	return x
}

// Sample returns a point of a domain's box. A tenth of the coordinates are ends.
func Sample(rng *rand.Rand, domain *expr.Domain) []float64 {
	x := make([]float64, len(domain.Sides))
	for i, side := range domain.Sides {
		share := min(max(1.1*rng.Float64()-0.05, 0), 1)
		x[i] = Float(*side.Lo)*(1-share) + Float(*side.Hi)*share
	}
	return x
}

// Evaluator runs a network in plain float64, sharing no code with the enclosures.
func Evaluator(net *network.Network) func(x []float64) []float64 {
	type neuron struct {
		weights []float64
		bias    float64
		f       func(float64) float64
	}
	layers := make([][]neuron, len(net.Layers))
	for k, l := range net.Layers {
		for i := range l.Outputs {
			n := neuron{bias: Float(l.Bias[i]), f: Formula(l.Activation(i))}
			for _, w := range l.Row(i) {
				n.weights = append(n.weights, Float(w))
			}
			layers[k] = append(layers[k], n)
		}
	}
	return func(x []float64) []float64 {
		for _, layer := range layers {
			y := make([]float64, len(layer))
			for i, n := range layer {
				z := n.bias
				for j, w := range n.weights {
					z += w * x[j]
				}
				y[i] = n.f(z)
			}
			x = y
		}
		return x
	}
}

// Formula returns an activation in plain float64.
func Formula(a activation.Activation) func(float64) float64 {
	p := []float64{math.Inf(-1), math.Inf(1)}
	for i, param := range a.Params() {
		if param != nil {
			p[i], _ = param.Float64()
		}
	}
	return map[activation.Kind]func(float64) float64{
		activation.Identity:   func(z float64) float64 { return z },
		activation.ReLU:       func(z float64) float64 { return max(z, 0) },
		activation.LeakyReLU:  func(z float64) float64 { return max(z, 0) + p[0]*min(z, 0) },
		activation.ELU:        func(z float64) float64 { return max(z, 0) + p[0]*math.Expm1(min(z, 0)) },
		activation.CELU:       func(z float64) float64 { return max(z, 0) + p[0]*math.Expm1(min(z, 0)/p[0]) },
		activation.SELU:       func(z float64) float64 { return p[0] * (max(z, 0) + p[1]*math.Expm1(min(z, 0))) },
		activation.Softplus:   func(z float64) float64 { return max(z, 0) + math.Log1p(math.Exp(-p[0]*math.Abs(z)))/p[0] },
		activation.HardTanh:   func(z float64) float64 { return min(max(z, -1), 1) },
		activation.ReLU6:      func(z float64) float64 { return min(max(z, 0), 6) },
		activation.Clip:       func(z float64) float64 { return min(max(z, p[0]), p[1]) },
		activation.Tanh:       math.Tanh,
		activation.Sigmoid:    func(z float64) float64 { return 1 / (1 + math.Exp(-z)) },
		activation.GELU:       func(z float64) float64 { return z * math.Erfc(-z/math.Sqrt2) / 2 },
		activation.SiLU:       func(z float64) float64 { return z / (1 + math.Exp(-z)) },
		activation.Mish:       func(z float64) float64 { return z * math.Tanh(math.Log1p(math.Exp(z))) },
		activation.HardSwish:  func(z float64) float64 { return z * min(max(z/6+0.5, 0), 1) },
		activation.Softsign:   func(z float64) float64 { return z / (1 + math.Abs(z)) },
		activation.Sin:        math.Sin,
		activation.Cos:        math.Cos,
		activation.Erf:        math.Erf,
		activation.Abs:        math.Abs,
		activation.Exp:        math.Exp,
		activation.Log:        math.Log,
		activation.Sqrt:       math.Sqrt,
		activation.Reciprocal: func(z float64) float64 { return 1 / z },
		activation.GELUTanh: func(z float64) float64 {
			return z * (1 + math.Tanh(math.Sqrt(2/math.Pi)*(z+0.044715*z*z*z))) / 2
		},
	}[a.Kind()]
}

// Distance is the largest |a - b| among the entries, or NaN if any is.
func Distance(a, b []float64) (distance float64) {
	for i := range a {
		distance = max(distance, math.Abs(a[i]-b[i]))
	}
	return distance
}
