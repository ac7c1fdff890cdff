package graph

import (
	"context"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/interval"
)

// Graph is a function from the vector of node 0 to the list of its results. Its methods need it
// to be valid, as one from a [Builder] is, and it is never modified once it is made.
type Graph struct {
	Nodes   []Node
	Results []Entry
	Source  Source
	// InputNames, if set, take the place of x, y and z in messages.
	InputNames []string
}

// Function is a network of any form: a graph, or something that can become one.
type Function interface {
	Graph() *Graph
	Inputs() int
	Outputs() int
	// Depth counts the hidden layers, Width is the size of the largest, and Parameters counts the
	// constants that are held.
	Depth() int
	Width() int
	Parameters() int
	At(ctx context.Context, point []expr.Const, bits uint) ([]expr.Value, error)
	Enclose(box []*interval.Interval, prec uint) []*interval.Interval
	// Validate reports whether the other methods can be used.
	Validate() error
}

// Graph returns g, which makes it a [Function].
func (g *Graph) Graph() *Graph { return g }

// Inputs returns the number of inputs.
func (g *Graph) Inputs() int { return g.Nodes[0].Size }

// Outputs returns the number of outputs.
func (g *Graph) Outputs() int { return len(g.Results) }

// Depth returns the most hidden layers on a path from the input to an output. A hidden layer is
// the functions that are applied between one matrix and the next.
func (g *Graph) Depth() int {
	type path struct {
		depth int
		bent  bool // a function has been applied since the last matrix
	}
	paths := make([]path, len(g.Nodes))
	for id := range g.Nodes {
		n, p := &g.Nodes[id], &paths[id]
		for _, operand := range n.Operands {
			if q := paths[operand]; q.depth > p.depth || q.depth == p.depth && !q.bent {
				*p = q
			}
		}
		if n.Kind == Affine && !n.Scaling {
			p.bent = false
		} else if n.Kind == Apply && !p.bent {
			*p = path{p.depth + 1, true}
		}
	}
	depth := 0
	for _, result := range g.Results {
		depth = max(depth, paths[result.Node].depth)
	}
	return depth
}

// Width returns the size of the largest vector to which a function is applied.
func (g *Graph) Width() int {
	width := 0
	for i := range g.Nodes {
		if n := &g.Nodes[i]; n.Kind == Apply {
			width = max(width, n.Size)
		}
	}
	return width
}

// Parameters counts the listed weights, the biases and the other constants.
func (g *Graph) Parameters() int {
	count := 0
	for i := range g.Nodes {
		n := &g.Nodes[i]
		count += len(n.Constants)
		if n.Kind == Affine {
			count += len(n.Matrix.Weights)
		}
	}
	return count
}

// LastUses gives each node the last one that reads it. That is past the end for a node with a
// result, and 0 for one that nothing reads.
func (g *Graph) LastUses() []ID {
	last := make([]ID, len(g.Nodes))
	for id := range g.Nodes {
		for _, operand := range g.Nodes[id].Operands {
			last[operand] = ID(id)
		}
	}
	for _, result := range g.Results {
		last[result.Node] = ID(len(g.Nodes))
	}
	return last
}

// Select returns the graph with these results, less the nodes that they do not need.
func (g *Graph) Select(results ...Entry) *Graph {
	used := make([]bool, len(g.Nodes))
	used[0] = true
	for _, result := range results {
		used[result.Node] = true
	}
	for id := len(g.Nodes) - 1; id > 0; id-- {
		for _, operand := range g.Nodes[id].Operands {
			used[operand] = used[operand] || used[id]
		}
	}
	selected, moved := &Graph{Source: g.Source, InputNames: g.InputNames}, make([]ID, len(g.Nodes))
	for id := range g.Nodes {
		if used[id] {
			moved[id] = ID(len(selected.Nodes))
			selected.Nodes = append(selected.Nodes, g.Nodes[id].renumbered(moved))
		}
	}
	selected.Results = renumbered(results, moved)
	return selected
}

// renumbered returns the node as it reads once every node id has become moved[id].
func (n Node) renumbered(moved []ID) Node {
	operands := make([]ID, len(n.Operands))
	for k, operand := range n.Operands {
		operands[k] = moved[operand]
	}
	n.Operands, n.Entries = operands, renumbered(n.Entries, moved)
	return n
}

func renumbered(entries []Entry, moved []ID) (copies []Entry) {
	for _, e := range entries {
		copies = append(copies, Entry{moved[e.Node], e.Index})
	}
	return copies
}
