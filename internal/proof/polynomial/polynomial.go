// Package polynomial is exact algebra on sparse polynomials with rational coefficients, in any kind of atom.
package polynomial

import (
	"cmp"
	"math/big"
	"slices"
)

// Atom is what a polynomial does not look into, such as a variable. Distinct atoms have distinct ranks.
type Atom interface {
	comparable
	Rank() int
}

// Sum is an immutable polynomial: monomials in the order of [Compare], no two alike and none zero.
type Sum[A Atom] []Monomial[A]

// Monomial is a coefficient times powers of distinct atoms, in order of rank.
type Monomial[A Atom] struct {
	Coefficient *big.Rat
	Powers      []Power[A]
}

// Power has a positive exponent.
type Power[A Atom] struct {
	Atom     A
	Exponent int64
}

// Constant returns the polynomial r.
func Constant[A Atom](r *big.Rat) Sum[A] { return Collect([]Monomial[A]{{Coefficient: r}}) }

// Of returns the polynomial that is one atom.
func Of[A Atom](atom A) Sum[A] { return Sum[A]{{big.NewRat(1, 1), []Power[A]{{atom, 1}}}} }

// Compare orders monomials by their powers.
func Compare[A Atom](m, n Monomial[A]) int {
	return slices.CompareFunc(m.Powers, n.Powers, func(p, q Power[A]) int {
		return cmp.Or(cmp.Compare(p.Atom.Rank(), q.Atom.Rank()), cmp.Compare(p.Exponent, q.Exponent))
	})
}

// Collect sorts the monomials in place, and returns their sum.
func Collect[A Atom](monomials []Monomial[A]) (p Sum[A]) {
	slices.SortFunc(monomials, Compare)
	for _, m := range monomials {
		if last := len(p) - 1; last >= 0 && Compare(p[last], m) == 0 {
			p[last].Coefficient = new(big.Rat).Add(p[last].Coefficient, m.Coefficient)
		} else {
			p = append(p, m)
		}
	}
	return slices.DeleteFunc(p, func(m Monomial[A]) bool { return m.Coefficient.Sign() == 0 })
}

// Plus returns p + q.
func (p Sum[A]) Plus(q Sum[A]) Sum[A] { return Collect(slices.Concat(p, q)) }

// Scaled returns factor·p.
func (p Sum[A]) Scaled(factor *big.Rat) Sum[A] { return p.Times(Constant[A](factor)) }

// Times returns p·q.
func (p Sum[A]) Times(q Sum[A]) Sum[A] {
	monomials := make([]Monomial[A], 0, len(p)*len(q))
	for _, m := range p {
		for _, n := range q {
			monomials = append(monomials, m.times(n))
		}
	}
	return Collect(monomials)
}

func (m Monomial[A]) times(n Monomial[A]) Monomial[A] {
	product := Monomial[A]{Coefficient: new(big.Rat).Mul(m.Coefficient, n.Coefficient)}
	powers := slices.Concat(m.Powers, n.Powers)
	slices.SortFunc(powers, func(p, q Power[A]) int { return cmp.Compare(p.Atom.Rank(), q.Atom.Rank()) })
	for _, p := range powers {
		if last := len(product.Powers) - 1; last >= 0 && product.Powers[last].Atom == p.Atom {
			product.Powers[last].Exponent += p.Exponent
		} else {
			product.Powers = append(product.Powers, p)
		}
	}
	return product
}

// ByPowersOf returns the polynomials that multiply each power of an atom in p.
func (p Sum[A]) ByPowersOf(atom A) map[int64]Sum[A] {
	parts := map[int64]Sum[A]{}
	for _, m := range p {
		var exponent int64
		if at := slices.IndexFunc(m.Powers, func(p Power[A]) bool { return p.Atom == atom }); at >= 0 {
			exponent = m.Powers[at].Exponent
			m.Powers = slices.Concat(m.Powers[:at], m.Powers[at+1:])
		}
		parts[exponent] = append(parts[exponent], m)
	}
	for exponent, part := range parts {
		parts[exponent] = Collect(part)
	}
	return parts
}
