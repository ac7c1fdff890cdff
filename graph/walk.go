package graph

import "github.com/minwidth/minwidth/expr"

// Algebra gives the operations of a graph a meaning on some kind of scalar: an interval, a
// piecewise-linear function, an expansion at infinity, a piece of text.
type Algebra[V any] interface {
	Constant(c expr.Const) V
	// Sum is the bias plus each weight of the row times the entry of x in its column.
	Sum(row Row, bias expr.Const, x []V) V
	// Operate ignores b if the operation has one operand.
	Operate(operation expr.Node, a, b V) V
	// Choose is then where test ≥ 0, and otherwise elsewhere.
	Choose(test, then, otherwise V) V
	// Err ends the walk if it is not nil. It is asked before each entry, and at the end.
	Err() error
}

// Walk returns the graph's results on the inputs. It holds only the vectors that are still needed.
func Walk[V any](g *Graph, algebra Algebra[V], inputs []V) ([]V, error) {
	values, lastUses := make([][]V, len(g.Nodes)), g.LastUses()
	values[0] = inputs
	for id := 1; id < len(g.Nodes); id++ {
		n := &g.Nodes[id]
		values[id] = make([]V, n.Size)
		for i := range values[id] {
			if err := algebra.Err(); err != nil {
				return nil, err
			}
			values[id][i] = EntryOf(n, i, algebra, values)
		}
		for _, operand := range n.Operands {
			if lastUses[operand] == ID(id) {
				values[operand] = nil
			}
		}
	}
	if err := algebra.Err(); err != nil {
		return nil, err
	}
	results := make([]V, len(g.Results))
	for k, e := range g.Results {
		results[k] = values[e.Node][e.Index]
	}
	return results, nil
}

// EntryOf returns one entry of a node, given the vectors of its operands.
func EntryOf[V any](n *Node, i int, algebra Algebra[V], values [][]V) V {
	operand := func(k int) V { return values[n.Operands[k]][i] }
	switch n.Kind {
	case Constant:
		return algebra.Constant(n.Constants[i])
	case Gather:
		return values[n.Entries[i].Node][n.Entries[i].Index]
	case Affine:
		return algebra.Sum(n.Matrix.Row(i), n.Constants[i], values[n.Operands[0]])
	case Apply, Arithmetic:
		return algebra.Operate(n.Operation(i), operand(0), operand(len(n.Operands)-1))
	case Choice:
		return algebra.Choose(operand(0), operand(1), operand(2))
	case Input:
	}
	panic("graph: a node is of no kind that can be walked")
}
