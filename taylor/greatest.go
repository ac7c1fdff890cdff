package taylor

// parabolas are a polynomial's terms b·t + a·t², a row for each variable, and the rest of it.
//
// For any bend κ > 0 with κ ≥ -a, bt + at² ≤ b²/4κ + (a+κ) on [-1,1]. With
// κ = max(-a, |b|/2) that is the maximum, attained at t = b/2κ.
type parabolas[T any] struct {
	slopes, squares, bends []T
	// rise bounds the sum of the parabolas, and rest has the rows of the other terms.
	rise, rest []T
}

func (m *machine[T]) parabolas(p Model[T]) parabolas[T] {
	n := m.basis.variables * p.lanes()
	if p.Degree == 0 || n == 0 {
		return parabolas[T]{slopes: m.zero, squares: m.zero, bends: m.one, rise: m.zero}
	}
	b, a := m.terms(p, 1, 1), m.zero
	rest := m.terms(p, 2, p.Degree)
	if len(rest) > 0 {
		a, rest = rest[:n], rest[n:]
	}
	bends := m.max(m.max(m.neg(a), m.mul(m.abs(b), m.half)), m.tiny)
	rises := m.mulAddUp(m.mulUp(b, m.quarter), m.divUp(b, bends), m.addUp(a, bends))
	return parabolas[T]{b, a, bends, m.sumUp(rises, p.lanes()), rest}
}

// others bounds the terms of a polynomial beyond its parabolas: by their size, and perhaps by corners.
type others[T any] struct {
	size []T
	corners[T]
	degree int
}

func (m *machine[T]) othersOf(p Model[T], s parabolas[T]) others[T] {
	o := others[T]{size: m.sumUp(s.rest, p.lanes()), degree: p.Degree}
	if m.hasCorners(p) {
		o.corners = m.cornersOf(p, s.rest, o.size)
	}
	return o
}

// greatest bounds p's function from above.
func (m *machine[T]) greatest(p Model[T]) []T {
	s := m.parabolas(p)
	return m.greatestWith(p, s, m.othersOf(p, s))
}

// greatestWith reads only the constant and the remainder of p.
func (m *machine[T]) greatestWith(p Model[T], s parabolas[T], o others[T]) []T {
	rise := m.addUp(s.rise, o.size)
	if o.values != nil {
		rise = m.tighter(m.cornerRise(s, o.corners, o.degree), rise)
	}
	return m.addUp(p.constant(), m.addUp(rise, p.Rem))
}

// greatestMagnitude bounds both p's function and its negative, which share the work on all but their first terms.
// The model that it returns has the sign of the greater only in those, which is enough for the hints.
func (m *machine[T]) greatestMagnitude(p Model[T]) bounded[T] {
	s, degree := m.parabolas(p), min(p.Degree, 2)
	o := m.othersOf(p, s)
	first := Model[T]{degree, p.Coef[:m.basis.size(degree)*p.lanes()], p.Rem}
	above, opposite := m.greatestWith(first, s, o), m.negated(first)
	if o.values != nil {
		o.values = m.neg(o.values)
	}
	below := m.greatestWith(opposite, m.parabolas(opposite), o)
	coef := m.copyTo(m.take(len(p.Coef)), p.Coef)
	m.copyTo(coef[:len(first.Coef)], m.pickModel(above, below, opposite, first).Coef)
	return bounded[T]{Model[T]{p.Degree, coef, p.Rem}, m.max(above, below)}
}
