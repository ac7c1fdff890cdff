package network

import (
	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// Activations returns the distinct activations of the hidden layers, in order
// of first use.
func (n *Network) Activations() []activation.Activation {
	var lists [][]activation.Activation
	for l := range n.hidden() {
		lists = append(lists, l.Activations)
	}
	return graph.Distinct(lists...)
}

// Parameters returns the number of weights and biases, with the zeros that fill
// out the matrix of a scaling layer, since work and memory follow them too.
func (n *Network) Parameters() int {
	count := 0
	for i := range n.Layers {
		count += len(n.Layers[i].Weights) + len(n.Layers[i].Bias)
	}
	return count
}

// LargestWeight returns a matrix entry of the greatest magnitude, with its sign.
// Magnitudes are compared to 128 bits.
func (n *Network) LargestWeight() expr.Const { return n.Graph().LargestWeight() }

// UsesOnly reports whether every activation but the identity is of that kind.
func (n *Network) UsesOnly(kind activation.Kind) bool {
	for _, a := range n.Activations() {
		if a.Kind() != kind && a.Kind() != activation.Identity {
			return false
		}
	}
	return true
}
