package graph

// Lazy carries an algebra through just the nodes that are asked for, and keeps them all.
type Lazy[V any] struct {
	graph   *Graph
	algebra Algebra[V]
	values  [][]V
}

// NewLazy returns the graph's values on the inputs, of which none is computed yet. The algebra's
// Err is never asked.
func NewLazy[V any](g *Graph, algebra Algebra[V], inputs []V) *Lazy[V] {
	l := &Lazy[V]{g, algebra, make([][]V, len(g.Nodes))}
	l.values[0] = inputs
	return l
}

// At returns the value of an entry.
func (l *Lazy[V]) At(e Entry) V {
	if n := &l.graph.Nodes[e.Node]; n.Kind == Gather {
		return l.At(n.Entries[e.Index])
	}
	l.compute(e.Node)
	return l.values[e.Node][e.Index]
}

func (l *Lazy[V]) compute(id ID) {
	if l.values[id] != nil {
		return
	}
	n := &l.graph.Nodes[id]
	for _, operand := range n.Operands {
		l.compute(operand)
	}
	l.values[id] = make([]V, n.Size)
	for i := range n.Size {
		l.values[id][i] = EntryOf(n, i, l.algebra, l.values)
	}
}

// Reads lists the entries from which an entry is made. For a [Choice] they are the test and then
// the two branches.
func (g *Graph) Reads(e Entry) (entries []Entry) {
	n := &g.Nodes[e.Node]
	switch n.Kind {
	case Gather:
		return n.Entries[e.Index : e.Index+1]
	case Affine:
		row := n.Matrix.Row(e.Index)
		for k, w := range row.Weights {
			if !w.IsZero() {
				entries = append(entries, Entry{n.Operands[0], row.Column(k)})
			}
		}
	case Input, Constant, Apply, Arithmetic, Choice:
		for _, operand := range n.Operands {
			entries = append(entries, Entry{operand, e.Index})
		}
	}
	return entries
}
