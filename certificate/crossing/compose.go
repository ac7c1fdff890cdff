package crossing

import (
	"slices"

	"github.com/minwidth/minwidth/expr"
)

// compose applies f to each run of f.Inputs outputs of inner, and lists the results in order.
func compose(f, inner *expr.Program) *expr.Program {
	p := &expr.Program{Inputs: inner.Inputs, Nodes: slices.Clone(inner.Nodes)}
	for arguments := range slices.Chunk(inner.Outputs, f.Inputs) {
		places := make([]int, len(f.Nodes))
		for i, node := range f.Nodes {
			if node.Op == expr.OpVar {
				places[i] = arguments[node.N]
				continue
			}
			if node.Op.Arity() > 0 {
				node.A = places[node.A]
			}
			if node.Op.Arity() > 1 {
				node.B = places[node.B]
			}
			places[i] = len(p.Nodes)
			p.Nodes = append(p.Nodes, node)
		}
		for _, output := range f.Outputs {
			p.Outputs = append(p.Outputs, places[output])
		}
	}
	return p.Select(p.Outputs...)
}
