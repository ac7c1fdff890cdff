package graph

import (
	"errors"
	"fmt"
	"slices"

	"github.com/minwidth/minwidth/expr"
)

// Validate checks that every node reads earlier ones, of the sizes that it needs.
func (g *Graph) Validate() error {
	if len(g.Nodes) == 0 || g.Nodes[0].Kind != Input {
		return errors.New("a graph must begin with its input")
	}
	for id := range g.Nodes {
		if err := g.validateNode(ID(id)); err != nil {
			return fmt.Errorf("%s: %w", g.Describe(ID(id)), err)
		}
	}
	if len(g.Results) == 0 {
		return errors.New("the graph has no outputs")
	}
	return g.validateEntries(g.Results, ID(len(g.Nodes)))
}

// Describe names a node in a message.
func (g *Graph) Describe(id ID) string {
	if origin := g.Nodes[id].Origin; origin != "" {
		return origin
	}
	if name := g.Nodes[id].Name; name != "" {
		return fmt.Sprintf("node %q", name)
	}
	return fmt.Sprintf("node %d", id)
}

func (g *Graph) validateNode(id ID) error {
	n := &g.Nodes[id]
	if n.Size < 1 {
		return errors.New("it is empty")
	}
	if slices.ContainsFunc(n.Operands, func(operand ID) bool { return operand < 0 || operand >= id }) {
		return errors.New("its operands must be earlier nodes")
	}
	switch n.Kind {
	case Input:
		if id != 0 {
			return errors.New("only the first node is an input")
		}
		return nil
	case Constant:
		return errors.Join(counted("constants", len(n.Constants), n.Size), g.validateOperands(n, 0, 0))
	case Gather:
		if !slices.Equal(n.Operands, NodesOf(n.Entries)) {
			return errors.New("its operands are not the nodes of its entries")
		}
		return errors.Join(counted("entries", len(n.Entries), n.Size), g.validateEntries(n.Entries, id))
	case Affine:
		return g.validateAffine(n)
	case Apply:
		if len(n.Functions) != 1 && len(n.Functions) != n.Size {
			return counted("functions", len(n.Functions), n.Size)
		}
		return g.validateOperands(n, 1, n.Size)
	case Arithmetic:
		if n.Op.Arity() == 0 || n.Op == expr.OpActivate {
			return errors.New("its operation is not arithmetic")
		}
		return errors.Join(n.validateParameters(), g.validateOperands(n, n.Op.Arity(), n.Size))
	case Choice:
		return g.validateOperands(n, 3, n.Size)
	}
	return errors.New("its kind is unknown")
}

func (n *Node) validateParameters() error {
	switch {
	case (n.Op == expr.OpLookup) != (n.Table != nil):
		return errors.New("a lookup, and nothing else, has a table")
	case n.Op == expr.OpLookup && (n.N < 0 || n.N > int64(n.Table.Arguments())):
		return errors.New("the table has no such slope")
	case n.Op == expr.OpLookup && n.Table.Arguments() == 1 && len(n.Operands) == 2 && n.Operands[0] != n.Operands[1]:
		return errors.New("a table of one argument takes its operand twice")
	case n.Op == expr.OpProvided && (n.N < expr.IfDefined || n.N > expr.IfNoKink):
		return errors.New("its condition is unknown")
	}
	return nil
}

func (g *Graph) validateAffine(n *Node) error {
	if n.Matrix == nil || n.Matrix.Rows != n.Size || n.Matrix.Cols < 1 {
		return errors.New("its matrix must have a row for each entry")
	}
	if err := g.validateOperands(n, 1, n.Matrix.Cols); err != nil {
		return err
	}
	if err := counted("biases", len(n.Constants), n.Size); err != nil {
		return err
	}
	return n.Matrix.validate()
}

func (g *Graph) validateOperands(n *Node, count, size int) error {
	for _, operand := range n.Operands {
		if got := g.Nodes[operand].Size; got != size {
			return fmt.Errorf("it needs an operand of size %d, and %s has size %d", size, g.Describe(operand), got)
		}
	}
	return counted("operands", len(n.Operands), count)
}

func (g *Graph) validateEntries(entries []Entry, before ID) error {
	for _, e := range entries {
		if e.Node < 0 || e.Node >= before || e.Index < 0 || e.Index >= g.Nodes[e.Node].Size {
			return fmt.Errorf("there is no entry %d in an earlier node %d", e.Index, e.Node)
		}
	}
	return nil
}

func counted(what string, got, wanted int) error {
	if got != wanted {
		return fmt.Errorf("it has %d %s and needs %d", got, what, wanted)
	}
	return nil
}
