package graph

import "github.com/minwidth/minwidth/expr"

// Quote names an entry's operation in a message: by its formula if it is a plain expression in the
// inputs, and otherwise by its node.
func (g *Graph) Quote(e Entry) string {
	n := &g.Nodes[e.Node]
	switch {
	case n.Table != nil && n.Table.Name() == "":
		return "the table at " + g.Describe(e.Node)
	case n.Table != nil && n.Origin != "":
		return "the table " + n.Table.Name() + " at " + n.Origin
	case n.Table != nil:
		return "the table " + n.Table.Name()
	case n.Op == expr.OpProvided && n.Name == "" && n.Origin == "":
		return "a derivative"
	case n.Op == expr.OpProvided:
		return "the derivative at " + g.Describe(e.Node)
	case n.Name == "" && n.Origin == "" && g.InputNames == nil:
		s := speller{graph: g, program: expr.Program{Inputs: g.Inputs()}, left: maxQuoted}
		if node := s.spell(e); s.left >= 0 {
			return s.program.Quote(node)
		}
	}
	switch {
	case n.Kind == Apply:
		return n.Function(e.Index).String() + " at " + g.Describe(e.Node)
	case n.Kind == Arithmetic && n.Op == expr.OpDiv:
		return "the quotient at " + g.Describe(e.Node)
	case n.Kind == Arithmetic && (n.Op == expr.OpPow || n.Op == expr.OpPowInt):
		return "the power at " + g.Describe(e.Node)
	case n.Kind == Arithmetic:
		return n.Op.String() + " at " + g.Describe(e.Node)
	}
	return g.Describe(e.Node)
}

// maxQuoted is the most operations in a formula that is quoted.
const maxQuoted = 100_000

// speller writes entries as an expression. It has failed once left is negative.
type speller struct {
	graph   *Graph
	program expr.Program
	left    int
}

func (s *speller) add(n expr.Node) int {
	s.program.Nodes = append(s.program.Nodes, n)
	return len(s.program.Nodes) - 1
}

func (s *speller) spell(e Entry) int {
	if s.left--; s.left < 0 {
		return 0
	}
	switch n := &s.graph.Nodes[e.Node]; n.Kind {
	case Input:
		return s.add(expr.Node{Op: expr.OpVar, N: int64(e.Index)})
	case Constant:
		p, offset := n.Constants[e.Index].Program(), len(s.program.Nodes)
		for _, node := range p.Nodes {
			node.A, node.B = node.A+offset, node.B+offset
			s.add(node)
		}
		return offset + p.Outputs[0]
	case Gather:
		return s.spell(n.Entries[e.Index])
	case Apply, Arithmetic:
		if n.Op == expr.OpProvided {
			return s.spell(Entry{n.Operands[0], e.Index})
		}
		operation := n.Operation(e.Index)
		operation.A = s.spell(Entry{n.Operands[0], e.Index})
		if len(n.Operands) > 1 {
			operation.B = s.spell(Entry{n.Operands[1], e.Index})
		}
		return s.add(operation)
	case Affine, Choice:
	}
	s.left = -1
	return 0
}
