package twin

import (
	"slices"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// Identical reports whether two networks have equal nodes, however their numbers are written and
// their matrices are held.
func Identical(f, g graph.Function) bool {
	a, b := f.Graph(), g.Graph()
	return slices.Equal(a.Results, b.Results) && slices.EqualFunc(a.Nodes, b.Nodes, equalNodes)
}

// Sharing returns b with a's nodes in place of those that equal them. A [graph.Builder] then holds
// what the two begin with only once, so that its errors cancel in their difference.
func Sharing(a, b *graph.Graph) *graph.Graph {
	shared := &graph.Graph{Nodes: slices.Clone(b.Nodes), Results: b.Results, Source: b.Source}
	for id := range min(len(a.Nodes), len(b.Nodes)) {
		if equalNodes(a.Nodes[id], b.Nodes[id]) {
			shared.Nodes[id] = a.Nodes[id]
		}
	}
	return shared
}

func equalNodes(a, b graph.Node) bool {
	if a.Kind != b.Kind || a.Size != b.Size || a.Op != b.Op || a.N != b.N || !a.Table.Equal(b.Table) ||
		!slices.Equal(a.Operands, b.Operands) || !slices.Equal(a.Entries, b.Entries) ||
		!slices.EqualFunc(a.Constants, b.Constants, equalConstants) {
		return false
	}
	for i := range a.Size {
		if a.Kind == graph.Apply && !a.Function(i).Equal(b.Function(i)) {
			return false
		}
		if a.Kind == graph.Affine && !equalRows(a.Matrix.Row(i), b.Matrix.Row(i)) {
			return false
		}
	}
	return true
}

func equalRows(a, b graph.Row) bool {
	for j, k := 0, 0; ; j, k = j+1, k+1 {
		j, k = nextWeight(a, j), nextWeight(b, k)
		if j == len(a.Weights) || k == len(b.Weights) {
			return j == len(a.Weights) && k == len(b.Weights)
		}
		if a.Column(j) != b.Column(k) || !equalConstants(a.Weights[j], b.Weights[k]) {
			return false
		}
	}
}

// nextWeight skips the zeros of a row.
func nextWeight(r graph.Row, k int) int {
	for k < len(r.Weights) && r.Weights[k].IsZero() {
		k++
	}
	return k
}

func equalConstants(a, b expr.Const) bool {
	if a == b {
		return true
	}
	order, certain := a.Cmp(b)
	return certain && order == 0
}
