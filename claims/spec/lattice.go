package spec

import (
	"math/big"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
)

// maxLeaves is the most leaves into which one expression is spread.
const maxLeaves = 32

// lattice is a number as maxima and minima of simpler ones. A model bounds each of those far better
// than it bounds a kink. Without terms it is a leaf: a signed node plus a constant.
type lattice struct {
	// node is constant if the leaf has none.
	node    int
	negated bool
	shift   *big.Rat

	terms []lattice
	least bool
}

const constant = -1

func (l lattice) leaves() int {
	if l.terms == nil {
		return 1
	}
	count := 0
	for _, term := range l.terms {
		count += term.leaves()
	}
	return count
}

// mapLeaves applies an increasing function to the number.
func (l lattice) mapLeaves(f func(leaf lattice) lattice) lattice {
	if l.terms == nil {
		return f(l)
	}
	mapped := lattice{least: l.least}
	for _, term := range l.terms {
		mapped.terms = append(mapped.terms, term.mapLeaves(f))
	}
	return mapped
}

// spreader moves abs, min and max outward, through sums and rational factors. That keeps the value,
// and every operand whose definedness matters stays in some leaf.
type spreader struct {
	scope *expr.Scope
	// whole has the nodes that are not to be taken apart.
	whole map[int]int
	// jumps reports whether a node rests on a derivative across a kink. Its abs, min and max stay inside: on
	// a cell with a kink each leaf is bounded over both sides, and a minimum of such bounds never converges.
	jumps func(node int) bool
	known map[signedNode]lattice
}

type signedNode struct {
	node    int
	negated bool
}

func newSpreader(scope *expr.Scope, whole map[int]int, jumps func(node int) bool) *spreader {
	return &spreader{scope, whole, jumps, map[signedNode]lattice{}}
}

// excess returns the lattice of smaller - larger.
func (s *spreader) excess(smaller, larger int) lattice {
	a, b := s.spread(smaller, false), s.spread(larger, true)
	if a.leaves()*b.leaves() > maxLeaves {
		a, b = leafOf(smaller, false), leafOf(larger, true)
	}
	return s.add(a, b)
}

func leafOf(node int, negated bool) lattice {
	return lattice{node: node, negated: negated, shift: new(big.Rat)}
}

// spread returns the lattice of a node or its negative.
func (s *spreader) spread(node int, negated bool) lattice {
	key := signedNode{node, negated}
	l, found := s.known[key]
	if !found {
		if l = s.takeApart(node, negated); l.leaves() > maxLeaves {
			l = leafOf(node, negated)
		}
		s.known[key] = l
	}
	return l
}

func (s *spreader) takeApart(node int, negated bool) lattice {
	n, leaf := s.scope.Node(node), leafOf(node, negated)
	if _, isWhole := s.whole[node]; isWhole {
		return leaf
	}
	switch {
	case n.Op == expr.OpNumber && negated:
		return lattice{node: constant, shift: new(big.Rat).Neg(n.Value)}
	case n.Op == expr.OpNumber:
		return lattice{node: constant, shift: n.Value}
	case n.Op == expr.OpNeg:
		return s.spread(n.A, !negated)
	case (n.Op == expr.OpMax || n.Op == expr.OpMin || n.Applies(activation.Abs)) && s.jumps(node):
	case n.Op == expr.OpMax || n.Op == expr.OpMin:
		terms := []lattice{s.spread(n.A, negated), s.spread(n.B, negated)}
		return lattice{terms: terms, least: negated != (n.Op == expr.OpMin)}
	case n.Applies(activation.Abs):
		terms := []lattice{s.spread(n.A, false), s.spread(n.A, true)}
		if negated {
			// Neither a nor -a is bounded by 0 on a cell where a changes sign, but -|a| is.
			terms = append(terms, lattice{node: constant, shift: new(big.Rat)})
		}
		return lattice{terms: terms, least: negated}
	case n.Op == expr.OpAdd || n.Op == expr.OpSub:
		a, b := s.spread(n.A, negated), s.spread(n.B, negated != (n.Op == expr.OpSub))
		if count := a.leaves() * b.leaves(); count <= maxLeaves &&
			(count > 1 || a.node == constant || b.node == constant) {
			return s.add(a, b)
		}
	case n.Op == expr.OpMul || n.Op == expr.OpDiv:
		if scaled, ok := s.scale(n, negated); ok {
			return scaled
		}
	}
	return leaf
}

// scale spreads a product or quotient by a rational, if the other operand has a kink to spread.
func (s *spreader) scale(n expr.Node, negated bool) (lattice, bool) {
	operand, factor := n.A, s.scope.Node(n.B).Value
	if factor == nil && n.Op == expr.OpMul {
		operand, factor = n.B, s.scope.Node(n.A).Value
	}
	if factor == nil || factor.Sign() == 0 {
		return lattice{}, false
	}
	l, size := s.spread(operand, negated != (factor.Sign() < 0)), new(big.Rat).Abs(factor)
	if l.terms == nil {
		return lattice{}, false
	}
	if n.Op == expr.OpDiv {
		size.Inv(size)
	}
	return l.mapLeaves(func(leaf lattice) lattice {
		if leaf.shift = new(big.Rat).Mul(leaf.shift, size); leaf.node != constant {
			leaf.node = s.scope.Operate(expr.OpMul, s.scope.Number(size), leaf.node)
		}
		return leaf
	}), true
}

func (s *spreader) add(a, b lattice) lattice {
	// A maximum goes outside a minimum, since a bound on a maximum loses nothing.
	if a.least && b.terms != nil && !b.least {
		a, b = b, a
	}
	return a.mapLeaves(func(x lattice) lattice {
		return b.mapLeaves(func(y lattice) lattice { return s.addLeaves(x, y) })
	})
}

func (s *spreader) addLeaves(a, b lattice) lattice {
	if a.node == constant || a.negated && !b.negated && b.node != constant {
		a, b = b, a
	}
	a.shift = new(big.Rat).Add(a.shift, b.shift)
	switch {
	case b.node == constant:
	case a.negated == b.negated:
		a.node = s.scope.Operate(expr.OpAdd, a.node, b.node)
	case a.node <= b.node:
		a.node = s.scope.Operate(expr.OpSub, a.node, b.node)
	default: // so that a - b and b - a are one node
		a.node, a.negated = s.scope.Operate(expr.OpSub, b.node, a.node), true
	}
	return a
}

// value returns a node that is the leaf, or its negative if the leaf is negated.
func (s *spreader) value(leaf lattice) int {
	shift := leaf.shift
	if leaf.negated {
		shift = new(big.Rat).Neg(shift)
	}
	if leaf.node == constant {
		return s.scope.Number(shift)
	}
	return s.scope.Operate(expr.OpAdd, leaf.node, s.scope.Number(shift))
}
