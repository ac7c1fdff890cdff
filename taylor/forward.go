package taylor

import "github.com/minwidth/minwidth/expr"

// forward models every step, and leaves the results in e.values.
func (e *Encloser[T]) forward(x inputs[T]) {
	m, steps := e.machine, e.problem.steps
	for _, result := range e.problem.results {
		e.discard(int(result.Node))
	}
	e.beginTraces(x)
	e.keptRanges.position = position{}
	for i := 1; i < len(steps); i++ {
		before, s := m.mark(), &steps[i]
		if s.kind != layerStep && s.kinked {
			e.watchKinks(s, e.values[s.operands[len(s.operands)-1]])
		}
		e.keep(i, e.sweptModel(s, x), x.lanes)
		m.release(before)
	}
}

// keep stores a step's models and its trace, and lets go of the operands that are done with.
func (e *Encloser[T]) keep(i int, y traced[T], lanes int) {
	s := &e.problem.steps[i]
	if e.traces != nil {
		e.record(i, y, lanes)
	}
	if s.hasRange && e.ranges != nil {
		e.keepRange(i, y, lanes)
	}
	if y.space == nil {
		y.space = e.pool.get(len(y.Coef) + len(y.Rem))
	}
	e.values[i] = e.machine.stored(y.space, y.Model)
	for _, operand := range s.operands {
		if e.problem.steps[operand].lastUse == i {
			e.discard(operand)
		}
	}
	if s.lastUse == 0 {
		e.discard(i)
	}
}

func (e *Encloser[T]) discard(step int) {
	e.pool.put(e.values[step].Coef)
	e.values[step] = Model[T]{}
}

func (e *Encloser[T]) model(s *step[T], x inputs[T]) traced[T] {
	m := e.machine
	operand := func(k int) Model[T] { return e.values[s.operands[k]] }
	switch s.kind {
	case constantStep:
		p := Model[T]{Coef: m.spread(s.value.mid[:s.size], x.lanes), Rem: m.spread(s.value.rad[:s.size], x.lanes)}
		return traced[T]{Model: p, trace: trace[T]{local: p.Rem}}
	case gatherStep:
		p := e.gathered(s.slices, s.size, x)
		return traced[T]{Model: p, trace: trace[T]{local: m.mulUp(p.Rem, e.sweepRounding())}}
	case layerStep:
		return e.layer(s, x)
	case arithmeticStep:
		a, b := operand(0), operand(len(s.operands)-1)
		if s.table != nil {
			return e.carried(m.lookup(s.table, a, b), a, b)
		}
		if factor := e.constantFactor(s); factor >= 0 {
			return e.carried(m.multipleOf(operand(1-factor), operand(factor), factor), a, b)
		}
		if s.operation.Op == expr.OpMul {
			return e.carried(m.product(a, b, e.blamedDegree(s)), a, b)
		}
		return e.carried(m.operate(s.operation, a, b), a, b)
	case choiceStep:
		return e.choice(operand(0), operand(1), operand(2))
	case inputStep:
	}
	panic("taylor: a step is of no kind that can be modelled")
}

// gathered copies slices of earlier steps into one vector of the given size.
func (e *Encloser[T]) gathered(slices []slice, size int, x inputs[T]) Model[T] {
	m, lanes := e.machine, x.lanes
	p := Model[T]{Rem: m.take(size * lanes)}
	for _, s := range slices {
		p.Degree = max(p.Degree, e.values[s.step].Degree)
		if s.step == 0 {
			p.Degree = max(p.Degree, min(m.basis.variables, 1))
		}
	}
	rows := m.basis.size(p.Degree)
	p.Coef = m.take(rows * size * lanes)
	for _, s := range slices {
		to := func(whole []T) []T { return whole[s.to*lanes:][:s.count*lanes] }
		from := func(whole []T) []T { return whole[s.from*lanes:][:s.count*lanes] }
		source := e.values[s.step]
		if s.step == 0 {
			source = Model[T]{Coef: x.center, Rem: x.rem}
		}
		m.copyTo(to(p.Rem), from(source.Rem))
		for i := range rows {
			term := m.zero
			if i*source.lanes() < len(source.Coef) {
				term = from(row(source.Coef, i, source.lanes()))
			}
			m.copyTo(to(row(p.Coef, i, size*lanes)), term)
		}
		for k := 0; s.step == 0 && m.basis.variables > 0 && k < s.count; k++ {
			if v := e.box.variable[s.from+k]; v >= 0 {
				m.copyTo(row(p.Coef, (1+v)*size+s.to+k, lanes), row(x.half, s.from+k, lanes))
			}
		}
	}
	return p
}

// layer models an affine map, a function of each entry, or both.
func (e *Encloser[T]) layer(s *step[T], x inputs[T]) traced[T] {
	m := e.machine
	z, rounding := e.values[s.operands[0]], m.zero
	if s.affine != nil {
		z, rounding = e.sums(s, x)
	} else if e.traces != nil {
		rounding = m.mulUp(z.Rem, e.sweepRounding())
	}
	if s.kinked {
		e.watchKinks(s, z)
	}
	c, values := composition[T]{z, m.one, m.zero}, ball[T]{}
	var y traced[T]
	fromPool := func(n int) []T {
		y.space = e.pool.get(n + z.lanes())
		return y.space[:n]
	}
	switch {
	case s.jumping != nil && e.splitter != nil:
		c, values = m.compose(e.splitter.functionOf(m, s, z), z, fromPool)
	case s.function != nil:
		c, values = m.compose(s.function, z, fromPool)
	}
	if s.hasRange && e.ranges != nil {
		if y.image = e.imageOfLayer(s, z, x.lanes); s.image != nil {
			c = m.orValues(c, m.ballOf(y.image))
		}
	}
	y.Model = c.Model
	if e.traces == nil {
		return y
	}
	y.slopes[0], y.local = c.slope, m.mulAddUp(c.slope, rounding, c.local)
	switch {
	case m.basis.variables < 2 || s.function == nil:
	case s.size == 1:
		y.shares = m.withLastTerms(e.sharesOfWidth(z), c.Model)
	default:
		y.shares, y.shareScale = e.sharesOfSlopes(z, values.rad)
	}
	if s.fillsEllipsoid {
		local := y.local
		if !s.readsEllipsoid {
			e.shape.reset()
			local = c.Rem // the ellipsoid starts here, and must take in all earlier errors
		}
		e.shape.advance(m, m.full(c.slope, len(local)), local, x.lanes)
	}
	return y
}

// sums models a step's affine map. It also returns the part of the remainder that does not come
// from the operand's.
func (e *Encloser[T]) sums(s *step[T], x inputs[T]) (z Model[T], rounding []T) {
	m, l, lanes := e.machine, s.affine, x.lanes
	var size, rem []T
	if y := e.values[s.operands[0]]; s.operands[0] == 0 {
		z, size, rem = e.sumsOfInputs(l, x), m.mulAddUp(x.center, m.one, x.half), x.rem
	} else {
		z, size, rem = Model[T]{Degree: y.Degree, Coef: m.applied(l.weights, y.Coef, lanes)}, m.size(y), y.Rem
	}
	constant := z.Coef[:s.size*lanes]
	m.arithmetic.Add(constant, constant, m.spread(l.bias, lanes))
	rounding = m.addUp(m.applied(l.slack, m.addUp(size, rem), lanes), m.spread(l.biasSlack, lanes))
	carried := m.applied(l.magnitudes, rem, lanes)
	z.Rem = m.addUp(carried, rounding)
	if e.traces != nil {
		e.expose(z.Rem, lanes)
	}
	if s.readsEllipsoid && e.traces != nil {
		z.Rem = m.tighter(m.addUp(e.shape.transform(m, l, lanes), rounding), z.Rem)
	}
	return z, rounding
}

// sumsOfInputs returns the polynomial W·x for a dense W. Each variable belongs to one input, so
// its terms need one column of W.
func (e *Encloser[T]) sumsOfInputs(l *affine[T], x inputs[T]) Model[T] {
	m, outputs, lanes := e.machine, l.weights.rows, x.lanes
	n, variables := outputs*lanes, m.basis.variables
	z := Model[T]{Degree: min(variables, 1), Coef: m.take((1 + variables) * n)}
	m.applyInto(z.Coef[:n], l.weights, x.center, lanes)
	for v, input := range e.box.varying[:variables] {
		column := row(l.transposed.entries, input, outputs)
		m.arithmetic.MatMul(row(z.Coef, 1+v, n), column, row(x.half, input, lanes), outputs, 1, lanes)
	}
	return z
}

// carried completes the remainder of an operation on a and b, from its slopes and its own error.
// A slope may have been rounded once.
func (e *Encloser[T]) carried(y traced[T], a, b Model[T]) traced[T] {
	m, total := e.machine, e.machine.zero
	for k, operand := range [2]Model[T]{a, b} {
		if y.slopes[k] != nil {
			total = m.mulAddUp(y.slopes[k], operand.Rem, total)
		}
	}
	y.local = m.full(m.mulAddUp(total, e.sweepRounding(), y.local), a.lanes())
	y.Rem = m.addUp(total, y.local)
	return y
}

// choice takes a branch wherever the test has one sign. Elsewhere it takes the mean of the two
// polynomials, which is within half their distance of either, whichever branch is defined.
func (e *Encloser[T]) choice(test, then, otherwise Model[T]) traced[T] {
	m, lanes := e.machine, test.lanes()
	tests := m.valuesOf(test, m.norms(test))
	low, high := m.lower(tests), m.upper(tests)
	then, otherwise = m.raised(then, otherwise.Degree), m.raised(otherwise, then.Degree)
	below := m.neg(m.tiny)
	taken := func(p Model[T], slopes ...[]T) traced[T] {
		return traced[T]{Model: p, trace: trace[T]{slopes: [2][]T(slopes), local: m.mulUp(p.Rem, e.sweepRounding())}}
	}
	switch {
	case m.arithmetic.AllLessEqual(m.zero, low):
		return taken(then, m.one, m.zero)
	case m.arithmetic.AllLessEqual(high, below):
		return taken(otherwise, m.zero, m.one)
	}

	p, q := m.polynomialOf(then), m.polynomialOf(otherwise)
	halfway := m.scaled(m.minus(p, q), m.half)
	mean := m.plus(q, halfway)
	mean.Rem = m.addUp(m.addUp(mean.Rem, m.addUp(m.size(halfway), halfway.Rem)), m.addUp(then.Rem, otherwise.Rem))

	either := func(ifThen, ifOtherwise, ifBoth []T) []T {
		return m.full(m.pick(m.zero, low, ifThen, m.pick(high, below, ifOtherwise, ifBoth)), lanes)
	}
	y := traced[T]{Model: m.pickModel(m.zero, low, then, m.pickModel(high, below, otherwise, mean))}
	y.slopes = [2][]T{either(m.one, m.zero, m.zero), either(m.zero, m.one, m.zero)}
	rounding := m.mulUp(y.Rem, e.sweepRounding())
	y.local = either(rounding, rounding, y.Rem)
	if m.basis.variables > 1 {
		y.shares = m.sharesOfAllTerms(test)
	}
	return y
}
