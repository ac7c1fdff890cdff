package taylor

// composition is a model of f(z) that tracks how the error of z's model passes through:
// if z differs from its polynomial by e, f(z) differs from this one by slope·e ± local.
type composition[T any] struct {
	Model[T]
	slope, local []T
}

// compose applies f to z. With z = c + p + e, where c is the constant and p the rest of the
// polynomial, f is approximated by a polynomial q in p+e, and q(p+e) = q(p) + q'(ξ)e for a
// ξ no larger than the bound on |p|+|e|. If q is not a constant, the coefficients go where space says.
func (m *machine[T]) compose(f function[T], z Model[T], space func(n int) []T) (composition[T], ball[T]) {
	n := m.norms(z)
	values := m.valuesOf(z, n)
	q := f(m, values)
	if q.identity {
		return composition[T]{z, m.one, m.zero}, values
	}
	y, local := m.horner(q, z, n, space)
	slope := m.coefficient(q, 1)
	if q.degree() > 1 {
		local = m.mulAddUp(m.slopeChange(q, values.rad), z.Rem, local)
	}
	if !m.allAtMost(values.rad, m.wide) {
		// The allowance for underflow grows with each power of a wide radius. A lane where q is
		// a line needs none of that: each of its coefficients is one rounded product.
		bend := m.zero
		for k := 2; k <= q.degree(); k++ {
			bend = m.max(bend, m.abs(q.coef[k]))
		}
		local = m.pick(bend, m.zero, m.mulUp(m.mulUp(slope, n.variation()), m.unit), local)
	}
	local = m.addUp(local, q.err)
	y.Rem = m.mulAddUp(slope, z.Rem, local)
	return composition[T]{y, slope, local}, values
}

// horner evaluates q at the non-constant terms p of z, and bounds what that loses. The
// partial result at coefficient k is still to be multiplied by p^k, so it is cut at degree
// order-k, and what it has lost grows by the bound on p at each later step.
func (m *machine[T]) horner(q approximant[T], z Model[T], n norms[T], space func(n int) []T) (Model[T], []T) {
	lanes, top := z.lanes(), q.degree()
	if z.Degree == 0 || m.basis.variables == 0 {
		top = 0
	}
	h := Model[T]{Coef: m.full(q.coef[top], lanes), Rem: z.Rem}
	if top == 0 {
		return h, m.zero
	}
	plans, variation := m.basis.horner(z.Degree, top), n.variation()
	// The last product has the longest sums.
	rounding := m.mulUp(variation, m.gamma(plans[0].longest))
	lost, dropsTerms := m.zero, top*z.Degree > m.basis.order
	if dropsTerms {
		n = m.withRounding(n, rounding)
	} else {
		lost = m.hornerRounding(q, variation, rounding)
	}
	for k := top - 1; k >= 0; k-- {
		degree, take := min(h.Degree+z.Degree, m.basis.order-k), m.take
		if k == 0 {
			take = space
		}
		coef := take(m.basis.size(degree) * lanes)
		m.copyTo(coef[:lanes], q.coef[k])
		m.arithmetic.Convolve(coef[lanes:], z.Coef, h.Coef, lanes, plans[k])
		if dropsTerms {
			lost = m.mulAddUp(lost, variation, m.productError(n, m.sizesByDegree(h), degree))
		}
		h.Degree, h.Coef = degree, coef
	}
	return h, lost
}

// hornerRounding bounds what Horner's rule loses if it drops no terms. Each step adds rounding times the
// size of the partial result, and so multiplies that size by at most variation + rounding.
func (m *machine[T]) hornerRounding(q approximant[T], variation, rounding []T) []T {
	size := q.coef[q.degree()]
	lost := m.mulUp(size, rounding)
	if q.degree() == 1 {
		return lost
	}
	growth := m.addUp(variation, rounding)
	for k := q.degree() - 1; k > 0; k-- {
		size = m.mulAddUp(size, growth, q.coef[k])
		lost = m.mulAddUp(lost, variation, m.mulUp(size, rounding))
	}
	return lost
}
