package graph

import (
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
)

// ID is the place of a node in its graph.
type ID int

// Entry is one number of a node's vector.
type Entry struct {
	Node  ID
	Index int
}

// Kind says how a node makes its vector.
type Kind int

// The kinds. From [Apply] on, the operands have the node's size and are taken entry by entry.
const (
	// Input is the function's argument. It is node 0, and no other.
	Input Kind = iota
	// Constant is the node's Constants.
	Constant
	// Gather lists the node's Entries: a slice, a concatenation or a broadcast.
	Gather
	// Affine is Matrix times its operand, plus Constants.
	Affine
	// Apply is the node's Functions of its operand.
	Apply
	// Arithmetic is the node's Op of its one or two operands.
	Arithmetic
	// Choice is its second operand where the first is at least 0, and its third elsewhere.
	Choice
)

// Node is one vector of a graph. Its slices may be shared, and are never modified.
type Node struct {
	Kind Kind
	Size int
	// Operands are earlier nodes. Those of a Gather are the nodes of its entries, each once.
	Operands []ID

	Constants []expr.Const
	Entries   []Entry
	Matrix    *Matrix
	// Functions has one function for all entries, or one for each.
	Functions []activation.Activation
	// Op, N and Table are as in an [expr.Node].
	Op    expr.Op
	N     int64
	Table *expr.Table

	// Scaling marks an Affine node that only rescales its neighbour's neurons. It changes how a
	// network is counted and written, never what it computes.
	Scaling bool
	// Name, which may be empty, is what the node's file calls it.
	Name string
	// Origin, which may be empty, is where the user wrote the operation, such as "a.claims:3:7".
	Origin string
}

// Function returns the function that an [Apply] node applies to an entry.
func (n *Node) Function(entry int) activation.Activation {
	if len(n.Functions) == 1 {
		return n.Functions[0]
	}
	return n.Functions[entry]
}

// Operation returns what an [Apply] or [Arithmetic] node does to an entry.
func (n *Node) Operation(entry int) expr.Node {
	if n.Kind == Apply {
		return expr.Node{Op: expr.OpActivate, Act: n.Function(entry)}
	}
	return expr.Node{Op: n.Op, N: n.N, Table: n.Table}
}

// Partial reports whether the node's own operation may be undefined.
func (n *Node) Partial() bool {
	for i := range max(len(n.Functions), 1) {
		if (n.Kind == Apply || n.Kind == Arithmetic) && n.Operation(i).Partial() {
			return true
		}
	}
	return false
}

// Partial reports whether the operation of some node may be undefined.
func (g *Graph) Partial() bool {
	return slices.ContainsFunc(g.Nodes, func(n Node) bool { return n.Partial() })
}
