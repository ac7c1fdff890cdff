// Package model evaluates and differentiates networks of uniform width in float64, on blocks
// of points at a time. It finds candidates; no bound rests on it.
package model

import "slices"

// Shape gives the sizes of a network with Depth hidden layers, at least one.
type Shape struct{ Inputs, Width, Depth, Outputs int }

// Size returns the number of weights and biases.
func (s Shape) Size() int { return s.offset(s.Depth) + s.Outputs*(s.Width+1) }

// offset returns the index of the first parameter of a layer.
func (s Shape) offset(layer int) int {
	if layer == 0 {
		return 0
	}
	return s.Width*(s.Inputs+1) + (layer-1)*s.Width*(s.Width+1)
}

// Net is a network's parameters, layer after layer.
type Net struct {
	Shape
	Params []float64
}

// NewNet returns the network of zeros.
func NewNet(s Shape) Net { return Net{s, make([]float64, s.Size())} }

// Clone returns a copy that shares nothing with n.
func (n Net) Clone() Net { return Net{n.Shape, slices.Clone(n.Params)} }

// Layer is an affine map. Each of its rows holds Inputs weights and then the bias.
type Layer struct {
	Outputs, Inputs int
	Params          []float64
}

// Layer returns a view of a layer, from 0 to Depth.
func (n Net) Layer(index int) Layer {
	l := Layer{Outputs: n.Width, Inputs: n.Width}
	if index == 0 {
		l.Inputs = n.Inputs
	}
	if index == n.Depth {
		l.Outputs = n.Outputs
	}
	l.Params = n.Params[n.offset(index):][:l.Outputs*(l.Inputs+1)]
	return l
}

// Row returns a view of a neuron's weights and bias.
func (l Layer) Row(neuron int) []float64 { return l.Params[neuron*(l.Inputs+1):][:l.Inputs+1] }
