package taylor

import (
	"sync"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// Roundings keeps large layers once they are rounded, for problems about one network in one arithmetic
// and precision. The zero value is ready, and may be shared among goroutines.
type Roundings[T any] struct {
	layers sync.Map
}

// affine returns the map of an affine node. Without a receiver it keeps nothing.
func (r *Roundings[T]) affine(m *machine[T], n *graph.Node, fanOut int) *affine[T] {
	const leastWeights = 100
	if r == nil || len(n.Matrix.Weights) < leastWeights {
		return m.newAffine(n.Matrix, n.Constants, fanOut)
	}
	// Neither is ever modified, and the key keeps its address from being used again.
	key := struct {
		matrix *graph.Matrix
		bias   *expr.Const
		fanOut int
	}{n.Matrix, &n.Constants[0], fanOut}
	layer, found := r.layers.Load(key)
	if !found {
		layer, _ = r.layers.LoadOrStore(key, m.newAffine(n.Matrix, n.Constants, fanOut))
	}
	return layer.(*affine[T])
}
