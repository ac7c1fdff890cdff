package defined

import (
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/proof/polynomial"
)

// Each rule here takes one of the four claims >= 0, > 0, <= 0 and < 0.

// byRemainder proves that known + rest has an allowed sign, given the signs of known.
func (p *prover) byRemainder(known signs, rest normalForm, allowed signs, depth int) bool {
	for _, needed := range []signs{allowed | zero, allowed} {
		if resultSigns(expr.Node{Op: expr.OpAdd}, known, needed).within(allowed) {
			return p.prove(p.sum(rest), needed, depth-1)
		}
	}
	return false
}

// byConstraints writes t as a multiple of a constraint plus a remainder, in which a monomial cancels.
func (p *prover) byConstraints(t *term, allowed signs, depth int) bool {
	own := p.expand(t)
	for _, constraint := range p.constraints {
		other := p.expand(constraint.term)
		for _, m := range other {
			at, shared := slices.BinarySearchFunc(own, m, polynomial.Compare)
			if !shared || p.work > p.limit {
				continue
			}
			ratio := new(big.Rat).Quo(own[at].Coefficient, m.Coefficient)
			rest := p.addMultiple(own, new(big.Rat).Neg(ratio), other)
			if p.byRemainder(constraint.allowed.times(ratio.Sign()), rest, allowed, depth) {
				return true
			}
		}
	}
	return false
}

// byCompletingSquares uses a*u^2 + b*u + c = a*(u + b/2a)^2 + (c - b^2/4a), where a is a number
// and u a power of an atom.
func (p *prover) byCompletingSquares(t *term, allowed signs, depth int) bool {
	own := p.expand(t)
	for _, m := range own {
		known := nonNegative.times(m.Coefficient.Sign())
		if len(m.Powers) != 1 || m.Powers[0].Exponent%2 != 0 || !known.within(allowed|zero) {
			continue
		}
		degree := m.Powers[0].Exponent
		parts := p.byPowersOf(own, m.Powers[0].Atom)
		a, b, c := parts[degree], parts[degree/2], parts[0]
		if len(a) != 1 || len(b) == 0 || len(a)+len(b)+len(c) != len(own) {
			continue
		}
		// Eliminating any one atom is as good as eliminating another, so only the first is tried.
		square, ok := p.product(b, b)
		factor := new(big.Rat).Quo(big.NewRat(-1, 4), m.Coefficient)
		return ok && p.byRemainder(known, p.addMultiple(c, factor, square), allowed, depth)
	}
	return false
}

// bySquaringRoot uses that a*sqrt(u) + c has the sign of a*(a^2*u - c^2), where a is a number and
// c is zero or of the opposite sign.
func (p *prover) bySquaringRoot(t *term, allowed signs, depth int) bool {
	own := p.expand(t)
	for i, m := range own {
		if len(m.Powers) != 1 || m.Powers[0].Exponent != 1 || !m.Powers[0].Atom.Applies(activation.Sqrt) {
			continue
		}
		c := p.sum(slices.Concat(own[:i], own[i+1:]))
		sign := m.Coefficient.Sign()
		gap := p.sub(p.mul(p.power(p.number(m.Coefficient), 2), m.Powers[0].Atom.a), p.power(c, 2))
		if p.prove(c, nonPositive.times(sign), depth-1) && p.prove(gap, allowed.times(sign), depth-1) {
			return true
		}
	}
	return false
}
