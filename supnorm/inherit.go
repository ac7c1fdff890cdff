package supnorm

import (
	"slices"

	"github.com/minwidth/minwidth/taylor"
)

// A cell's model is stored as one slice: the box that it was made on, and then for each
// error and each constraint the remainder and the coefficients up to the tier's order.

func (w *worker[T]) modelLength() int {
	t := w.tier
	return 2*t.variables + t.functions*(1+t.terms)
}

// bequeath copies the models out of one lane.
func (w *worker[T]) bequeath(models taylor.Models[T], lane int) []T {
	model, n := make([]T, w.modelLength()), 2*w.tier.variables
	w.move(model, 1, w.box[lane:], w.lanes, n)
	for _, p := range models.Outputs {
		w.Set(&model[n], &p.Rem[lane])
		w.move(model[n+1:], 1, p.Coef[lane:], w.lanes, len(p.Coef)/w.lanes)
		n += 1 + w.tier.terms
	}
	return model
}

// inherit restricts each lane's inherited models to its cell.
func (w *worker[T]) inherit(cells taylor.Cells[T]) taylor.Models[T] {
	t, lanes, length := w.tier, w.lanes, w.modelLength()
	rows := sized(&w.scratch.inherited, length*lanes)
	for i := range lanes {
		w.move(rows[i:], lanes, w.parents[min(i, len(w.parents)-1)].model, 1, length)
	}
	// Cells come from halving [-1,1], so a cell's place within its ancestor is exact.
	n := t.variables * lanes
	center, radius := rows[:n], rows[n:2*n]
	parts := sized(&w.scratch.parts, 2*n)
	w.Sub(parts[:n], cells.Center, center)
	w.Div(parts[:n], parts[:n], radius)
	w.Div(parts[n:], cells.Radius, radius)

	var functions []taylor.Model[T]
	for p := range slices.Chunk(rows[2*n:], (1+t.terms)*lanes) {
		functions = append(functions, taylor.Model[T]{Degree: t.order, Rem: p[:lanes], Coef: p[lanes:]})
	}
	models := taylor.Models[T]{Outputs: functions}
	return w.boxes.Restrict(models, taylor.Cells[T]{Lanes: lanes, Center: parts[:n], Radius: parts[n:]})
}
