package estimate

import "github.com/minwidth/minwidth/network"

// Network returns net in float64.
func Network(net *network.Network) Map {
	type neuron struct {
		weights  []float64
		bias     float64
		activate func(float64) float64
	}
	layers := make([][]neuron, len(net.Layers))
	for l := range net.Layers {
		layer := &net.Layers[l]
		layers[l] = make([]neuron, layer.Outputs)
		for j := range layers[l] {
			n := &layers[l][j]
			n.weights, n.activate = make([]float64, layer.Inputs), layer.Activation(j).Estimate()
			n.bias, _ = layer.Bias[j].Float64()
			for i, weight := range layer.Row(j) {
				n.weights[i], _ = weight.Float64()
			}
		}
	}
	return func(x []float64) []float64 {
		for _, layer := range layers {
			y := make([]float64, len(layer))
			for j, n := range layer {
				sum := 0.0
				for i, weight := range n.weights {
					sum += weight * x[i]
				}
				y[j] = n.activate(sum + n.bias)
			}
			x = y
		}
		return x
	}
}
