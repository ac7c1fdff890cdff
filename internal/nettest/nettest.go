// Package nettest builds small networks and targets for tests.
package nettest

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/number"
)

// Parse reads layers joined by "|". Each is an activation followed by its neurons, and a
// neuron is its weights and then its bias, joined by commas: "relu 1,0 -1,0 | identity 1,1,0" is |x|.
func Parse(t testing.TB, text string) *network.Network {
	t.Helper()
	var layers []network.Layer
	for part := range strings.SplitSeq(text, "|") {
		fields := strings.Fields(part)
		act, err := activation.ParseFunction(fields[0])
		require.NoError(t, err)
		layer := network.Layer{Outputs: len(fields) - 1, Activations: []activation.Activation{act}}
		for _, neuron := range fields[1:] {
			numbers, err := expr.ParsePoint(neuron)
			require.NoError(t, err)
			layer.Inputs = len(numbers) - 1
			layer.Weights = append(layer.Weights, numbers[:layer.Inputs]...)
			layer.Bias = append(layer.Bias, numbers[layer.Inputs])
		}
		layers = append(layers, layer)
	}
	net, err := network.New(layers)
	require.NoError(t, err)
	return net
}

// Target parses a target that must be valid.
func Target(t testing.TB, text string, inputs int) *expr.Program {
	t.Helper()
	target, err := expr.ParseTarget(text, inputs)
	require.NoError(t, err, text)
	return target
}

// Must returns the value, where a table of cases has no test at hand to fail.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Rat reads a number that is written in a test.
func Rat(text string) *big.Rat { return Must(number.ParseRat(text)) }

// Pick returns one of the choices.
func Pick(rng *rand.Rand, choices ...string) string { return choices[rng.IntN(len(choices))] }

// Random returns a network with one output as Parse reads it, and the same function as a
// formula. Its numbers are coarse, so that knots coincide and slopes cancel.
func Random(rng *rand.Rand, inputs int, activations ...string) (layers, formula string) {
	number := func() string { return Pick(rng, "0", "1", "1", "-1", "-1", "2", "-2", "1/2", "-1/3") }
	values := []string{"x", "y", "z"}[:inputs]
	var parts []string
	for remaining := rng.IntN(4); remaining >= 0; remaining-- {
		part := Pick(rng, activations...)
		name, params, _ := strings.Cut(part, ":")
		next := make([]string, min(1+rng.IntN(3), 1+2*remaining))
		for i := range next {
			part += " "
			for _, value := range values {
				weight := number()
				part += weight + ","
				next[i] += fmt.Sprintf("(%s)*%s+", weight, value)
			}
			bias := number()
			part += bias
			next[i] = fmt.Sprintf("%s(%s)", name, strings.TrimSuffix(next[i]+"("+bias+"),"+params, ","))
		}
		parts, values = append(parts, part), next
	}
	return strings.Join(parts, " | "), values[0]
}
