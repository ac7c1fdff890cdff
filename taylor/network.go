package taylor

// How errors cross a network.
//
// Let e be the vector by which a layer's outputs differ from their polynomials. Each layer
// has e = slope∘(W·e') ± local, where e' belongs to the layer before. Bounding that by
// |slope|·|W|·|e'| + local forgets all cancellation, and grows exponentially with depth. So
// the outputs' remainders come from a backward sweep, which weights each local error by
// its true effect, and in deep networks the inner ones come from an ellipsoid.

// trace is what the backward sweep needs from one layer. Each field has a row per neuron.
type trace[T any] struct {
	slope, local []T
	// shares has such rows for each variable: its part in the neuron's variation. A hint.
	shares []T
}

// forward models the network's outputs. Each row of the result has one part per output.
func (e *Encloser[T]) forward(x inputs[T]) Model[T] {
	m, lanes, layers := e.machine, x.lanes, e.problem.layers
	e.traces = e.traces[:0]
	e.kept.position = position{}
	e.exposure = m.copyTo(e.kept.take(lanes), m.zero)
	e.shape.reset()

	widest := e.problem.width * lanes
	space := m.take((m.basis.size(e.networkDegree()) + 1) * widest)
	y := Model[T]{Rem: x.rem}
	for i := range layers {
		before, l := m.mark(), &layers[i]
		var z Model[T]
		var size []T
		if i == 0 {
			z, size = e.firstLayer(x), m.mulAddUp(x.center, m.one, x.half)
		} else {
			z, size = Model[T]{Degree: y.Degree, Coef: l.apply(m, l.weights, y.Coef, lanes)}, m.size(y)
		}
		constant := z.Coef[:l.outputs*lanes]
		m.arithmetic.Add(constant, constant, m.spread(l.bias, lanes))
		rounding := m.addUp(l.apply(m, l.slack, m.addUp(size, y.Rem), lanes), m.spread(l.biasSlack, lanes))
		carried := l.apply(m, l.magnitudes, y.Rem, lanes)
		z.Rem = m.addUp(carried, rounding)
		if e.shape.active() && i < len(layers)-1 {
			z.Rem = m.tighter(m.addUp(e.shape.transform(m, l, lanes), rounding), z.Rem)
		}

		c, values := m.compose(l.activation, z)
		if e.problem.width > 1 {
			local := m.mulAddUp(c.slope, rounding, c.local)
			e.record(trace[T]{slope: c.slope, local: local}, z, values)
			e.expose(y.Rem, carried, lanes)
			if e.problem.deep && i < len(layers)-2 {
				if i == 0 {
					local = c.Rem // the ellipsoid starts here, and must take in the inputs' errors
				}
				e.shape.advance(m, m.full(c.slope, len(local)), local, lanes)
			}
		}
		y = m.stored(space, c.Model)
		m.release(before)
	}
	return y
}

// networkDegree bounds the degree of the network's models.
func (e *Encloser[T]) networkDegree() int {
	if e.problem.linear {
		return 1
	}
	return e.machine.basis.order
}

// firstLayer returns the polynomial W·x. Each variable belongs to one input, so its terms
// need one column of W.
func (e *Encloser[T]) firstLayer(x inputs[T]) Model[T] {
	m, l, lanes := e.machine, &e.problem.layers[0], x.lanes
	n, variables := l.outputs*lanes, m.basis.variables
	z := Model[T]{Degree: min(variables, 1), Coef: m.take((1 + variables) * n)}
	m.arithmetic.MatMul(z.Coef[:n], l.weights, x.center, l.outputs, l.inputs, lanes)
	for v, input := range e.box.varying[:variables] {
		column := row(l.transposed, input, l.outputs)
		m.arithmetic.MatMul(row(z.Coef, 1+v, n), column, row(x.half, input, lanes), l.outputs, 1, lanes)
	}
	return z
}

func (e *Encloser[T]) record(t trace[T], z Model[T], values ball[T]) {
	m, n := e.machine, z.lanes()
	t.slope, t.local = m.copyTo(e.kept.take(n), t.slope), m.copyTo(e.kept.take(n), t.local)
	if m.basis.variables > 1 {
		shares := m.shares(z, values)
		t.shares = m.copyTo(e.kept.take(len(shares)), shares)
	}
	e.traces = append(e.traces, t)
}

// expose sums the errors that an underflow in the backward sweep could leave unweighted.
func (e *Encloser[T]) expose(before, after []T, lanes int) {
	m := e.machine
	m.arithmetic.AddUp(e.exposure, e.exposure, m.addUp(m.sumUp(before, lanes), m.sumUp(after, lanes)))
}

// backward bounds one output's error. For any weights λ on a layer's errors e,
// λ·e = λ'·e' ± Σ|λ|·local with λ' = Wᵀ(slope∘λ). Rounding λ' moves λ'·e' by at most
// γ·|λ∘slope|·|W|·|e'|, which the layer's slack has already put into local. The sweep ends
// with the inputs' errors. It adds to blame each variable's part in the result.
func (e *Encloser[T]) backward(output int, x inputs[T], blame []T) []T {
	m, lanes := e.machine, x.lanes
	total := m.copyTo(m.take(lanes), m.mulUp(e.exposure, m.tiny))
	space := m.take(max(e.problem.width, e.box.inputs) * lanes)
	weights := m.copyTo(space[:e.problem.outputs*lanes], m.zero)
	m.copyTo(row(weights, output, lanes), m.one)
	for i := len(e.traces) - 1; i >= 0; i-- {
		before, l, t := m.mark(), &e.problem.layers[i], e.traces[i]
		effect := m.mulUp(weights, t.local)
		m.arithmetic.AddUp(total, total, m.sumUp(effect, lanes))
		if t.shares != nil {
			parts := m.matMul(m.allOnes(l.outputs), m.scaleRows(t.shares, effect, len(effect)), 1, l.outputs, lanes)
			m.arithmetic.Add(blame, blame, parts)
		}
		sloped := m.mul(weights, t.slope)
		weights = space[:l.inputs*lanes]
		m.arithmetic.MatMul(weights, l.transposed, sloped, l.inputs, l.outputs, lanes)
		m.release(before)
	}
	return m.addUp(total, m.sumUp(m.mulUp(weights, x.rem), lanes))
}

// shares is a hint: for each variable, its linear term's part in the radius of p's values.
func (m *machine[T]) shares(p Model[T], values ball[T]) []T {
	linear := m.terms(m.raised(p, 1), 1, 1)
	return m.abs(m.scaleRows(linear, m.div(m.one, m.max(values.rad, m.tiny)), p.lanes()))
}
