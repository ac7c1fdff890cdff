package defined

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/activation"
)

// polynomial is an immutable sum of monomials in a fixed order, no two with the same atoms and none zero.
type polynomial []monomial

type monomial struct {
	coefficient *big.Rat
	powers      []atomPower // in order of their atoms
}

// atomPower is a positive power of a term that is not looked into.
type atomPower struct {
	atom     *term
	exponent int64
}

func constantPolynomial(r *big.Rat) polynomial {
	if r.Sign() == 0 {
		return nil
	}
	return polynomial{{coefficient: r}}
}

func atomPolynomial(atom *term, exponent int64) polynomial {
	return polynomial{{big.NewRat(1, 1), []atomPower{{atom, exponent}}}}
}

func compareMonomials(m, n monomial) int {
	return slices.CompareFunc(m.powers, n.powers, func(p, q atomPower) int {
		return cmp.Or(cmp.Compare(p.atom.id, q.atom.id), cmp.Compare(p.exponent, q.exponent))
	})
}

// collect sorts the monomials in place and adds up like ones.
func (g *algebra) collect(monomials []monomial) polynomial {
	slices.SortFunc(monomials, compareMonomials)
	var p polynomial
	for _, m := range monomials {
		g.work += arithmeticCost(m.coefficient)
		if last := len(p) - 1; last >= 0 && compareMonomials(p[last], m) == 0 {
			p[last].coefficient = new(big.Rat).Add(p[last].coefficient, m.coefficient)
		} else {
			p = append(p, m)
		}
	}
	return slices.DeleteFunc(p, func(m monomial) bool { return m.coefficient.Sign() == 0 })
}

// addMultiple returns p + factor*q.
func (g *algebra) addMultiple(p polynomial, factor *big.Rat, q polynomial) polynomial {
	monomials := slices.Clone(p)
	for _, m := range q {
		monomials = append(monomials, monomial{new(big.Rat).Mul(factor, m.coefficient), m.powers})
	}
	return g.collect(monomials)
}

// product returns p*q, unless that would be too large.
func (g *algebra) product(p, q polynomial) (polynomial, bool) {
	if len(p)*len(q) > 4*maxMonomials {
		return nil, false
	}
	var monomials []monomial
	for _, m := range p {
		for _, n := range q {
			monomials = append(monomials, m.times(n))
		}
	}
	result := g.collect(monomials)
	return result, result.isSmall()
}

func (m monomial) times(n monomial) monomial {
	result := monomial{coefficient: new(big.Rat).Mul(m.coefficient, n.coefficient)}
	powers := slices.Concat(m.powers, n.powers)
	slices.SortFunc(powers, func(p, q atomPower) int { return cmp.Compare(p.atom.id, q.atom.id) })
	for _, p := range powers {
		switch last := len(result.powers) - 1; {
		case last < 0 || result.powers[last].atom != p.atom:
			result.powers = append(result.powers, p)
		case p.atom.Applies(activation.Sqrt) && p.atom.a.Value != nil:
			// This very rule keeps the exponent of a rational's root at 1 in each factor.
			result.coefficient.Mul(result.coefficient, p.atom.a.Value)
			result.powers = result.powers[:last]
		default:
			result.powers[last].exponent += p.exponent
		}
	}
	return result
}

// Past these sizes an expression is left unexpanded.
const (
	maxMonomials       = 128
	maxExponent        = 64
	maxCoefficientBits = 1 << 16
)

func (p polynomial) isSmall() bool {
	return len(p) <= maxMonomials && !slices.ContainsFunc(p, func(m monomial) bool {
		return m.coefficient.Num().BitLen()+m.coefficient.Denom().BitLen() > maxCoefficientBits ||
			len(m.powers) > maxExponent ||
			slices.ContainsFunc(m.powers, func(p atomPower) bool { return p.exponent > maxExponent })
	})
}

// byPowersOf returns the polynomials that multiply each power of the atom in p.
func (g *algebra) byPowersOf(p polynomial, atom *term) map[int64]polynomial {
	parts := map[int64]polynomial{}
	for _, m := range p {
		var exponent int64
		if at := slices.IndexFunc(m.powers, func(p atomPower) bool { return p.atom == atom }); at >= 0 {
			exponent = m.powers[at].exponent
			m.powers = slices.Concat(m.powers[:at], m.powers[at+1:])
		}
		parts[exponent] = append(parts[exponent], m)
	}
	for exponent, part := range parts {
		parts[exponent] = g.collect(part)
	}
	return parts
}

// sum returns p as a term.
func (g *algebra) sum(p polynomial) *term {
	total := g.integer(0)
	for _, m := range p {
		product := g.number(m.coefficient)
		for _, p := range m.powers {
			product = g.mul(product, g.power(p.atom, p.exponent))
		}
		total = g.add(total, product)
	}
	return total
}
