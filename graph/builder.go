package graph

import (
	"fmt"
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
)

// Builder assembles a graph. A node that is added twice is held once, so two calls of a network on
// one argument cost no more than one. Operands of the wrong size are the caller's mistake, and
// cause a panic.
type Builder struct {
	graph Graph
	known map[nodeKey]ID

	// tangents holds the derivatives so far, and fills the constant vectors that they use. For a derivative
	// that is spelled as nested choices, branches has the test and the value on each side.
	tangents map[tangent]ID
	fills    map[[2]int64]ID
	branches map[ID][3]ID
}

// nodeKey tells nodes apart. Long lists are told apart by where they are stored.
type nodeKey struct {
	kind               Kind
	size               int
	operands           [3]ID
	op                 expr.Op
	n                  int64
	weights, constants *expr.Const
	columns, ends      *int32
	functions          *activation.Activation
	table              *expr.Table
	scaling            bool
	text               string
}

// NewBuilder starts a graph of that many inputs.
func NewBuilder(inputs int) *Builder {
	return Extend(&Graph{Nodes: []Node{{Kind: Input, Size: inputs}}})
}

// Extend starts from the nodes of a graph, which keep their places.
func Extend(g *Graph) *Builder {
	return &Builder{graph: Graph{Nodes: slices.Clip(g.Nodes)}, known: map[nodeKey]ID{}}
}

// Input returns the node of the inputs.
func (b *Builder) Input() ID { return 0 }

// Len returns the number of nodes so far.
func (b *Builder) Len() int { return len(b.graph.Nodes) }

// Node returns a node, which the caller must not modify.
func (b *Builder) Node(id ID) *Node { return &b.graph.Nodes[id] }

// Entries lists the entries of a node.
func (b *Builder) Entries(id ID) []Entry {
	entries := make([]Entry, b.Node(id).Size)
	for i := range entries {
		entries[i] = Entry{id, i}
	}
	return entries
}

// Add returns a node that equals n, whose operands are nodes of this builder.
func (b *Builder) Add(n Node) ID {
	key := keyOf(&n)
	id, found := b.known[key]
	if found {
		return id
	}
	id = ID(len(b.graph.Nodes))
	b.graph.Nodes, b.known[key] = append(b.graph.Nodes, n), id
	if err := b.graph.validateNode(id); err != nil {
		panic("graph: " + err.Error())
	}
	return id
}

func keyOf(n *Node) nodeKey {
	key := nodeKey{kind: n.Kind, size: n.Size, op: n.Op, n: n.N, table: n.Table, scaling: n.Scaling}
	copy(key.operands[:], n.Operands)
	switch {
	case n.Kind == Gather:
		key.text = fmt.Sprint(n.Entries)
	case n.Kind == Constant && n.Size == 1:
		key.text = n.Constants[0].String()
	case len(n.Functions) == 1:
		key.text = n.Functions[0].String()
	default:
		key.constants, key.functions = first(n.Constants), first(n.Functions)
	}
	if m := n.Matrix; m != nil {
		key.weights, key.columns, key.ends = first(m.Weights), first(m.Columns), first(m.Ends)
	}
	return key
}

func first[E any](list []E) *E {
	if len(list) == 0 {
		return nil
	}
	return &list[0]
}

// Constant adds a vector of constants.
func (b *Builder) Constant(values ...expr.Const) ID {
	return b.Add(Node{Kind: Constant, Size: len(values), Constants: values})
}

// Gather adds the vector of these entries.
func (b *Builder) Gather(entries ...Entry) ID {
	entries = slices.Clone(entries)
	whole := len(entries) == b.Node(entries[0].Node).Size
	for i, e := range entries {
		if source := b.Node(e.Node); source.Kind == Gather {
			entries[i] = source.Entries[e.Index]
		}
		whole = whole && entries[i] == Entry{entries[0].Node, i}
	}
	if whole && len(entries) == b.Node(entries[0].Node).Size {
		return entries[0].Node
	}
	return b.Add(Node{Kind: Gather, Size: len(entries), Operands: NodesOf(entries), Entries: entries})
}

// NodesOf lists the entries' nodes, each once and in increasing order.
func NodesOf(entries []Entry) []ID {
	nodes := make([]ID, len(entries))
	for i, e := range entries {
		nodes[i] = e.Node
	}
	slices.Sort(nodes)
	return slices.Clone(slices.Compact(nodes))
}

// Affine adds matrix·x + bias. A nil bias is zero.
func (b *Builder) Affine(x ID, matrix *Matrix, bias []expr.Const) ID {
	if bias == nil {
		bias = make([]expr.Const, matrix.Rows)
	}
	return b.Add(Node{Kind: Affine, Size: matrix.Rows, Operands: []ID{x}, Matrix: matrix, Constants: bias})
}

// Apply adds one function of every entry of x, or a function for each.
func (b *Builder) Apply(x ID, functions ...activation.Activation) ID {
	return b.Add(Node{Kind: Apply, Size: b.Node(x).Size, Operands: []ID{x}, Functions: functions})
}

// Arithmetic adds an operation that takes no parameter, on one or two vectors of one size.
func (b *Builder) Arithmetic(op expr.Op, operands ...ID) ID {
	return b.Operate(expr.Node{Op: op}, operands...)
}

// Operate adds any operation of an expression, on one or two vectors of one size.
func (b *Builder) Operate(operation expr.Node, operands ...ID) ID {
	if operation.Op == expr.OpActivate {
		return b.Apply(operands[0], operation.Act)
	}
	size := b.Node(operands[0]).Size
	return b.Add(Node{
		Kind: Arithmetic, Size: size, Operands: operands, Op: operation.Op, N: operation.N, Table: operation.Table,
	})
}

// Lookup adds the values of a table, given a vector for each of its arguments.
func (b *Builder) Lookup(table *expr.Table, arguments ...ID) ID {
	if len(arguments) != table.Arguments() {
		panic("graph: a table has the wrong number of arguments")
	}
	return b.Operate(expr.Node{Op: expr.OpLookup, Table: table}, arguments[0], arguments[len(arguments)-1])
}

// Choose adds the vector that is then where test ≥ 0, and otherwise elsewhere.
func (b *Builder) Choose(test, then, otherwise ID) ID {
	return b.Add(Node{Kind: Choice, Size: b.Node(test).Size, Operands: []ID{test, then, otherwise}})
}

// Call adds a graph, applied to x, and returns its results.
func (b *Builder) Call(g *Graph, x ID) []Entry {
	if b.Node(x).Size != g.Inputs() {
		panic("graph: a call has the wrong number of inputs")
	}
	moved := make([]ID, len(g.Nodes))
	moved[0] = x
	for id := 1; id < len(g.Nodes); id++ {
		if n := g.Nodes[id].renumbered(moved); n.Kind == Gather {
			moved[id] = b.Gather(n.Entries...)
		} else {
			moved[id] = b.Add(n)
		}
	}
	return renumbered(g.Results, moved)
}

// Program adds an expression, applied to x, and returns its outputs.
func (b *Builder) Program(p *expr.Program, x ID) []Entry {
	ids := make([]ID, len(p.Nodes))
	for i, n := range p.Nodes {
		switch {
		case n.Op == expr.OpVar:
			ids[i] = b.Gather(Entry{x, int(n.N)})
		case n.Op.Arity() == 0:
			ids[i] = b.Constant(n.Const())
		default:
			ids[i] = b.Operate(n, []ID{ids[n.A], ids[n.B]}[:n.Op.Arity()]...)
		}
	}
	outputs := make([]Entry, len(p.Outputs))
	for k, i := range p.Outputs {
		outputs[k] = Entry{Node: ids[i]}
	}
	return outputs
}

// Finish returns the graph with these results. The builder can still be used.
func (b *Builder) Finish(results ...Entry) *Graph { return b.graph.Select(results...) }

// FromProgram returns the graph of an expression with at least one input.
func FromProgram(p *expr.Program) *Graph {
	b := NewBuilder(p.Inputs)
	return b.Finish(b.Program(p, b.Input())...)
}
