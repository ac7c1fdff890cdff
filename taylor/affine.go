package taylor

import (
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// affine is the map y ↦ Wy+b, rounded. The true one differs from a rounded evaluation by at most
// slack·|y| + biasSlack.
type affine[T any] struct {
	weights, transposed operator[T]
	// magnitudes and slack are enlarged, so that their rounded products with non-negative
	// vectors are upper bounds, underflow apart.
	magnitudes, slack operator[T]
	bias, biasSlack   []T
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

// newAffine is told how many more terms the backward sweep may add to each of its sums.
func (m *machine[T]) newAffine(matrix *graph.Matrix, exactBias []expr.Const, fanOut int) *affine[T] {
	defer m.release(m.mark())
	a := m.arithmetic
	layout, exactWeights := layoutOf(matrix)
	weights, bias := m.encloseAll(exactWeights), m.encloseAll(exactBias)
	l := &affine[T]{weights: operator[T]{layout, weights.mid}, bias: bias.mid[:matrix.Rows]}
	l.transposed = m.transposeOf(l.weights)

	// A forward sum has a row's terms and the bias, and one in the backward sweep has a column's
	// products of three.
	rounding := m.gamma(max(layout.longest, l.transposed.longest+fanOut) + 1)
	// A sum of k non-negative products is short by less than a factor 1+γ(k).
	enlarge := m.addUp(m.one, m.gamma(layout.longest))
	magnitudes := make([]T, len(weights.mid))
	a.AbsMulUp(magnitudes, weights.mid, enlarge)
	a.AbsMulAddUp(weights.rad, weights.mid, rounding, weights.rad)
	a.AbsMulUp(weights.rad, weights.rad, enlarge)
	a.AbsMulAddUp(bias.rad, bias.mid, m.gamma(1), bias.rad)
	l.magnitudes, l.slack = operator[T]{layout, magnitudes}, operator[T]{layout, weights.rad}
	l.biasSlack = bias.rad[:matrix.Rows]
	return l
}
