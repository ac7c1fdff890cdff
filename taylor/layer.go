package taylor

import (
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/network"
)

// layer is a network's layer, rounded. With W for weights and b for bias, the true layer
// differs from a rounded evaluation of Wy+b by at most slack·|y| + biasSlack.
type layer[T any] struct {
	inputs, outputs     int
	weights, transposed []T
	// magnitudes and slack are enlarged, so that their rounded products with non-negative
	// vectors are upper bounds, underflow apart.
	magnitudes, slack []T
	bias, biasSlack   []T
	activation        function[T]
}

// encloseAll returns a ball with a lane for each constant, padded to whole blocks.
func (m *machine[T]) encloseAll(constants []expr.Const) ball[T] {
	n := m.padded(len(constants))
	b := ball[T]{make([]T, n), make([]T, n)}
	for i, c := range constants {
		m.arithmetic.Constant(&b.mid[i], &b.rad[i], c)
	}
	return b
}

func (m *machine[T]) layer(source *network.Layer) layer[T] {
	defer m.release(m.mark())
	a, count := m.arithmetic, len(source.Weights)
	weights, bias := m.encloseAll(source.Weights), m.encloseAll(source.Bias)
	l := layer[T]{
		inputs: source.Inputs, outputs: source.Outputs,
		weights: weights.mid[:count], transposed: make([]T, count), bias: bias.mid[:source.Outputs],
	}
	for i := range l.outputs {
		for j := range l.inputs {
			a.Set(&l.transposed[j*l.outputs+i], &l.weights[i*l.inputs+j])
		}
	}
	// A forward sum has inputs+1 terms, and one in the backward sweep outputs products of three.
	rounding := m.gamma(max(l.inputs, l.outputs) + 1)
	// A sum of k non-negative products is short by less than a factor 1+γ(k).
	enlarge := m.addUp(m.one, m.gamma(l.inputs))
	magnitudes := make([]T, len(weights.mid))
	a.AbsMulUp(magnitudes, weights.mid, enlarge)
	a.AbsMulAddUp(weights.rad, weights.mid, rounding, weights.rad)
	a.AbsMulUp(weights.rad, weights.rad, enlarge)
	a.AbsMulAddUp(bias.rad, bias.mid, m.gamma(1), bias.rad)
	l.magnitudes, l.slack, l.biasSlack = magnitudes[:count], weights.rad[:count], bias.rad[:l.outputs]

	var runs []run[T]
	for i := range l.outputs {
		if i == 0 || !source.Activation(i).Equal(source.Activation(i-1)) {
			runs = append(runs, run[T]{function: m.activation(source.Activation(i))})
		}
		runs[len(runs)-1].neurons++
	}
	l.activation = sideBySide(runs, l.outputs)
	return l
}

// apply multiplies one of the layer's matrices into rows of the given number of lanes.
func (l *layer[T]) apply(m *machine[T], matrix, src []T, lanes int) []T {
	return m.matMul(matrix, src, l.outputs, l.inputs, lanes)
}
