package composed

import (
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/network"
)

// hidden counts the layers before the closing affine map. Unlike a network's depth, it counts
// scaling layers too.
func hidden(net *network.Network) int {
	last := len(net.Layers) - 1
	if net.Layers[last].IsAffine() {
		return last
	}
	return last + 1
}

// Closed returns the same function as a network that ends with an affine map.
func Closed(net *network.Network) *network.Network {
	if hidden(net) < len(net.Layers) {
		return net
	}
	n := net.Outputs()
	last := Blank(n, n)
	for j := range n {
		last.Row(j)[j] = expr.FromInt(1)
	}
	return &network.Network{Layers: append(slices.Clip(net.Layers), last)}
}

// Padded returns the same function as a closed network, with every layer but the last enlarged
// to these sizes (Proposition 5). A new neuron has zero weights, in and out, and the activation
// of the first in its layer.
func Padded(net *network.Network, sizes []int) *network.Network {
	layers := slices.Clone(net.Layers)
	inputs := net.Inputs()
	for i, outputs := range append(slices.Clip(sizes), net.Outputs()) {
		if old := &net.Layers[i]; inputs != old.Inputs || outputs != old.Outputs {
			l := Blank(inputs, outputs)
			for j := range old.Outputs {
				copy(l.Row(j), old.Row(j))
			}
			copy(l.Bias, old.Bias)
			l.Scaling = old.Scaling && inputs == outputs
			if l.Activations = old.Activations; len(old.Activations) > 1 {
				l.Activations = slices.Concat(old.Activations, slices.Repeat(old.Activations[:1], outputs-old.Outputs))
			}
			layers[i] = l
		}
		inputs = outputs
	}
	return &network.Network{Layers: layers}
}

// Blank returns an affine layer of zeros.
func Blank(inputs, outputs int) network.Layer {
	return network.Layer{
		Inputs: inputs, Outputs: outputs,
		Weights: make([]expr.Const, inputs*outputs), Bias: make([]expr.Const, outputs),
		Activations: make([]activation.Activation, 1),
	}
}
