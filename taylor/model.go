package taylor

// Model is a Taylor model in each lane: |f - Σ Coef[i]·(monomial i)| ≤ Rem on [-1,1]ⁿ,
// wherever f is defined. A lane says nothing if Rem or a coefficient is lost.
type Model[T any] struct {
	// Degree bounds the total degree of the polynomial.
	Degree int
	// Coef has a row for each monomial, the constant first and then the variables.
	Coef []T
	// Rem has one row, and so gives the number of lanes.
	Rem []T
}

func (p Model[T]) lanes() int    { return len(p.Rem) }
func (p Model[T]) constant() []T { return p.Coef[:p.lanes()] }

// norms bounds the parts of a polynomial by the sums of their coefficients' magnitudes.
type norms[T any] struct {
	// above[d] bounds the terms of degree greater than d; its last entry is zero.
	above [][]T
	// sizes is as sizesByDegree gives it.
	sizes [][]T
}

// variation bounds all terms but the constant.
func (n norms[T]) variation() []T { return n.above[0] }

func (n norms[T]) beyond(degree int) []T { return n.above[min(degree, len(n.above)-1)] }

// terms returns the rows of p whose degree is from low to high.
func (m *machine[T]) terms(p Model[T], low, high int) []T {
	high = min(high, p.Degree)
	return p.Coef[m.basis.size(min(low-1, high))*p.lanes() : m.basis.size(high)*p.lanes()]
}

// sizesByDegree has a row for each degree, whose magnitude bounds the terms of that degree.
func (m *machine[T]) sizesByDegree(p Model[T]) [][]T {
	sizes := m.list(p.Degree + 1)
	sizes[0] = p.constant()
	for d := 1; d <= p.Degree; d++ {
		sizes[d] = m.sumUp(m.terms(p, d, d), p.lanes())
	}
	return sizes
}

func (m *machine[T]) norms(p Model[T]) norms[T] {
	n := norms[T]{m.list(p.Degree + 1), m.sizesByDegree(p)}
	n.above[p.Degree] = m.zero
	for d := p.Degree; d > 0; d-- {
		if n.above[d-1] = n.sizes[d]; d < p.Degree {
			n.above[d-1] = m.addUp(n.sizes[d], n.above[d])
		}
	}
	return n
}

// withRounding adds the same amount to the terms beyond each degree.
func (m *machine[T]) withRounding(n norms[T], rounding []T) norms[T] {
	above, last := m.list(len(n.above)), len(n.above)-1
	for d := range last {
		above[d] = m.addUp(n.above[d], rounding)
	}
	above[last] = rounding
	return norms[T]{above, n.sizes}
}

// size bounds the polynomial of p.
func (m *machine[T]) size(p Model[T]) []T { return m.sumUp(p.Coef, p.lanes()) }

// valuesOf returns a ball round p's constant that holds both p's polynomial and its function.
func (m *machine[T]) valuesOf(p Model[T], n norms[T]) ball[T] {
	return ball[T]{p.constant(), m.addUp(n.variation(), p.Rem)}
}

func (m *machine[T]) constantModel(value ball[T], lanes int) Model[T] {
	return Model[T]{Coef: m.full(value.mid, lanes), Rem: m.full(value.rad, lanes)}
}

func (m *machine[T]) negated(p Model[T]) Model[T] {
	return Model[T]{p.Degree, m.neg(p.Coef), p.Rem}
}

// raised pads p with zero terms.
func (m *machine[T]) raised(p Model[T], degree int) Model[T] {
	if degree <= p.Degree {
		return p
	}
	coef := m.take(m.basis.size(degree) * p.lanes())
	m.copyTo(coef[:len(p.Coef)], p.Coef)
	if len(coef) > len(p.Coef) {
		m.copyTo(coef[len(p.Coef):], m.zero)
	}
	return Model[T]{degree, coef, p.Rem}
}

func (m *machine[T]) plus(p, q Model[T]) Model[T]  { return m.signedSum(p, q, false) }
func (m *machine[T]) minus(p, q Model[T]) Model[T] { return m.signedSum(p, q, true) }

// signedSum rounds only the terms that both have.
func (m *machine[T]) signedSum(p, q Model[T], subtract bool) Model[T] {
	shared := min(len(p.Coef), len(q.Coef))
	coef := m.take(max(len(p.Coef), len(q.Coef)))
	if subtract {
		m.arithmetic.Sub(coef[:shared], p.Coef[:shared], q.Coef[:shared])
	} else {
		m.arithmetic.Add(coef[:shared], p.Coef[:shared], q.Coef[:shared])
	}
	switch {
	case len(p.Coef) > shared:
		m.copyTo(coef[shared:], p.Coef[shared:])
	case len(q.Coef) > shared && subtract:
		m.arithmetic.Neg(coef[shared:], q.Coef[shared:])
	case len(q.Coef) > shared:
		m.copyTo(coef[shared:], q.Coef[shared:])
	}
	rem := m.mulAddUp(m.sumUp(coef[:shared], p.lanes()), m.unit, m.addUp(p.Rem, q.Rem))
	return Model[T]{max(p.Degree, q.Degree), coef, rem}
}

// scaled multiplies p by exactly k.
func (m *machine[T]) scaled(p Model[T], k []T) Model[T] {
	return Model[T]{p.Degree, m.scaleRows(p.Coef, k, p.lanes()), m.mulUp(k, m.mulAddUp(m.size(p), m.unit, p.Rem))}
}

// times also returns the part of the remainder that does not come from p's and q's.
func (m *machine[T]) times(p, q Model[T]) (product Model[T], local []T) {
	degree := min(p.Degree+q.Degree, m.basis.order)
	plan := m.basis.product(productPlan, p.Degree, q.Degree, degree)
	sizeP, sizeQ := m.size(p), m.size(q)
	local = m.productError(m.withRounding(m.norms(p), m.mulUp(sizeP, m.gamma(plan.longest))), m.sizesByDegree(q), degree)
	// (P+e)(Q+f) - PQ = e(Q+f) + Pf.
	rem := m.mulAddUp(p.Rem, m.addUp(sizeQ, q.Rem), m.mulAddUp(sizeP, q.Rem, local))
	return Model[T]{degree, m.convolve(p.Coef, q.Coef, p.lanes(), plan), rem}, local
}

// productError bounds what a product of two polynomials loses by rounding, and by dropping the terms above
// a degree that is at least the second's. The first has the given norms, to which γ times the size of its
// planned terms has been added, and the second has the given sizes.
func (m *machine[T]) productError(n norms[T], sizes [][]T, degree int) []T {
	total := m.mulUp(sizes[0], n.beyond(degree))
	for d := 1; d < len(sizes); d++ {
		m.arithmetic.AbsMulAddUp(total, sizes[d], n.beyond(degree-d), total)
	}
	return total
}

// orRange keeps p in the lanes where its remainder is the smaller, and elsewhere takes the
// ball, which must hold the values of p's function.
func (m *machine[T]) orRange(p Model[T], values ball[T]) Model[T] {
	rival := m.orElse(values.rad, p.Rem)
	if m.allAtMost(p.Rem, rival) {
		return p
	}
	lanes := p.lanes()
	coef := m.take(len(p.Coef))
	other := values.mid
	for i := range len(coef) / lanes {
		m.arithmetic.Select(row(coef, i, lanes), p.Rem, rival, row(p.Coef, i, lanes), other)
		other = m.zero
	}
	return Model[T]{p.Degree, coef, m.pick(p.Rem, rival, p.Rem, values.rad)}
}

// stored puts p at the start of the given space, which has room for its rows and Rem, unless it is there already.
func (m *machine[T]) stored(space []T, p Model[T]) Model[T] {
	n := len(p.Coef)
	if &space[0] != &p.Coef[0] {
		m.copyTo(space[:n], p.Coef)
	}
	return Model[T]{p.Degree, space[:n], m.copyTo(space[n:n+p.lanes()], p.Rem)}
}
