package network

import "iter"

// Depth returns the number of hidden layers. In Definition 1 of Yang, Zhou and
// Zhou a network ends with an affine map, so a last layer with an activation
// counts as hidden, as if an identity map followed it. A scaling layer is part
// of the affine map beside it, and adds no layer.
func (n *Network) Depth() int {
	depth := 0
	for range n.hidden() {
		depth++
	}
	return depth
}

// Width returns the size of the largest hidden layer, or 0 if there is none.
func (n *Network) Width() int {
	width := 0
	for l := range n.hidden() {
		width = max(width, l.Outputs)
	}
	return width
}

// hidden yields, for each hidden layer, the layer that holds its activation.
func (n *Network) hidden() iter.Seq[*Layer] {
	return func(yield func(*Layer) bool) {
		var linear *Layer // a matrix that no activation has followed yet
		for i := range n.Layers {
			l := &n.Layers[i]
			if !l.Scaling {
				if linear != nil && !yield(linear) {
					return
				}
				linear = l
			}
			if !l.IsAffine() {
				if linear = nil; !yield(l) {
					return
				}
			}
		}
	}
}
