package taylor

import "github.com/minwidth/minwidth/graph"

// How errors cross a graph.
//
// Let e be the vector by which a step's functions differ from their polynomials. A layer has
// e = slope∘(W·e') ± local, where e' belongs to its operand, and any other step has the same without
// W, summed over its operands. Bounding that by |slope|·|W|·|e'| + local forgets all cancellation,
// and grows exponentially with depth. So the outputs' remainders come from a backward sweep, which
// weights each local error by its true effect, and in deep networks the inner ones come from an
// ellipsoid.

// trace is what the backward sweep needs from one step. Each field has a row for each entry.
type trace[T any] struct {
	// slopes belong to the last two operands, or to the only one. A nil slope is zero.
	slopes [2][]T
	local  []T
	// shares is a hint, or nil. It has such rows for each variable: its part in local.
	shares []T
	// shareScale, unless it is nil, multiplies each variable's rows of shares. Both are then kept already.
	shareScale []T
}

// traced is a step's models with their trace.
type traced[T any] struct {
	Model[T]
	trace[T]
	// image, unless its ends are nil, holds the values of a layer.
	image span[T]
	// space, unless it is nil, is from the pool, and begins with the coefficients.
	space []T
}

// sweepRounding, times the error that a step carries over from an operand, covers rounding a slope,
// its product with an adjoint, and the sum of such products. Every local error includes that much.
func (e *Encloser[T]) sweepRounding() []T { return e.machine.gamma(e.problem.fanOut + 2) }

func (e *Encloser[T]) beginTraces(x inputs[T]) {
	if e.traces != nil {
		e.kept.position = position{}
		e.exposure = e.machine.copyTo(e.kept.take(x.lanes), e.machine.zero)
		e.causes = e.machine.copyTo(e.kept.take(max(e.machine.basis.variables, 1)*x.lanes), e.machine.zero)
		e.expose(x.rem, x.lanes)
		e.traces[0].local = x.rem
	}
}

func (e *Encloser[T]) record(step int, y traced[T], lanes int) {
	keep := func(rows []T, n int) []T {
		if m := e.machine; rows == nil || &rows[0] == &m.one[0] || &rows[0] == &m.minusOne[0] {
			return rows
		}
		return e.machine.copyTo(e.kept.take(n), rows)
	}
	n := y.lanes()
	e.traces[step] = trace[T]{
		slopes: [2][]T{keep(y.slopes[0], n), keep(y.slopes[1], n)},
		local:  keep(y.local, n),
		shares: y.shares, shareScale: y.shareScale,
	}
	if y.shareScale == nil {
		e.traces[step].shares = keep(y.shares, len(y.shares))
	}
	e.expose(y.Rem, lanes)
	if n == lanes && y.shares != nil {
		e.machine.arithmetic.Add(e.causes, e.causes, e.machine.blamed(&y.trace, y.local, lanes))
	}
}

// expose sums the errors that an underflow in the backward sweep could leave unweighted.
func (e *Encloser[T]) expose(errors []T, lanes int) {
	if len(errors) > lanes {
		errors = e.machine.sumUp(errors, lanes)
	}
	e.machine.arithmetic.AddUp(e.exposure, e.exposure, errors)
}

// backward bounds the error of one result. For any weights λ on a layer's errors e,
// λ·e = λ'·e' ± Σ|λ|·local with λ' = Wᵀ(slope∘λ), and an operand's adjoint is the sum of the λ' that
// its readers give it. Rounding that moves λ'·e' by at most γ·|λ∘slope|·|W|·|e'|, which is already
// in local. The sweep adds to blame each variable's part in the result.
func (e *Encloser[T]) backward(result graph.Entry, x inputs[T], blame []T) []T {
	m, lanes := e.machine, x.lanes
	total := m.mulUp(e.exposure, m.tiny)
	m.copyTo(row(e.adjoint(int(result.Node), lanes), result.Index, lanes), m.one)
	for i := int(result.Node); i >= 0; i-- {
		weights := e.adjoints[i]
		if weights == nil {
			continue
		}
		before, t := m.mark(), &e.traces[i]
		effect := m.mulUp(weights, t.local)
		sum := effect
		if len(effect) > lanes {
			sum = m.sumUp(effect, lanes)
		}
		m.arithmetic.AddUp(total, total, sum)
		if t.shares != nil {
			m.arithmetic.Add(blame, blame, m.blamed(t, effect, lanes))
		}
		e.pullBack(&e.problem.steps[i], t, weights, lanes)
		e.pool.put(weights)
		e.adjoints[i] = nil
		m.release(before)
	}
	return total
}

// adjoint returns the weights on a step's errors, which are zero at first.
func (e *Encloser[T]) adjoint(step, lanes int) []T {
	if e.adjoints[step] == nil {
		e.adjoints[step] = e.machine.copyTo(e.pool.get(e.problem.steps[step].size*lanes), e.machine.zero)
	}
	return e.adjoints[step]
}

// pullBack moves weights from a step's errors to those of its operands.
func (e *Encloser[T]) pullBack(s *step[T], t *trace[T], weights []T, lanes int) {
	m := e.machine
	for _, part := range s.slices {
		sum := e.adjoint(part.step, lanes)[part.from*lanes:][:part.count*lanes]
		m.arithmetic.Add(sum, sum, weights[part.to*lanes:][:part.count*lanes])
	}
	for k, slope := range t.slopes {
		if slope == nil {
			continue
		}
		operand, sloped := s.operands[max(len(s.operands)-2, 0)+k], weights
		if &slope[0] != &m.one[0] {
			sloped = m.mul(weights, slope)
		}
		switch sum := e.adjoints[operand]; {
		case s.affine != nil && sum == nil:
			e.adjoints[operand] = m.applyInto(e.pool.get(s.affine.weights.cols*lanes), s.affine.transposed, sloped, lanes)
		case s.affine != nil:
			m.arithmetic.Add(sum, sum, m.applied(s.affine.transposed, sloped, lanes))
		case sum == nil:
			e.adjoints[operand] = m.copyTo(e.pool.get(len(sloped)), sloped)
		default:
			m.arithmetic.Add(sum, sum, sloped)
		}
	}
}
