package expr

import (
	"slices"

	"github.com/minwidth/minwidth/number"
)

// The methods here turn each production of the grammar into a node, and return its index.

func (b *builder) sums(trees []*sum) ([]int, error) {
	nodes := make([]int, len(trees))
	for i, tree := range trees {
		var err error
		if nodes[i], err = b.sum(tree); err != nil {
			return nil, err
		}
	}
	return nodes, nil
}

func (b *builder) sum(tree *sum) (int, error) {
	total, err := b.product(tree.First)
	if err != nil {
		return 0, err
	}
	for _, term := range tree.Rest {
		next, err := b.product(term.Product)
		if err != nil {
			return 0, err
		}
		total = b.binary(infix(term.Sign), total, next)
	}
	return total, nil
}

func (b *builder) product(tree *product) (int, error) {
	total, err := b.tower(tree.First)
	if err != nil {
		return 0, err
	}
	for _, factor := range tree.Rest {
		next, err := b.tower(factor.Tower)
		if err != nil {
			return 0, err
		}
		total = b.binary(infix(factor.Operator), total, next)
		b.scope.note(total, factor.Tower.Storeys[0])
	}
	return total, nil
}

// infix returns the operation of one of + - * /.
func infix(symbol string) Op { return Op(slices.Index(opNames[:], symbol)) }

func (b *builder) tower(tree *tower) (int, error) {
	top := len(tree.Storeys) - 1
	levels, above := top, 0
	for i, storey := range slices.Backward(tree.Storeys) {
		if levels += len(storey.Signs); levels > MaxNesting {
			return 0, errNesting
		}
		node, err := b.unsigned(storey)
		if err == nil && i < top {
			node, err = b.power(node, above)
		}
		if err != nil {
			return 0, err
		}
		b.scope.note(node, storey)
		if storey.sign() < 0 {
			node = b.unary(OpNeg, node)
		}
		above = node
	}
	return above, nil
}

func (b *builder) unsigned(tree *atom) (int, error) {
	switch {
	case tree.Group != nil:
		return b.sum(tree.Group)
	case tree.Name != "" && b.scope != nil:
		return b.scope.single(tree)
	case tree.Arguments != nil:
		return b.call(tree.Name, tree.Arguments)
	case tree.Name != "":
		return b.name(tree.Name)
	}
	r, err := number.ParseRat(tree.Number)
	if err != nil {
		return 0, err
	}
	return b.number(r), nil
}

func (a *atom) sign() int {
	sign := 1
	for _, symbol := range a.Signs {
		if symbol == "-" {
			sign = -sign
		}
	}
	return sign
}

// infinity returns the sign of s if it is an infinity, and 0 otherwise.
func (s *sum) infinity() int {
	a := s.atom()
	if a == nil || a.Arguments != nil {
		return 0
	}
	return a.sign() * number.Infinity(a.Name)
}

// atom returns the atom that s is, or nil if it is more.
func (s *sum) atom() *atom {
	if storeys := s.First.First.Storeys; len(s.Rest) == 0 && len(s.First.Rest) == 0 && len(storeys) == 1 {
		return storeys[0]
	}
	return nil
}
