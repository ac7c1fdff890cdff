package taylor

import (
	"slices"

	"github.com/minwidth/minwidth/expr"
)

// operate models an arithmetic operation other than a product, entry by entry. The result's trace is
// complete, but for the errors that its slopes carry over, and its remainder is not set.
func (m *machine[T]) operate(operation expr.Node, a, b Model[T]) traced[T] {
	p, q := m.polynomialOf(a), m.polynomialOf(b)
	linear := func(y Model[T], onA, onB []T) traced[T] {
		return traced[T]{Model: y, trace: trace[T]{slopes: [2][]T{onA, onB}, local: y.Rem}}
	}
	switch operation.Op { //nolint:exhaustive // the others are formulas
	case expr.OpNeg:
		return linear(m.negated(p), m.minusOne, nil)
	case expr.OpAdd:
		return linear(m.plus(p, q), m.one, m.one)
	case expr.OpSub:
		return linear(m.minus(p, q), m.one, m.minusOne)
	case expr.OpMax:
		return m.maximum(a, b)
	case expr.OpMin:
		// Negating the operands and the result leaves the slopes as they are.
		y := m.maximum(m.negated(a), m.negated(b))
		y.Model = m.negated(y.Model)
		return y
	}
	return m.formula(operation, a, b)
}

// polynomialOf is p without its remainder.
func (m *machine[T]) polynomialOf(p Model[T]) Model[T] {
	return Model[T]{p.Degree, p.Coef, m.allZeros(p.lanes())}
}

// product rests on (P+e)(Q+f) - PQ = Q₀e + P₀f + (Q-Q₀+f)e + (P-P₀)f, with P₀ and Q₀ the constants.
// The terms up to the blamed degree share the blame.
func (m *machine[T]) product(a, b Model[T], blamed int) traced[T] {
	normsA, normsB := m.norms(a), m.norms(b)
	degree := min(a.Degree+b.Degree, m.basis.order)
	plan := m.basis.product(productPlan, a.Degree, b.Degree, degree)
	rounding := m.mulUp(m.mulAddUp(a.constant(), m.one, normsA.variation()), m.gamma(plan.longest))
	dropped := m.productError(m.withRounding(normsA, rounding), normsB.sizes, degree)

	y := traced[T]{Model: Model[T]{Degree: degree, Coef: m.convolve(a.Coef, b.Coef, a.lanes(), plan)}}
	y.slopes = [2][]T{b.constant(), a.constant()}
	y.local = m.mulAddUp(m.addUp(normsB.variation(), b.Rem), a.Rem, m.mulAddUp(normsA.variation(), b.Rem, dropped))
	if m.basis.variables > 1 && min(a.Degree, b.Degree, blamed) > 0 {
		// A factor's variables can only shrink the terms that hold its variation. Once that is small,
		// the error is the other factor's.
		partA := m.mul(normsA.variation(), m.add(normsB.variation(), b.Rem))
		partB := m.mul(normsB.variation(), m.add(normsA.variation(), a.Rem))
		whole := m.max(m.mulAdd(a.Rem, b.Rem, m.add(partA, partB)), m.tiny)
		shares := func(p Model[T], part []T) []T {
			p.Degree = min(p.Degree, blamed)
			return m.scaleRows(m.sharesOfAllTerms(p), m.div(part, whole), p.lanes())
		}
		y.shares = m.finiteOrZero(m.add(shares(a, partA), shares(b, partB)))
	}
	return y
}

// maximum models max(a, b) = b + ReLU(a-b) as share·a + (1-share)·b + [0, gap], so that the side
// which does not count brings none of its error.
func (m *machine[T]) maximum(a, b Model[T]) traced[T] {
	difference := m.minus(a, b)
	c := m.chord(m.valuesOf(difference, m.norms(difference)))
	otherShare := m.ballSub(m.point(m.one), m.point(c.share))
	rest, _ := m.times(m.polynomialOf(b), m.constantModel(otherShare, b.lanes()))
	offset := m.constantModel(m.between(m.zero, c.gap), b.lanes())

	y := traced[T]{Model: m.plus(m.plus(m.scaled(m.polynomialOf(a), c.share), rest), offset)}
	y.slopes, y.local = [2][]T{c.share, otherShare.mid}, y.Rem
	if m.basis.variables > 1 {
		y.shares = m.sharesOfAllTerms(difference)
	}
	return y
}

// constantFactor returns which operand of a product is a constant, or -1.
func (e *Encloser[T]) constantFactor(s *step[T]) int {
	if s.operation.Op != expr.OpMul {
		return -1
	}
	return slices.IndexFunc(s.operands, func(operand int) bool { return e.problem.steps[operand].kind == constantStep })
}

// multipleOf is the product of p and the constant k, which is the numbered operand. It rests on
// (P+e)(K+f) - PK = Ke + (P+e)f.
func (m *machine[T]) multipleOf(p, k Model[T], operand int) (y traced[T]) {
	y.Model = Model[T]{Degree: p.Degree, Coef: m.scaleRows(p.Coef, k.Coef, p.lanes())}
	y.slopes[1-operand] = k.Coef
	y.local = m.mulAddUp(m.size(p), m.mulAddUp(k.Coef, m.unit, k.Rem), m.mulUp(p.Rem, k.Rem))
	return y
}
