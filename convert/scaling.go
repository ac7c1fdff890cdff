package convert

import (
	"slices"

	"github.com/minwidth/minwidth/network"
)

func onlyRescales(l *network.Layer) bool { return l.Scaling && l.IsAffine() }

// isHidden reports whether layer l counts in the network's depth and width. The others are parts
// of an affine map that scaling layers have split, and must stay without an activation.
func isHidden(net *network.Network, l int) bool {
	if layer := &net.Layers[l]; layer.Scaling || !layer.IsAffine() {
		return !layer.IsAffine()
	}
	for next := l + 1; next < len(net.Layers); next++ {
		if layer := &net.Layers[next]; !onlyRescales(layer) {
			return !layer.Scaling
		}
	}
	return false
}

// paddedSizes returns the size of each layer of a closed network but the last. It is width,
// except where the layer's neurons are the inputs or the outputs up to scale.
func paddedSizes(net *network.Network, width int) []int {
	layers := net.Layers
	sizes := slices.Repeat([]int{width}, len(layers)-1)
	for l := 0; l < len(sizes) && onlyRescales(&layers[l]); l++ {
		sizes[l] = net.Inputs()
	}
	for l := len(sizes) - 1; l >= 0 && layers[l+1].Scaling && layers[l].IsAffine(); l-- {
		sizes[l] = net.Outputs()
	}
	return sizes
}
