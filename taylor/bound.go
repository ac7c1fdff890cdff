package taylor

// Bounds are the numbers that models give. Each has one row, unless it says otherwise.
type Bounds[T any] struct {
	// Upper bounds every output's error at the points of the cell that are in the domain.
	Upper []T
	// Excess is positive only if no point of the cell is in the domain. It is nil when there
	// are no constraints.
	Excess []T

	// The rest are hints, about the output and sign that set Upper.

	// Peak has a row for each variable: a point of [-1,1]ⁿ where the error seems greatest.
	Peak []T
	// Estimate is the error expected there.
	Estimate []T
	// Rem is the part of Upper that only a new model can remove, and Variation the most by
	// which the polynomial can differ from its value at the centre.
	Rem, Variation []T
	// Blame has a row for each variable, its part in Upper-Estimate, or is nil for one variable.
	Blame []T
}

// Bound turns models into bounds. They last as long as the encloser's latest models.
func (e *Encloser[T]) Bound(models Models[T]) Bounds[T] {
	m, lanes := e.machine, models.Errors[0].lanes()
	var excess []T
	var cutting []Model[T]
	for _, g := range models.Constraints {
		// Where a bound is lost, it counts as no excess.
		least := m.neg(m.tighter(m.greatest(m.negated(g)), m.zero))
		if excess == nil {
			excess = least
		}
		excess = m.max(excess, least)
		if m.basis.variables > 0 && !m.allAtMost(m.greatest(g), m.zero) {
			cutting = append(cutting, m.raised(g, 1))
		}
	}

	degree := 0
	for _, p := range append(cutting[:len(cutting):len(cutting)], models.Errors...) {
		degree = max(degree, p.Degree)
	}
	// worst is, lane by lane, the signed error that has the greatest bound so far.
	var worst Model[T]
	var upper []T
	for _, p := range models.Errors {
		p = m.raised(p, degree)
		for _, signed := range [2]Model[T]{p, m.negated(p)} {
			bound := m.greatest(signed)
			if len(cutting) > 0 {
				relaxed := m.lagrangian(signed, cutting)
				relaxedBound := m.greatest(relaxed)
				signed, bound = m.pickModel(relaxedBound, bound, relaxed, signed), m.tighter(relaxedBound, bound)
			}
			if upper == nil {
				worst, upper = signed, bound
			} else {
				worst, upper = m.pickModel(upper, bound, signed, worst), m.max(upper, bound)
			}
		}
	}
	bounds := Bounds[T]{Upper: m.full(upper, lanes), Excess: excess}
	m.addHints(&bounds, worst, cutting, models.Blame)
	return bounds
}

// pickModel is then where a ≤ b, and otherwise elsewhere. The models have one degree.
func (m *machine[T]) pickModel(a, b []T, then, otherwise Model[T]) Model[T] {
	lanes := then.lanes()
	rows := len(then.Coef) / lanes
	coef := m.pick(m.tile(a, rows, lanes), m.tile(b, rows, lanes), then.Coef, otherwise.Coef)
	return Model[T]{then.Degree, coef, m.pick(a, b, then.Rem, otherwise.Rem)}
}

// parabolas are a polynomial's terms b·t + a·t², a row for each variable, and the rest of it.
//
// For any bend κ > 0 with κ ≥ -a, bt + at² ≤ b²/4κ + (a+κ) on [-1,1]. With
// κ = max(-a, |b|/2) that is the maximum, attained at t = b/2κ.
type parabolas[T any] struct {
	slopes, bends []T
	// rise bounds the sum of the parabolas, and rest has the rows of the other terms.
	rise, rest []T
}

func (m *machine[T]) parabolas(p Model[T]) parabolas[T] {
	n := m.basis.variables * p.lanes()
	if p.Degree == 0 || n == 0 {
		return parabolas[T]{slopes: m.zero, bends: m.one, rise: m.zero}
	}
	b, a := m.terms(p, 1, 1), m.zero
	rest := m.terms(p, 2, p.Degree)
	if len(rest) > 0 {
		a, rest = rest[:n], rest[n:]
	}
	bends := m.max(m.max(m.neg(a), m.mul(m.abs(b), m.half)), m.tiny)
	rises := m.mulAddUp(m.mulUp(b, m.quarter), m.divUp(b, bends), m.addUp(a, bends))
	return parabolas[T]{b, bends, m.sumUp(rises, p.lanes()), rest}
}

// greatest bounds p's function from above.
func (m *machine[T]) greatest(p Model[T]) []T {
	s := m.parabolas(p)
	return m.addUp(p.constant(), m.addUp(s.rise, m.addUp(m.sumUp(s.rest, p.lanes()), p.Rem)))
}

// lagrangian returns a model of f - Σμg, for weights μ ≥ 0 on the constraints g ≤ 0. On the
// domain that is at least f, and at a maximum on the boundary the right weights cancel the
// slope of f, so that the bound closes in quadratically. The constraints' degree is at most f's.
func (m *machine[T]) lagrangian(f Model[T], constraints []Model[T]) Model[T] {
	for _, g := range constraints {
		f = m.minus(f, m.scaled(g, m.max(m.multiplier(f, g), m.zero)))
	}
	return f
}
