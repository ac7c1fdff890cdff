package supnorm

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/minwidth/minwidth/taylor"
)

// worker bounds batches of cells for one tier on one goroutine.
type worker[T any] struct {
	tier *tierOf[T]
	numbers[T]
	// boxes and points are made on first use, away from the lock.
	boxes, points *taylor.Encloser[T]
	random        *rand.Rand

	// best is the witness that threshold, lower and gap come from. The first two repeat.
	best             *witness
	threshold, lower []T
	// gap is the key of how far an upper bound may exceed lower and meet the tolerance.
	gap   float64
	noise float64

	// held has the cells taken from the queue. They become the lanes of a batch, each with
	// its parent and, laid out as in a cell, a column of box.
	held    []*cell[T]
	parents []*cell[T]
	lanes   int
	box     []T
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
	inherited, parts, difference, points []T
	keys, blur                           []float64
	trials                               []trial[T]
}

func sized[E any](buffer *[]E, n int) []E {
	*buffer = slices.Grow((*buffer)[:0], n)[:n]
	return *buffer
}

func newWorker[T any](t *tierOf[T]) *worker[T] {
	n := t.newNumbers()
	w := &worker[T]{tier: t, numbers: n, threshold: make([]T, n.Block()), lower: make([]T, n.Block())}
	w.random = rand.New(rand.NewPCG(uint64(t.boxes), uint64(len(t.workers))))
	w.adopt(nil)
	return w
}

func (w *worker[T]) prepare() {
	if t := w.tier; w.boxes == nil {
		w.boxes = taylor.NewEncloser(w.arithmetic(), t.compiled(), t.sides, t.order)
		w.points = taylor.NewEncloser(w.arithmetic(), t.compiled(), t.sides, 0)
	}
}

// follow catches up with the run's best witness.
func (w *worker[T]) follow(best *witness) {
	if best != nil && (w.best == nil || best.lower.Cmp(w.best.lower) > 0) {
		w.adopt(best)
	}
}

func (w *worker[T]) adopt(best *witness) {
	w.best, w.gap = best, math.Inf(-1)
	threshold := w.tier.threshold(best, w.Precision())
	lower := threshold
	if best != nil {
		lower, w.gap = best.lower, keyOf(w.tier.goal.margin(best.lower))
	}
	w.setDown(&w.threshold[0], threshold)
	w.setDown(&w.lower[0], lower)
	w.move(w.threshold, 1, w.threshold, 0, w.Block())
	w.move(w.lower, 1, w.lower, 0, w.Block())
}

func (w *worker[T]) close(upper *T) {
	if !w.hasClosed || !w.atMost(upper, &w.closedUpper) {
		w.Set(&w.closedUpper, upper)
	}
	w.hasClosed = true
}

// padded rounds a count of lanes up to whole blocks.
func (w *worker[T]) padded(n int) int { return (n + w.Block() - 1) / w.Block() * w.Block() }

// process bounds the held cells, or their halves.
func (w *worker[T]) process() {
	w.prepare()
	cells := w.fill()
	var models taylor.Models[T]
	if w.held[0].model == nil {
		models = w.boxes.Enclose(cells)
	} else {
		models = w.inherit(cells)
	}
	w.sort(models, w.boxes.Bound(models))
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
	box := sized(&w.box, 2*n*w.lanes)
	for i, c := range w.parents {
		w.move(box[i:], w.lanes, c.box, 1, 2*n)
		if v := int(c.axis); v != whole {
			w.halve(&box[v*w.lanes+i], &box[(n+v)*w.lanes+i], i > 0 && w.parents[i-1] == c)
		}
	}
	for i := count; i < w.lanes; i++ {
		w.move(box[i:], w.lanes, box[count-1:], w.lanes, 2*n)
	}
	return taylor.Cells[T]{Lanes: w.lanes, Center: box[:n*w.lanes], Radius: box[n*w.lanes:]}
}
