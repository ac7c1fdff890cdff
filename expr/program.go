package expr

import (
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/interval"
)

// Program is a function from Inputs reals to len(Outputs) reals, as straight-line code.
//
// In a parsed program equal subexpressions are one node, x*x is a square, rational constants are
// folded and every node is used. Nothing that is undefined is folded away: 0*log(x) keeps its logarithm.
type Program struct {
	Inputs  int
	Nodes   []Node
	Outputs []int // indices into Nodes
}

// Activation returns the activation that p is, if p only applies one to its single input.
func (p *Program) Activation() (activation.Activation, bool) {
	var identity activation.Activation
	if p.Inputs != 1 || len(p.Outputs) != 1 {
		return identity, false
	}
	n := p.Nodes[p.Outputs[0]]
	switch {
	case n.Op == OpVar:
		return identity, true
	case n.Op == OpActivate && p.Nodes[n.A].Op == OpVar && !n.Act.IsElementary():
		return n.Act, true
	}
	return identity, false
}

// Jumps reports whether p has an operation that may be discontinuous; see [Node.Jumps].
func (p *Program) Jumps() bool { return slices.ContainsFunc(p.Nodes, Node.Jumps) }

// Enclose returns, for each output, an interval of prec bits that holds its values at the points of
// the box where it is defined. If the interval reports Defined, that is all of them.
func (p *Program) Enclose(box []*interval.Interval, prec uint) []*interval.Interval {
	all := make([]*interval.Interval, len(p.Nodes))
	for i, n := range p.Nodes {
		if n.Op == OpVar {
			all[i] = interval.New(prec).Set(box[n.N])
		} else {
			all[i] = n.Enclose(interval.New(prec), all[n.A], all[n.B])
		}
	}
	return pick(all, p.Outputs)
}

// At returns the outputs at a point, working with prec bits wherever a value is not rational.
func (p *Program) At(point []Const, prec uint) []Value {
	return pick(p.NodesAt(point, prec), p.Outputs)
}

// NodesAt is like [Program.At], but returns the value of every node.
func (p *Program) NodesAt(point []Const, prec uint) []Value {
	all := make([]Value, len(p.Nodes))
	for i, n := range p.Nodes {
		if n.Op == OpVar {
			all[i] = point[n.N].Value(prec)
		} else {
			all[i] = n.At(all[n.A], all[n.B], prec)
		}
	}
	return all
}

// Select returns the program whose outputs are the given nodes of p, without the nodes they do not need.
func (p *Program) Select(outputs ...int) *Program {
	used := make([]bool, len(p.Nodes))
	for _, i := range outputs {
		used[i] = true
	}
	for i := len(p.Nodes) - 1; i >= 0; i-- {
		if used[i] {
			for _, operand := range p.Nodes[i].Operands() {
				used[operand] = true
			}
		}
	}
	selected := &Program{Inputs: p.Inputs}
	moved := make([]int, len(p.Nodes))
	for i, n := range p.Nodes {
		if used[i] {
			moved[i] = len(selected.Nodes)
			n.A, n.B = moved[n.A], moved[n.B]
			selected.Nodes = append(selected.Nodes, n)
		}
	}
	selected.Outputs = pick(moved, outputs)
	return selected
}

func pick[T any](all []T, indices []int) []T {
	picked := make([]T, len(indices))
	for k, i := range indices {
		picked[k] = all[i]
	}
	return picked
}
