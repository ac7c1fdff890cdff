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
