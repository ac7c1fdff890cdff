package taylor

import (
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// maxSweptSteps keeps the sweeps of operands, whose cost is quadratic in the steps, below that of the models.
const maxSweptSteps = 256

// sweptModel models a step, after a backward sweep from each operand if that is worth it.
//
// A product or a function turns a part of its operand's error into an error of its own, which the last
// sweep cannot cancel. Where that operand is a network's output, its forward remainder is far too large.
func (e *Encloser[T]) sweptModel(s *step[T], x inputs[T]) traced[T] {
	if s.size > 1 || e.isPolynomial(s) || e.machine.basis.variables < 2 || len(e.problem.steps) > maxSweptSteps {
		return e.model(s, x)
	}
	// A model's own degree depends on the other lanes of its batch, which a checker does not have.
	degree := func(k int) int { return e.problem.steps[s.operands[k]].degree }
	switch {
	case s.kind == arithmeticStep && s.operation.Op == expr.OpMul && degree(0) > 0 && degree(len(s.operands)-1) > 0:
		return e.sweptProduct(s, x)
	case s.kind == layerStep && s.affine == nil && s.function != nil && degree(0) > 1:
		e.sweepOperand(s.operands[0], x)
	}
	return e.model(s, x)
}

// planDegrees finds the steps that are polynomials in the inputs.
func (p *Problem[T]) planDegrees() {
	for i := range p.steps {
		s, highest, sum := &p.steps[i], 0, 0
		for _, operand := range s.operands {
			highest, sum = max(highest, p.steps[operand].degree), sum+p.steps[operand].degree
		}
		switch op := s.operation.Op; {
		case s.kind == inputStep:
			s.degree = 1
		case s.kind == arithmeticStep && op == expr.OpMul:
			s.degree = min(sum, notPolynomial)
		case s.kind == arithmeticStep && op != expr.OpAdd && op != expr.OpSub && op != expr.OpNeg,
			s.kind == choiceStep, s.function != nil:
			s.degree = notPolynomial
		default:
			s.degree = highest
		}
	}
}

const notPolynomial = MaxOrder + 1

// isPolynomial reports that a step's models drop nothing, so that their errors are only those of rounding.
func (e *Encloser[T]) isPolynomial(s *step[T]) bool { return s.degree <= e.machine.basis.order }

// blamedDegree is that of the terms of a product's factors that share the blame for its error. As in a layer,
// a vector can afford only the slopes.
func (e *Encloser[T]) blamedDegree(s *step[T]) int {
	switch {
	case e.isPolynomial(s):
		return 0
	case s.size > 1:
		return 1
	}
	return MaxOrder
}

// sweepOperand tightens the remainder of a step with one entry, and returns each variable's part in it.
func (e *Encloser[T]) sweepOperand(step int, x inputs[T]) (blame []T) {
	m, rem := e.machine, e.values[step].Rem
	blame = m.copyTo(m.take(m.basis.variables*x.lanes), m.zero)
	if !e.isPolynomial(&e.problem.steps[step]) {
		m.copyTo(rem, m.tighter(e.backward(graph.Entry{Node: graph.ID(step)}, x, blame), rem))
	}
	return blame
}

// sweptProduct blames the error that comes from the factors' remainders on what caused those. Halving
// a cause gains a high power of two, and halving a factor's variation only the first.
func (e *Encloser[T]) sweptProduct(s *step[T], x inputs[T]) traced[T] {
	m, lanes := e.machine, x.lanes
	first, second := s.operands[0], s.operands[len(s.operands)-1]
	causesA, causesB := e.sweepOperand(first, x), e.sweepOperand(second, x)
	a, b := e.values[first], e.values[second]
	y := e.carried(m.product(a, b, e.blamedDegree(s)), a, b)
	if y.shares == nil {
		return y
	}
	inverse := m.div(m.one, m.max(y.local, m.tiny))
	onA, onB := m.mul(m.sumUp(b.Coef[lanes:], lanes), inverse), m.mul(m.sumUp(a.Coef[lanes:], lanes), inverse)
	inherited := m.add(m.scaleRows(causesA, onA, lanes), m.scaleRows(causesB, onB, lanes))
	own := m.max(m.sub(m.one, m.mulAdd(onA, a.Rem, m.mul(onB, b.Rem))), m.mul(m.quarter, m.quarter))
	shares := m.add(inherited, m.scaleRows(m.withLastTerms(y.shares, y.Model), own, lanes))
	y.shares = m.pick(m.abs(shares), m.huge, shares, y.shares)
	return y
}
