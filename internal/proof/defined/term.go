package defined

import (
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
)

// term is a node of an expression. Terms that are written alike are the same pointer, whether they
// come from the target, from a constraint or from a step of a proof.
type term struct {
	expr.Node       // its A and B are no operands: see [algebra.slopeWithJump]
	a, b      *term // the operands; nil beyond the arity
	id        int
}

// A choice is opChoice of its test and of opBranches, which holds the branches and is no number itself.
// No rule looks into either, except to substitute.
const (
	opChoice expr.Op = -1 - iota
	opBranches
)

func (t *term) isChoice() bool { return t.Op < 0 }

func (t *term) jumps() bool { return t.isChoice() || t.Jumps() }

// The work allowed to a whole check: about a second, and more for a long expression.
const baseWork, workPerNode = 1_000_000, 20

// algebra makes terms, remembers what was derived from them, and counts the work done.
type algebra struct {
	terms       map[termKey]*term
	polynomials map[*term]normalForm
	derivatives map[[2]*term]*term
	work        int // in steps of roughly a microsecond
	budget      int // the count of work at which the whole check gives up
}

type termKey struct {
	op     expr.Op
	a, b   *term
	n      int64
	text   string
	table  *expr.Table
	serial int
}

func newAlgebra(budget int) *algebra {
	return &algebra{
		terms:       map[termKey]*term{},
		polynomials: map[*term]normalForm{},
		derivatives: map[[2]*term]*term{},
		budget:      budget,
	}
}

// term returns the operation of n on a and b, folding rational constants.
func (g *algebra) term(n expr.Node, a, b *term) *term {
	switch {
	case n.Op == opChoice && a.Value != nil && a.Value.Sign() >= 0:
		return b.a
	case n.Op == opChoice && a.Value != nil:
		return b.b
	case n.Op >= 0:
		if value := n.Exact(a.rational(), b.rational()); value != nil {
			n, a, b = expr.Node{Op: expr.OpNumber, Value: value}, nil, nil
		}
	}
	g.work++
	key := termKey{op: n.Op, a: a, b: b, n: n.N, table: n.Table}
	if isSlopeWithJump(n) {
		key.serial = n.A
	}
	switch n.Op {
	case expr.OpNumber:
		g.work += arithmeticCost(n.Value)
		key.text = n.Value.Num().Text(16) + "/" + n.Value.Denom().Text(16)
	case expr.OpActivate:
		key.text = n.Act.String()
	case expr.OpPi, expr.OpE, expr.OpVar, expr.OpAdd, expr.OpSub, expr.OpMul, expr.OpDiv, expr.OpNeg,
		expr.OpPowInt, expr.OpPow, expr.OpMin, expr.OpMax, expr.OpRotX, expr.OpRotY,
		expr.OpAtan2, expr.OpLookup, expr.OpProvided:
	}
	t := g.terms[key]
	if t == nil {
		t = &term{Node: n, a: a, b: b, id: len(g.terms)}
		g.terms[key] = t
	}
	return t
}

func isSlopeWithJump(n expr.Node) bool { return n.Jumps() && n.Op != expr.OpAtan2 }

// slopeWithJump returns a term that equals no other, however its operands are rewritten: A holds a serial number.
// Two operands that agree on the domain may still leave a kink on different sides, and so have different slopes.
func (g *algebra) slopeWithJump(n expr.Node, a, b *term) *term {
	n.A = len(g.terms)
	return g.term(n, a, b)
}

// arithmeticCost follows the greatest common divisor, which is quadratic in the length.
func arithmeticCost(r *big.Rat) int {
	words := (r.Num().BitLen() + r.Denom().BitLen()) / 64
	return 1 + words + words*words/256
}

// rational returns the value of a number, and nil for any other term or for none.
func (t *term) rational() *big.Rat {
	if t == nil {
		return nil
	}
	return t.Value
}

func (t *term) is(n int64) bool { return t.Value != nil && t.Value.Cmp(big.NewRat(n, 1)) == 0 }

func (g *algebra) number(r *big.Rat) *term {
	return g.term(expr.Node{Op: expr.OpNumber, Value: r}, nil, nil)
}

func (g *algebra) variable(i int) *term {
	return g.term(expr.Node{Op: expr.OpVar, N: int64(i)}, nil, nil)
}

func (g *algebra) integer(n int64) *term { return g.number(big.NewRat(n, 1)) }

func (g *algebra) apply(op expr.Op, a, b *term) *term { return g.term(expr.Node{Op: op}, a, b) }

func (g *algebra) call(kind activation.Kind, a *term) *term {
	return g.term(expr.Function(kind), a, nil)
}

func (g *algebra) power(a *term, n int64) *term {
	if n == 1 {
		return a
	}
	return g.term(expr.Node{Op: expr.OpPowInt, N: n}, a, nil)
}

func (g *algebra) add(a, b *term) *term {
	switch {
	case a.is(0):
		return b
	case b.is(0):
		return a
	}
	return g.apply(expr.OpAdd, a, b)
}

func (g *algebra) neg(a *term) *term { return g.apply(expr.OpNeg, a, nil) }

func (g *algebra) sub(a, b *term) *term { return g.add(a, g.neg(b)) }

func (g *algebra) mul(a, b *term) *term {
	switch {
	case a.is(0) || b.is(1):
		return a
	case b.is(0) || a.is(1):
		return b
	}
	return g.apply(expr.OpMul, a, b)
}

// rewrite rebuilds t from the leaves up, passing each rebuilt part through replace.
func (g *algebra) rewrite(t *term, replace func(*term) *term) *term {
	done := map[*term]*term{nil: nil}
	var visit func(*term) *term
	visit = func(t *term) *term {
		result, seen := done[t]
		if !seen {
			g.work++
			result = t
			if a, b := visit(t.a), visit(t.b); a != t.a || b != t.b {
				result = g.term(t.Node, a, b)
			}
			result = replace(result)
			done[t] = result
		}
		return result
	}
	return visit(t)
}

// find returns the parts of the terms that have one of the operations, each once.
func (g *algebra) find(terms []*term, ops ...expr.Op) []*term {
	return g.findWhere(terms, func(t *term) bool { return slices.Contains(ops, t.Op) })
}

func (g *algebra) findWhere(terms []*term, wanted func(*term) bool) []*term {
	var found []*term
	seen := map[*term]bool{nil: true}
	var visit func(*term)
	visit = func(t *term) {
		if seen[t] {
			return
		}
		seen[t] = true
		g.work++
		if wanted(t) {
			found = append(found, t)
		}
		visit(t.a)
		visit(t.b)
	}
	for _, t := range terms {
		visit(t)
	}
	return found
}
