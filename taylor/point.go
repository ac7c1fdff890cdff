package taylor

import (
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// Values are the excesses at points. Each field has one row.
type Values[T any] struct {
	// Lower is at most the goal's excess, unless it is lost.
	Lower []T
	// Noise is a hint: how far rounding blurs the goal's atoms.
	Noise []T
	// Outside is negative only if the point meets every constraint strictly, and Inside only
	// if it breaks one. Both are nil when there are no constraints. Outside says nothing of
	// a constraint that is undefined at the point: the caller must have ruled that out.
	Outside, Inside []T
}

// NewCoarseEvaluator returns an evaluator that holds rounding errors in boxes, as a [Relaxer] does.
// It is many times faster than an [Encloser], but its errors grow exponentially with depth.
func NewCoarseEvaluator[T any](arithmetic Arithmetic[T], problem *Problem[T], sides []expr.Side) Evaluator[T] {
	e := NewEncloser(arithmetic, problem, sides, 0)
	e.traces, e.adjoints = nil, nil
	return e
}

// Evaluate bounds the excesses at the centres of the cells. It frees all that the encloser,
// which must have order 0, returned before.
func (e *Encloser[T]) Evaluate(points Cells[T]) Values[T] {
	m, p, outputs := e.machine, e.problem, e.Enclose(points).Outputs
	value := func(atom graph.Condition) ball[T] {
		b := ball[T]{outputs[atom.Output].Coef, outputs[atom.Output].Rem}
		if atom.Negated {
			return m.ballNeg(b)
		}
		return b
	}
	lower := func(atom graph.Condition) []T { return m.lower(value(atom)) }
	upper := func(atom graph.Condition) []T { return m.upper(value(atom)) }
	noise := func(atom graph.Condition) []T { return value(atom).rad }
	values := Values[T]{Lower: graph.Fold(p.goal, lower, m.max, m.min), Noise: graph.Fold(p.goal, noise, m.max, m.max)}
	if p.region != nil {
		values.Outside = graph.Fold(*p.region, upper, m.max, m.min)
		values.Inside = graph.Fold(*p.outside, upper, m.max, m.min)
	}
	return values
}

// EvaluateOffKinks is like [Encloser.Evaluate], and also reports whether no point is at a kink across
// which a derivative is taken. There a derivative has no value, though its model holds those on each side.
func (e *Encloser[T]) EvaluateOffKinks(points Cells[T]) (values Values[T], certain bool) {
	e.offKinks = true
	values = e.Evaluate(points)
	certain, e.offKinks = e.offKinks, false
	return values, certain
}

// watchKinks clears offKinks unless z, the argument of a kinked step, is shown to be off its kinks. It
// does not try for a table, or for a layer of several functions.
func (e *Encloser[T]) watchKinks(s *step[T], z Model[T]) {
	m := e.machine
	isOff := func(kink ball[T]) bool {
		gap := m.ballSub(ball[T]{z.Coef, z.Rem}, kink)
		return m.arithmetic.AllLessEqual(m.tiny, m.max(m.lower(gap), m.neg(m.upper(gap))))
	}
	switch {
	case s.kind == gatherStep:
		e.offKinks = e.offKinks && isOff(m.point(m.zero))
	case s.jumping == nil:
		e.offKinks = false
	default:
		for _, kink := range s.jumping.breakpoints {
			e.offKinks = e.offKinks && isOff(kink)
		}
	}
}
