package defined

import (
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/internal/proof/polynomial"
)

// normalForm is a polynomial in terms that are not looked into. The algebra pays for each step on one.
type normalForm = polynomial.Sum[*term]

// Rank makes a term a [polynomial.Atom].
func (t *term) Rank() int { return t.id }

func (g *algebra) payFor(p normalForm, times int) {
	for _, m := range p {
		g.work += times * arithmeticCost(m.Coefficient)
	}
}

// addMultiple returns p + factor*q.
func (g *algebra) addMultiple(p normalForm, factor *big.Rat, q normalForm) normalForm {
	q = q.Scaled(factor)
	g.payFor(p, 1)
	g.payFor(q, 1)
	return p.Plus(q)
}

// product returns p*q, unless that would be too large.
func (g *algebra) product(p, q normalForm) (normalForm, bool) {
	if len(p)*len(q) > 4*maxMonomials {
		return nil, false
	}
	result := p.Times(q)
	g.payFor(result, (len(p)*len(q)+len(result))/(len(result)+1))
	// This very rule keeps the exponent of a rational's root at 1 in each factor.
	for i := range result {
		m := &result[i]
		m.Powers = slices.DeleteFunc(m.Powers, func(p polynomial.Power[*term]) bool {
			squared := p.Exponent == 2 && p.Atom.Applies(activation.Sqrt) && p.Atom.a.Value != nil
			if squared {
				m.Coefficient.Mul(m.Coefficient, p.Atom.a.Value)
			}
			return squared
		})
	}
	result = polynomial.Collect(result)
	return result, isSmall(result)
}

// Past these sizes an expression is left unexpanded.
const (
	maxMonomials       = 128
	maxExponent        = 64
	maxCoefficientBits = 1 << 16
)

func isSmall(p normalForm) bool {
	return len(p) <= maxMonomials && !slices.ContainsFunc(p, func(m polynomial.Monomial[*term]) bool {
		return m.Coefficient.Num().BitLen()+m.Coefficient.Denom().BitLen() > maxCoefficientBits ||
			len(m.Powers) > maxExponent ||
			slices.ContainsFunc(m.Powers, func(p polynomial.Power[*term]) bool { return p.Exponent > maxExponent })
	})
}

func (g *algebra) byPowersOf(p normalForm, atom *term) map[int64]normalForm {
	g.payFor(p, 1)
	return p.ByPowersOf(atom)
}

// sum returns p as a term.
func (g *algebra) sum(p normalForm) *term {
	total := g.integer(0)
	for _, m := range p {
		product := g.number(m.Coefficient)
		for _, p := range m.Powers {
			product = g.mul(product, g.power(p.Atom, p.Exponent))
		}
		total = g.add(total, product)
	}
	return total
}
