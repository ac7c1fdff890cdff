package supnorm

import (
	"math"
	"math/big"

	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/taylor"
)

// tier holds the open cells of one precision. Its methods need the run's lock, except explore.
type tier interface {
	bits() uint
	degree() int
	// admit queues a cell, to be enclosed as it is.
	admit(c place, upper *big.Float, t trace)
	// urgency ranks the tier's best work, if it has any.
	urgency() (key float64, ok bool)
	// work does one batch on the numbered thread. It lets go of the lock while it computes.
	work(thread int)
	// upper bounds the error on the tier's cells, those in the workers' hands included.
	upper() *big.Float
	open() int64
	// sources yields the node on which each open cell's bound rests, if that is finite, and returns
	// the greatest of those bounds.
	sources(yield func(nodeID)) *big.Float
	// explore looks for a witness, and reports whether the error seemed the same everywhere.
	explore(thread int) (constant bool)
}

// place is a cell in a form that any tier can read: its centres, and then its radii.
type place []*big.Float

type tierOf[T any] struct {
	*search
	// numbers is for use under the lock; each worker makes its own.
	numbers    numbers[T]
	newNumbers func() numbers[T]
	compiled   func() *taylor.Problem[T]
	tuning

	// fresh has the cells that need a new model, and heirs those that inherit one.
	fresh, heirs queue[T]
	workers      []*worker[T]
	// noise is the key of the rounding error at the best witness that the tier has seen.
	noise float64
}

func newTier[T any](s *search, order int, compiled func() *taylor.Problem[T], newNumbers func() numbers[T]) *tierOf[T] {
	n := newNumbers()
	t := &tierOf[T]{
		search: s, numbers: n, newNumbers: newNumbers, compiled: compiled,
		tuning:  tune(s.problem, s.variables, order, n.Block()),
		workers: make([]*worker[T], s.options.Threads), noise: math.Inf(-1),
	}
	t.fresh.atMost, t.heirs.atMost = n.atMost, n.atMost
	return t
}

func (t *tierOf[T]) bits() uint  { return t.numbers.Precision() }
func (t *tierOf[T]) degree() int { return t.order }
func (t *tierOf[T]) open() int64 { return int64(t.fresh.len() + t.heirs.len()) }

func (t *tierOf[T]) admit(p place, upper *big.Float, at trace) {
	c := &cell[T]{box: make([]T, len(p)), axis: whole, spread: float32(math.Inf(1)), trace: at}
	for i, x := range p {
		t.numbers.SetBig(&c.box[i], x)
	}
	t.numbers.setUp(&c.upper, upper)
	t.push(entry[T]{keyOf(upper), c})
}

// cellBytes counts an inherited model in full, though cells may share it.
func (t *tierOf[T]) cellBytes(c *cell[T]) int {
	const overhead = 112
	return overhead + (len(c.box)+len(c.model))*t.numbers.bytes()
}

func (t *tierOf[T]) push(e entry[T]) {
	t.bytes += t.cellBytes(e.cell)
	q := &t.fresh
	if e.cell.model != nil {
		q = &t.heirs
	}
	q.push(e, t.bytes > t.options.QueueBytes)
}

func (q *queue[T]) urgency() float64 {
	switch {
	case len(q.stack) > 0:
		return math.Inf(1)
	case len(q.heap) > 0:
		return q.heap[0].key
	}
	return math.Inf(-1)
}

// next is the queue to work on. Heirs are cheap to bound and dear to keep, so they do not
// wait once they fill a batch. Each queue feeds the other, so depth first it must be the
// longer stack, or that one could grow without end.
func (t *tierOf[T]) next() *queue[T] {
	if len(t.fresh.stack) > len(t.heirs.stack) {
		return &t.fresh
	}
	if t.heirs.len() > 0 && (t.heirs.len() >= t.heirLanes || t.heirs.urgency() >= t.fresh.urgency()) {
		return &t.heirs
	}
	return &t.fresh
}

func (t *tierOf[T]) urgency() (float64, bool) {
	return max(t.fresh.urgency(), t.heirs.urgency()), t.open() > 0
}

// worker needs the lock.
func (t *tierOf[T]) worker(thread int) *worker[T] {
	if t.workers[thread] == nil {
		t.workers[thread] = newWorker(t)
	}
	w := t.workers[thread]
	w.follow(t.best)
	w.noise = t.noise
	return w
}

func (t *tierOf[T]) work(thread int) {
	w, q := t.worker(thread), t.next()
	room := t.lanes
	if q == &t.heirs {
		room = t.heirLanes
	}
	for room >= 2 && q.len() > 0 {
		c := q.pop()
		t.bytes -= t.cellBytes(c)
		switch {
		case t.numbers.atMost(&c.upper, &w.threshold[0]):
			w.close(&c.upper)
			t.recorder.close(c.source)
		case c.axis == whole:
			w.held, room = append(w.held, c), room-1
		default:
			w.held, room = append(w.held, c), room-2
		}
	}
	if len(w.held) > 0 {
		if t.recorder != nil {
			t.branch(w)
		}
		t.mu.Unlock()
		w.process()
		t.mu.Lock()
		t.boxes += int64(len(w.parents))
		t.precision = max(t.precision, t.bits())
	}
	t.collect(w)
}

// branch gives a node to each lane that the worker is about to bound.
func (t *tierOf[T]) branch(w *worker[T]) {
	var setting uint16
	if w.held[0].model == nil {
		setting = t.recorder.settingFor(t.bits(), t.order)
	}
	w.firstNode = t.recorder.nodes.count
	for _, c := range w.held {
		t.recorder.branch(c.node, c.axis, setting)
	}
	if t.recorder.nodes.count > maxNodes {
		t.stopLocked(reasonRecord)
	}
}

// collect takes in what a worker has made of its cells.
func (t *tierOf[T]) collect(w *worker[T]) {
	if w.hasClosed {
		t.closed, t.occupied, w.hasClosed = number.Max(t.closed, t.toBig(&w.closedUpper)), true, false
	}
	for _, id := range w.closedNodes {
		t.recorder.close(id)
	}
	for _, e := range w.opened {
		t.push(e)
	}
	for _, s := range w.stuck {
		p := make(place, len(s.cell.box))
		for i := range p {
			p[i] = t.numbers.Big(&s.cell.box[i])
		}
		t.escalate(p, t.toBig(&s.cell.upper), s.cell.trace, t.bits(), s.need)
	}
	t.noise = w.noise
	w.held, w.opened, w.stuck, w.closedNodes = w.held[:0], w.opened[:0], w.stuck[:0], w.closedNodes[:0]
}

// toBig reads an upper bound.
func (t *tierOf[T]) toBig(upper *T) *big.Float {
	if x := t.numbers.Big(upper); x != nil {
		return x
	}
	return infinity()
}

// greatest returns the greatest bound among the open cells that count, those in the workers'
// hands included.
func (t *tierOf[T]) greatest(counts func(*cell[T]) bool) *big.Float {
	greatest := new(T)
	include := func(c *cell[T]) {
		if counts(c) && !t.numbers.atMost(&c.upper, greatest) {
			greatest = &c.upper
		}
	}
	for _, q := range []*queue[T]{&t.fresh, &t.heirs} {
		for _, e := range q.heap {
			include(e.cell)
		}
		for _, e := range q.stack {
			include(e.cell)
		}
	}
	for _, w := range t.workers {
		if w == nil {
			continue
		}
		for _, c := range w.held {
			include(c)
		}
	}
	return t.toBig(greatest)
}

func (t *tierOf[T]) upper() *big.Float { return t.greatest(func(*cell[T]) bool { return true }) }

func (t *tierOf[T]) sources(yield func(nodeID)) *big.Float {
	return t.greatest(func(c *cell[T]) bool {
		finite := t.numbers.atMost(&c.upper, &c.upper)
		if finite {
			yield(c.source)
		}
		return finite
	})
}

func (t *tierOf[T]) explore(thread int) bool {
	t.mu.Lock()
	w := t.worker(thread)
	widely := t.recorder.isPartial() && t.boxes == 0
	var worst [][]T
	for _, e := range t.fresh.heap[:min(len(t.fresh.heap), 4)] {
		worst = append(worst, e.cell.box)
	}
	dives := t.boxes >= diveAfter && len(worst) > 0
	t.mu.Unlock()
	constant := w.explore(widely)
	if floats, ok := any(w).(*worker[float64]); ok && dives {
		dive(floats, any(worst).([][]float64))
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.noise = w.noise
	return constant
}
