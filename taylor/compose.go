package taylor

// composition is a model of f(z) that tracks how the error of z's model passes through:
// if z differs from its polynomial by e, f(z) differs from this one by slope·e ± local.
type composition[T any] struct {
	Model[T]
	slope, local []T
}

// compose applies f to z. With z = c + p + e, where c is the constant and p the rest of the
// polynomial, f is approximated by a polynomial q in p+e, and q(p+e) = q(p) + q'(ξ)e for a
// ξ no larger than the bound on |p|+|e|.
func (m *machine[T]) compose(f function[T], z Model[T]) (composition[T], ball[T]) {
	n := m.norms(z)
	values := m.valuesOf(z, n)
	q := f(m, values)
	if q.identity {
		return composition[T]{z, m.one, m.zero}, values
	}
	y, local := m.horner(q, z, n)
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
func (m *machine[T]) horner(q approximant[T], z Model[T], n norms[T]) (Model[T], []T) {
	lanes, top := z.lanes(), q.degree()
	if z.Degree == 0 || m.basis.variables == 0 {
		top = 0
	}
	h := Model[T]{Coef: m.full(q.coef[top], lanes), Rem: z.Rem}
	lost := m.zero
	for k := top - 1; k >= 0; k-- {
		degree := min(h.Degree+z.Degree, m.basis.order-k)
		plan := m.basis.product(hornerPlan, z.Degree, h.Degree, degree)
		coef := m.take(m.basis.size(degree) * lanes)
		m.copyTo(coef[:lanes], q.coef[k])
		m.arithmetic.Convolve(coef[lanes:], z.Coef, h.Coef, lanes, plan)
		lost = m.mulAddUp(lost, n.variation(), m.productError(n, n.variation(), h, degree, plan))
		h.Degree, h.Coef = degree, coef
	}
	return h, lost
}
