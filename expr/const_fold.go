package expr

import (
	"errors"
	"slices"
)

// maxFoldedTerms bounds the numbers and operations that the text of a folded constant spells out.
const maxFoldedTerms = 64

var errTooLong = errors.New("the constant's expression is too long")

// Fold returns the node's operation on constants, exactly. The operand b is ignored if it is beyond
// the arity. It fails if the result is undefined, or has no short expression.
func (n Node) Fold(a, b Const) (Const, error) {
	operands := []Const{a, b}[:n.Op.Arity()]
	x, _ := a.Rat()
	y, _ := b.Rat()
	if r := n.Exact(x, y); r != nil {
		if f, ok := normalFloat64(r); ok {
			return FromFloat64(f), nil
		}
		return FromRat(r), nil
	}
	builder := newBuilder(0)
	var roots [2]int
	for k, c := range operands {
		roots[k] = builder.include(c.Program())
	}
	n.A, n.B = roots[0], roots[1]
	root := builder.add(n)
	if builder.program.terms(root) > maxFoldedTerms {
		return Const{}, errTooLong
	}
	return builder.constant(root)
}

// include adds the nodes of a program, and returns the index of its first output.
func (b *builder) include(p *Program) int {
	moved := make([]int, len(p.Nodes))
	for i, n := range p.Nodes {
		if arity := n.Op.Arity(); arity == 2 {
			n.A, n.B = moved[n.A], moved[n.B]
		} else if arity == 1 {
			n.A = moved[n.A]
		}
		moved[i] = b.add(n)
	}
	return moved[p.Outputs[0]]
}

// terms counts the nodes in the text of one, where a shared node is spelled out at each use.
func (p *Program) terms(root int) int {
	counts := slices.Repeat([]int{1}, root+1)
	for i := range counts {
		for _, operand := range p.Nodes[i].Operands() {
			counts[i] = min(counts[i]+counts[operand], maxFoldedTerms+1)
		}
	}
	return counts[root]
}
