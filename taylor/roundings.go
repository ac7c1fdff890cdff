package taylor

import (
	"sync"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// Roundings keeps tables and large layers once they are rounded, for problems about them in one arithmetic
// and precision. The zero value is ready, and may be shared among goroutines.
type Roundings struct {
	layers, tables sync.Map
}

// sharedAffine returns the map of an affine node. A nil r keeps nothing.
func (m *machine[T]) sharedAffine(r *Roundings, n *graph.Node, fanOut int) *affine[T] {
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

// sharedTable returns a table, rounded. A nil r keeps nothing.
func (m *machine[T]) sharedTable(r *Roundings, exact *expr.Table) *table[T] {
	if r == nil {
		return m.newTable(exact)
	}
	rounded, found := r.tables.Load(exact)
	if !found {
		rounded, _ = r.tables.LoadOrStore(exact, m.newTable(exact))
	}
	return rounded.(*table[T])
}
