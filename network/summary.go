package network

import (
	"math"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/interval"
)

// Activations returns the distinct activations of the hidden layers, in order
// of first use.
func (n *Network) Activations() []activation.Activation {
	var distinct []activation.Activation
	var previous activation.Activation
	seen := map[string]bool{}
	for l := range n.hidden() {
		for _, a := range l.Activations {
			if distinct != nil && a.Equal(previous) {
				continue
			}
			previous = a
			if name := a.String(); !seen[name] {
				seen[name] = true
				distinct = append(distinct, a)
			}
		}
	}
	return distinct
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
func (n *Network) LargestWeight() expr.Const {
	var largest expr.Const
	record, candidate := interval.New(128), interval.New(128)
	floor := 0.0 // a weight that is below this as a float64 cannot be the largest
	for i := range n.Layers {
		for _, w := range n.Layers[i].Weights {
			if w.IsZero() {
				continue
			}
			mid, rad := w.Float64()
			if math.Abs(mid)+2*rad < floor {
				continue
			}
			if w.Enclose(candidate).Mag().Cmp(record.Mag()) > 0 {
				largest, record, candidate = w, candidate, record
				floor = math.Abs(mid) - 2*rad
			}
		}
	}
	return largest
}

// UsesOnly reports whether every activation but the identity is of that kind.
func (n *Network) UsesOnly(kind activation.Kind) bool {
	for _, a := range n.Activations() {
		if a.Kind() != kind && a.Kind() != activation.Identity {
			return false
		}
	}
	return true
}
