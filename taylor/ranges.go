package taylor

import (
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// Plain intervals beside the models.
//
// On a wide cell the model of an exponential or a square dips below 0. A sum of such, as in a softmax
// or a LayerNorm, then seems to reach the pole of the function that follows, and the cell is lost. So from
// a network's values that lead to a pole, until weights of both signs next mix them, each step also has
// a range. That is what interval arithmetic makes of its operands' ranges, cut down to its model's.

// planRanges marks the steps that have a range, and gives their functions images.
func (c *compiler[T]) planRanges() {
	steps := c.steps
	leadsToPole := make([]bool, len(steps))
	for i := len(steps) - 1; i > 0; i-- {
		if s := &steps[i]; (leadsToPole[i] || appliesAny(s.functions, poles...)) && !s.mixes() {
			for _, operand := range s.operands {
				leadsToPole[operand] = true
			}
		}
	}
	followsLayer := make([]bool, len(steps))
	for i := range steps {
		s, inherits := &steps[i], false
		followsLayer[i] = s.affine != nil
		for _, operand := range s.operands {
			followsLayer[i], inherits = followsLayer[i] || followsLayer[operand], inherits || steps[operand].hasRange
		}
		curves := s.function != nil || s.operation.Op == expr.OpMul && s.operands[0] == s.operands[1]
		s.hasRange = leadsToPole[i] && followsLayer[i] && curves || inherits && !s.mixes()
		s.rises = s.hasRange && s.affine != nil && !s.mixes()
		if s.hasRange && len(s.functions) == 1 && s.jumping == nil {
			s.image = c.imageOf(s.functions[0])
		}
	}
	c.resultsHaveRanges = slices.ContainsFunc(c.results, func(r graph.Entry) bool { return steps[r.Node].hasRange })
}

// poles are the functions whose series fail near 0.
var poles = []activation.Kind{activation.Reciprocal, activation.Sqrt, activation.Log}

// mixes reports whether a step has a negative weight, or one that may be.
func (s *step[T]) mixes() bool {
	return s.matrix != nil && slices.ContainsFunc(s.matrix.Weights, func(w expr.Const) bool {
		mid, rad := w.Float64()
		return !(mid >= rad)
	})
}

// rangeOfModel holds the values of p's function.
func (m *machine[T]) rangeOfModel(p Model[T]) span[T] {
	return m.spanOf(ball[T]{p.constant(), m.addUp(m.sumUp(p.Coef[p.lanes():], p.lanes()), p.Rem)})
}

// meet intersects two spans. An end is lost only if both are.
func (m *machine[T]) meet(a, b span[T]) span[T] {
	return span[T]{m.pick(a.low, b.low, b.low, m.orElse(a.low, b.low)), m.tighter(a.high, m.orElse(b.high, a.high))}
}

func (e *Encloser[T]) rangeOf(step int) span[T] {
	if e.problem.steps[step].hasRange {
		return e.ranges[step]
	}
	return e.machine.rangeOfModel(e.values[step])
}

// keepRange stores the range of a step, given its models.
func (e *Encloser[T]) keepRange(i int, y traced[T], lanes int) {
	m, s := e.machine, &e.problem.steps[i]
	own, byIntervals := m.rangeOfModel(y.Model), y.image
	if s.kind == arithmeticStep {
		byIntervals = m.spanOperation(s, e.rangeOf(s.operands[0]), e.rangeOf(s.operands[len(s.operands)-1]))
	}
	if byIntervals.low != nil {
		own = m.meet(own, byIntervals)
	}
	e.ranges[i] = span[T]{m.copyTo(e.keptRanges.take(y.lanes()), own.low), m.copyTo(e.keptRanges.take(y.lanes()), own.high)}
	for _, part := range s.slices {
		if e.problem.steps[part.step].hasRange {
			to := e.ranges[i].part(part.to*lanes, part.count*lanes)
			both := m.meet(to, e.ranges[part.step].part(part.from*lanes, part.count*lanes))
			m.copyTo(to.low, both.low)
			m.copyTo(to.high, both.high)
		}
	}
}

func (s span[T]) part(start, lanes int) span[T] {
	return span[T]{s.low[start:][:lanes], s.high[start:][:lanes]}
}

// spanOperation has nil ends for an operation without a rule.
func (m *machine[T]) spanOperation(s *step[T], a, b span[T]) span[T] {
	switch s.operation.Op { //nolint:exhaustive // the others keep the range of their model
	case expr.OpNeg:
		return m.spanNeg(a)
	case expr.OpAdd:
		return m.spanAdd(a, b)
	case expr.OpSub:
		return m.spanAdd(a, m.spanNeg(b))
	case expr.OpMul:
		if s.operands[0] == s.operands[1] {
			return m.spanSquare(a)
		}
		return m.spanMul(a, b)
	case expr.OpMax:
		return span[T]{m.max(a.low, b.low), m.max(a.high, b.high)}
	case expr.OpMin:
		return span[T]{m.min(a.low, b.low), m.min(a.high, b.high)}
	}
	return span[T]{}
}

// imageOfLayer is the range of a layer whose sums have the model z, or has nil ends.
func (e *Encloser[T]) imageOfLayer(s *step[T], z Model[T], lanes int) span[T] {
	m := e.machine
	if s.function != nil && s.image == nil {
		return span[T]{}
	}
	sums := m.rangeOfModel(z)
	switch operand := s.operands[0]; {
	case !e.problem.steps[operand].hasRange:
	case s.affine == nil:
		sums = e.ranges[operand]
	case s.rises:
		x := e.ranges[operand]
		sums = m.meet(sums, span[T]{m.lower(m.affineAt(s.affine, x.low, lanes)), m.upper(m.affineAt(s.affine, x.high, lanes))})
	}
	if s.image == nil {
		return sums
	}
	return s.image(m, sums)
}

// affineAt encloses Wx+b.
func (m *machine[T]) affineAt(l *affine[T], x []T, lanes int) ball[T] {
	mid := m.add(m.applied(l.weights, x, lanes), m.spread(l.bias, lanes))
	return ball[T]{mid, m.addUp(m.applied(l.slack, m.abs(x), lanes), m.spread(l.biasSlack, lanes))}
}

// orValues is orRange for a composition. A constant carries over none of the operand's error.
func (m *machine[T]) orValues(c composition[T], values ball[T]) composition[T] {
	// Where the step is nowhere defined its range may be empty. A negative remainder would then
	// be taken off that of a choice's other branch.
	values.rad = m.abs(values.rad)
	rival := m.orElse(values.rad, c.Rem)
	slope, local := m.pick(c.Rem, rival, c.slope, m.zero), m.pick(c.Rem, rival, c.local, values.rad)
	return composition[T]{m.orRange(c.Model, values), slope, local}
}
