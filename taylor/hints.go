package taylor

import (
	"math/big"

	"github.com/minwidth/minwidth/graph"
)

// Nothing in this file need be right for a bound to be true.

// maxMultiplierTrials caps the work of choosing a multiplier when there are many variables.
const maxMultiplierTrials = 8

// multiplier chooses μ to make the bound on the linear part of f - μg small. That bound is
// convex and piecewise linear in μ, with a knot wherever μ cancels a variable's slope.
func (m *machine[T]) multiplier(f, g Model[T]) []T {
	lanes, n := f.lanes(), m.basis.variables
	slopesF, slopesG := m.terms(f, 1, 1), m.terms(g, 1, 1)
	// The price of a unit of μ: g's slack at the centre, its remainder and half its curvature.
	price := m.sub(m.mulAdd(m.sumUp(m.terms(g, 2, g.Degree), lanes), m.half, g.Rem), g.constant())
	best, least := m.zero, m.sumUp(slopesF, lanes)
	try := func(mu []T) {
		mu = m.max(mu, m.zero)
		bound := m.mulAdd(mu, price, m.sumUp(m.sub(slopesF, m.scaleRows(slopesG, mu, lanes)), lanes))
		best, least = m.pick(bound, least, mu, best), m.tighter(bound, least)
	}
	if n > maxMultiplierTrials {
		try(m.div(m.dot(slopesF, slopesG, lanes), m.dot(slopesG, slopesG, lanes)))
		return best
	}
	ratios := m.div(slopesF, slopesG)
	for v := range n {
		try(row(ratios, v, lanes))
	}
	return best
}

// multipliers chooses μ and ν to make the slopes of f - μg - νh small, by least squares.
func (m *machine[T]) multipliers(f, g, h Model[T]) (mu, nu []T) {
	dot := func(p, q Model[T]) []T { return m.dot(m.terms(p, 1, 1), m.terms(q, 1, 1), f.lanes()) }
	cross := func(a, b, c, d []T) []T { return m.sub(m.mul(a, b), m.mul(c, d)) }
	gg, gh, hh, fg, fh := dot(g, g), dot(g, h), dot(h, h), dot(f, g), dot(f, h)
	determinant := cross(gg, hh, gh, gh)
	return m.div(cross(fg, hh, fh, gh), determinant), m.div(cross(fh, gg, fg, gh), determinant)
}

func (m *machine[T]) dot(a, b []T, lanes int) []T {
	n := len(a) / lanes
	return m.matMul(m.allOnes(n), m.mul(a, b), 1, n, lanes)
}

func (m *machine[T]) addHints(bounds *Bounds[T], worst Model[T], cutting []Model[T], modelBlame []T) {
	lanes, n := worst.lanes(), m.basis.variables
	s := m.parabolas(worst)
	bounds.Estimate = m.add(worst.constant(), s.rise)
	bounds.Rem = worst.Rem
	bounds.Variation = m.full(m.sumUp(worst.Coef[lanes:], lanes), lanes)
	if n == 0 {
		return
	}
	bounds.Peak = m.full(m.clamped(m.div(m.mul(s.slopes, m.half), s.bends)), n*lanes)
	for _, g := range cutting {
		bounds.Peak = m.pulledInside(bounds.Peak, g)
	}
	if n == 1 {
		return
	}
	bounds.Blame = m.full(m.zero, n*lanes)
	if len(s.rest) > 0 {
		bounds.Blame = m.byVariable(s.rest, worst.Degree, lanes)
	}
	if modelBlame != nil {
		// The corners bound those terms closely, and the parts that inherit them are cheap.
		weight := m.one
		if m.hasCorners(worst) {
			weight = m.fraction(1, 8).mid
		}
		bounds.Blame = m.mulAdd(m.finiteOrZero(bounds.Blame), weight, modelBlame)
	}
}

// relativeRem is the greatest ratio of a remainder to the size of its polynomial, among c's atoms.
func (m *machine[T]) relativeRem(c graph.Condition, outputs []Model[T]) []T {
	ratio := func(atom graph.Condition) []T {
		p := outputs[atom.Output]
		return m.div(p.Rem, m.max(m.sumUp(p.Coef, p.lanes()), m.tiny))
	}
	return graph.Fold(c, ratio, m.max, m.max)
}

// clamped moves a point into [-1,1], and a lost one to 0.
func (m *machine[T]) clamped(t []T) []T {
	return m.pick(m.abs(t), m.huge, m.max(m.min(t, m.one), m.neg(m.one)), m.zero)
}

// pulledInside moves a point down the slope of g until g is surely negative, as far as the
// linear terms can tell.
func (m *machine[T]) pulledInside(t []T, g Model[T]) []T {
	lanes, slopes := g.lanes(), m.terms(g, 1, 1)
	margin := m.addUp(m.sumUp(m.terms(g, 2, g.Degree), lanes), m.add(g.Rem, g.Rem))
	value := m.add(m.add(g.constant(), margin), m.dot(slopes, t, lanes))
	step := m.div(m.max(value, m.zero), m.dot(slopes, slopes, lanes))
	return m.clamped(m.sub(t, m.scaleRows(slopes, m.finiteOrZero(step), lanes)))
}

// byVariable shares the sizes of the last rows of a polynomial of the given degree among
// their variables, by their powers.
func (m *machine[T]) byVariable(rows []T, degree, lanes int) []T {
	b, count := m.basis, len(rows)/lanes
	key := [2]int{degree, count}
	if m.sharings[key] == nil {
		shares := make([]float64, b.variables*count)
		for i, monomial := range b.monomials[b.size(degree)-count : b.size(degree)] {
			for _, v := range monomial {
				shares[int(v)*count+i] += 1 / float64(len(monomial))
			}
		}
		matrix := make([]T, len(shares))
		var share big.Float
		for i := range shares {
			m.arithmetic.SetBig(&matrix[i], share.SetFloat64(shares[i]))
		}
		m.sharings[key] = matrix
	}
	return m.matMul(m.sharings[key], m.abs(rows), b.variables, count, lanes)
}

// sharesOfSlopes gives each variable its linear term's part in the radius of p's values.
// The part is the share times the scale, which saves a pass over the shares. Both go with the traces.
func (e *Encloser[T]) sharesOfSlopes(p Model[T], radius []T) (shares, scale []T) {
	m := e.machine
	linear := m.terms(m.raised(p, 1), 1, 1)
	shares, scale = e.kept.take(len(linear)), e.kept.take(p.lanes())
	m.arithmetic.Abs(shares, linear)
	m.arithmetic.Div(scale, m.one, m.max(radius, m.tiny))
	return shares, scale
}

// sharesOfAllTerms gives each variable its part in p's variation, or is nil for a constant. Every
// term counts, since x²+y² has no linear part at the origin.
func (m *machine[T]) sharesOfAllTerms(p Model[T]) []T {
	if p.Degree == 0 {
		return nil
	}
	lanes, terms := p.lanes(), m.terms(p, 1, p.Degree)
	sizes := m.abs(m.terms(p, 1, 1))
	if p.Degree > 1 {
		sizes = m.add(sizes, m.byVariable(terms[len(sizes):], p.Degree, lanes))
	}
	return m.scaleRows(sizes, m.div(m.one, m.max(m.sumUp(terms, lanes), m.tiny)), lanes)
}

// sharesOfWidth is sharesOfAllTerms for the operand of a function. Where the operand's remainder
// outweighs its terms it blames earlier errors, which a flat function would hide from the sweep.
func (e *Encloser[T]) sharesOfWidth(z Model[T]) []T {
	m, lanes := e.machine, z.lanes()
	shares, variation := m.sharesOfAllTerms(z), m.sumUp(z.Coef[lanes:], lanes)
	if m.allAtMost(z.Rem, variation) {
		return shares
	}
	earlier := m.scaleRows(e.causes, m.div(m.one, m.max(m.sumUp(e.causes, lanes), m.tiny)), lanes)
	if shares == nil {
		return earlier
	}
	n := m.basis.variables
	return m.pick(m.tile(z.Rem, n, lanes), m.tile(variation, n, lanes), shares, earlier)
}

// withLastTerms gives half of the shares to the variables of a result's terms of the highest degree,
// which are most like those that were dropped. A variable may matter little at first order, and yet be
// the nearest to a singularity.
func (m *machine[T]) withLastTerms(shares []T, y Model[T]) []T {
	if shares == nil || y.Degree < max(m.basis.order, 3) {
		return shares
	}
	lanes, last := y.lanes(), m.terms(y, y.Degree, y.Degree)
	scale := m.div(m.one, m.max(m.sumUp(last, lanes), m.tiny))
	return m.mul(m.add(shares, m.finiteOrZero(m.scaleRows(m.byVariable(last, y.Degree, lanes), scale, lanes))), m.half)
}

// blamed shares among the variables the effect of a step's own errors. Where a lone entry is lost,
// as a logarithm is near 0, its variables take all the blame.
func (m *machine[T]) blamed(t *trace[T], effect []T, lanes int) []T {
	if len(effect) == lanes {
		effect = m.pick(t.local, m.huge, m.finiteOrZero(effect), m.huge)
		return m.finiteOrZero(m.scaleRows(t.shares, effect, lanes))
	}
	if t.shareScale != nil {
		effect = m.mul(effect, t.shareScale)
	}
	return m.convolve(t.shares, effect, lanes, m.basis.weightedSums(len(effect)/lanes))
}
