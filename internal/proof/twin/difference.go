package twin

import (
	"slices"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/network"
)

// Difference returns a network that computes a - b exactly. It runs the two side by side,
// after any leading layers that they share.
func Difference(f, g graph.Function) (*network.Network, error) {
	a, b, err := chains(f, g)
	if err != nil {
		return nil, err
	}
	if err := Comparable(a, b); err != nil {
		return nil, err
	}
	shared := 0
	for shared < min(len(a.Layers), len(b.Layers))-1 && equalLayers(a.Layers[shared], b.Layers[shared]) {
		shared++
	}
	first, second, err := sameDepth(a.Layers[shared:], b.Layers[shared:])
	if err != nil {
		return nil, err
	}
	var room budget
	layers := slices.Clone(a.Layers[:shared])
	for i := range first {
		offset := first[i].Inputs
		if i == 0 {
			offset = 0
		}
		both, err := room.zeros(offset+second[i].Inputs, first[i].Outputs+second[i].Outputs)
		if err != nil {
			return nil, err
		}
		place(&both, &first[i], 0, 0)
		place(&both, &second[i], first[i].Outputs, offset)
		layers = append(layers, both)
	}
	outputs := a.Outputs()
	subtract, err := room.zeros(2*outputs, outputs)
	if err != nil {
		return nil, err
	}
	for k := range outputs {
		subtract.Row(k)[k], subtract.Row(k)[outputs+k] = expr.FromInt(1), expr.FromInt(-1)
	}
	difference, err := network.New(append(layers, subtract))
	if err != nil {
		return nil, ErrTooLarge
	}
	return difference, nil
}
