package search

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/taylor"
)

// engine has the large buffers of one thread.
type engine[T any] struct {
	bounder taylor.Bounder[T]
	points  taylor.Evaluator[T]
	// takeExtraWork is that of their arithmetic.
	takeExtraWork func() Work
}

// worker does one job at a time for one tier.
type worker[T any] struct {
	tier *tierOf[T]
	numbers[T]
	// engine is that of the thread that has taken the job.
	*engine[T]
	// found is the job's best witness. If the job is the only one, that is also offered at once, in
	// case the caller does not wait for the end.
	found   *witness
	isAlone bool
	// work is yet to be added to that of the search.
	work   Work
	random *rand.Rand

	// best is the witness that threshold, lower and gap come from. The first two repeat.
	best             *witness
	threshold, lower []T
	// gap is the log2 of how far an upper bound may exceed lower and meet the tolerance.
	gap float64
	// canClose is false while there is no threshold.
	canClose bool
	noise    float64

	// held has the cells taken from the queue. They become the lanes of a batch, each with
	// its parent and, laid out as in a cell, a column of place.
	held    []*cell[T]
	parents []*cell[T]
	// spare cells are done with, and serve again.
	spare  []*cell[T]
	lanes  int
	place  []T
	states [][]T
	// makesModels says that the lanes have no states, and writesPages that their models go into the atlas.
	makesModels, writesPages bool
	// firstNode is the node of the first lane, and the others follow it. It is 0 if nothing is recorded.
	firstNode nodeID

	// What the batch yields: cells closed, with the greatest of their bounds, cells still
	// open, and cells that need more precision.
	hasClosed   bool
	closedUpper T
	closedNodes []nodeID
	opened      []entry[T]
	stuck       []stuckCell[T]

	// rest counts down the batches that try no witness, after tries that found none.
	rest, failures int
	scratch        scratch[T]
}

type stuckCell[T any] struct {
	cell *cell[T]
	need need
}

// scratch is a worker's reusable memory.
type scratch[T any] struct {
	difference, points []T
	logs               []float64
	trials             []trial[T]
}

func sized[E any](buffer *[]E, n int) []E {
	*buffer = slices.Grow((*buffer)[:0], n)[:n]
	return *buffer
}

func newWorker[T any](t *tierOf[T]) *worker[T] {
	n := t.newNumbers()
	w := &worker[T]{tier: t, numbers: n, threshold: make([]T, n.Block()), lower: make([]T, n.Block())}
	w.random = rand.New(rand.NewPCG(uint64(t.cells), uint64(len(t.workers))))
	w.adopt(nil)
	return w
}

// useEngine makes the engine on first use, away from the lock.
func (w *worker[T]) useEngine(thread int) {
	t := w.tier
	if w.engine = t.engines[thread]; w.engine != nil {
		return
	}
	n := t.newNumbers()
	arithmetic := n.arithmetic()
	w.engine = &engine[T]{bounder: t.method.New(arithmetic, t.sides), takeExtraWork: n.takeExtraWork}
	t.engines[thread] = w.engine
	if t.isRelaxed() {
		w.points = taylor.NewCoarseEvaluator(arithmetic, t.compiled(), t.sides)
	} else if w.points, _ = w.bounder.(taylor.Evaluator[T]); w.points == nil || t.order > 0 {
		w.points = taylor.NewEncloser(arithmetic, t.compiled(), t.sides, 0)
	}
}

// goesOn reports whether a long job is still of use.
func (w *worker[T]) goesOn() bool { return w.tier.ctx.Err() == nil && !w.tier.goal.isEndedBy(w.best) }

// recycle keeps about as many cells as the next batch can need.
func (w *worker[T]) recycle(cells []*cell[T]) {
	if len(w.spare) < 2*len(cells) {
		w.spare = append(w.spare, cells...)
	}
}

// newCell returns a cell with no state, and anything in its other fields.
func (w *worker[T]) newCell() *cell[T] {
	last := len(w.spare) - 1
	if last < 0 {
		return &cell[T]{place: make([]T, 2*w.tier.variables)}
	}
	c := w.spare[last]
	c.state, c.charts, w.spare = nil, nil, w.spare[:last]
	return c
}

// follow catches up with the search's best witness.
func (w *worker[T]) follow(best *witness) {
	if best != nil && (w.best == nil || best.lower.Cmp(w.best.lower) > 0) {
		w.adopt(best)
	}
}

func (w *worker[T]) adopt(best *witness) {
	w.best, w.gap = best, math.Inf(-1)
	threshold, lower := w.tier.goal.threshold(best, w.Precision()), big.NewFloat(-1)
	if w.canClose = !threshold.IsInf(); !w.canClose {
		threshold = big.NewFloat(-1) // the hints need a number
	}
	if best != nil && !best.lower.IsInf() {
		lower, w.gap = best.lower, log2(w.tier.goal.margin(best.lower))
	}
	if g := &w.tier.goal; g.hasClaim() && best != nil && !best.lower.IsInf() && !g.isRefutedBy(best) {
		// A gain also matters if it is a fair part of the way to refuting the claim.
		w.gap = min(w.gap, log2(interval.SubRounded(up(64), g.limit(w.Precision()+64), best.lower)))
	}
	w.setDown(&w.threshold[0], threshold)
	w.setDown(&w.lower[0], lower)
	w.move(w.threshold, 1, w.threshold, 0, w.Block())
	w.move(w.lower, 1, w.lower, 0, w.Block())
}

func (w *worker[T]) closes(upper *T) bool { return w.canClose && w.atMost(upper, &w.threshold[0]) }

func (w *worker[T]) close(upper *T) {
	if !w.hasClosed || !w.atMost(upper, &w.closedUpper) {
		w.Set(&w.closedUpper, upper)
	}
	w.hasClosed = true
}

// padded rounds a count of lanes up to whole blocks.
func (w *worker[T]) padded(n int) int { return (n + w.Block() - 1) / w.Block() * w.Block() }

// process bounds the held cells, or their halves.
func (w *worker[T]) process(thread int) {
	if len(w.held) == 0 {
		return
	}
	w.useEngine(thread)
	cells := w.fill()
	states, work := w.states[:0], w.tier.cellWork
	if w.makesModels {
		states = nil
	} else {
		for i := range w.lanes {
			states = append(states, w.stateOf(min(i, len(w.parents)-1)))
		}
		w.states, work = states, w.tier.reuseWork
	}
	bounds := w.bounder.Bound(cells, states)
	if bounds.Cost > 0 && w.Block() > 1 {
		w.work += Work(bounds.Cost)
	} else {
		w.work += work * Work(w.lanes)
	}
	w.branch(bounds)
	w.work += w.engine.takeExtraWork()
}

// fill lays out the lanes. Spare ones repeat the last.
func (w *worker[T]) fill() taylor.Cells[T] {
	w.parents = w.parents[:0]
	for _, c := range w.held {
		if w.parents = append(w.parents, c); c.axis != whole {
			w.parents = append(w.parents, c)
		}
	}
	n, count := w.tier.variables, len(w.parents)
	w.lanes = w.padded(count)
	place := sized(&w.place, 2*n*w.lanes)
	for i, c := range w.parents {
		w.move(place[i:], w.lanes, c.place, 1, 2*n)
		if v := int(c.axis); v != whole {
			w.halve(&place[v*w.lanes+i], &place[(n+v)*w.lanes+i], w.half(i) == 1)
		}
	}
	for i := count; i < w.lanes; i++ {
		w.move(place[i:], w.lanes, place[count-1:], w.lanes, 2*n)
	}
	return taylor.Cells[T]{Lanes: w.lanes, Center: place[:n*w.lanes], Radius: place[n*w.lanes:]}
}
