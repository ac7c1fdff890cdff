package search

import (
	"cmp"
	"math"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/taylor"
)

// tier holds the open cells of one precision. Its methods need the search's lock, except explore.
type tier interface {
	bits() uint
	degree() int
	// admit queues a cell, to be enclosed as it is.
	admit(c place, upper *big.Float, t trace)
	// urgency ranks the tier's best work, if it has any.
	urgency() (priority float64, ok bool)
	// step does one batch on the numbered thread. It lets go of the lock while it computes.
	step(thread int)
	// withdraw takes the most urgent cell out of its queue.
	withdraw() *stalledCell
	// forgetGoal makes the workers read the goal again.
	forgetGoal()
	open() int64
	// sources is as in [box]. The cells in the workers' hands count too.
	sources(yield func(nodeID)) *big.Float
	// explore looks for a witness, and reports whether the excess seemed the same everywhere.
	explore(thread int) (level bool)
}

// place is a cell in a form that any tier can read: its centres, and then its radii.
type place []*big.Float

type tierOf[T any] struct {
	*box
	// numbers is for use under the lock; each worker makes its own.
	numbers    numbers[T]
	newNumbers func() numbers[T]
	compiled   func() *taylor.Problem[T]
	method     taylor.Method[T]
	tuning

	// fresh has the cells that have no state, and inheriting those that have one.
	fresh, inheriting queue[T]
	workers           []*worker[T]
	// noise is the log2 of the rounding error at the best witness that the tier has seen.
	noise float64
}

// newTier uses Taylor models of the given order if method is nil.
func newTier[T any](
	b *box, order int, method *taylor.Method[T], compiled func() *taylor.Problem[T], newNumbers func() numbers[T],
) *tierOf[T] {
	n := newNumbers()
	t := &tierOf[T]{
		box: b, numbers: n, newNumbers: newNumbers, compiled: compiled,
		tuning:  b.shape.tune(b.variables, order, n.Block(), n.Precision()),
		workers: make([]*worker[T], b.options.Threads), noise: math.Inf(-1),
	}
	if method == nil {
		t.method.New = func(arithmetic taylor.Arithmetic[T], sides []expr.Side) taylor.Bounder[T] {
			return taylor.NewBounder(arithmetic, compiled(), sides, order)
		}
	} else {
		t.method, t.order, t.reuseLanes = *method, 0, 0
		t.lanes = cmp.Or(method.Lanes, t.lanes)
		t.earlyLanes = t.lanes
		t.cellWork = cmp.Or(Work(method.Cost), t.cellWork)
	}
	if t.method.Refines {
		t.reuseLanes, t.reuseWork = t.lanes, t.cellWork
	}
	t.fresh.atMost, t.inheriting.atMost = n.atMost, n.atMost
	return t
}

func (t *tierOf[T]) isRelaxed() bool { return t.method.Name == taylor.RelaxationName }

func (t *tierOf[T]) bits() uint  { return t.numbers.Precision() }
func (t *tierOf[T]) degree() int { return t.order }
func (t *tierOf[T]) open() int64 { return int64(t.fresh.len() + t.inheriting.len()) }

func (t *tierOf[T]) admit(p place, upper *big.Float, at trace) {
	c := &cell[T]{place: make([]T, len(p)), axis: whole, spread: float32(math.Inf(1)), trace: at}
	for i, x := range p {
		t.numbers.SetBig(&c.place[i], x)
	}
	t.numbers.setUp(&c.upper, upper)
	t.push(entry[T]{t.numbers.nearest(&c.upper), c})
}

// cellBytes counts an inherited state in full, though cells may share it.
func (t *tierOf[T]) cellBytes(c *cell[T]) int {
	const overhead = 112
	return overhead + (len(c.place)+len(c.state))*t.numbers.bytes()
}

func (t *tierOf[T]) push(e entry[T]) {
	t.bytes += t.cellBytes(e.cell)
	q := &t.fresh
	if e.cell.state != nil {
		q = &t.inheriting
	}
	q.push(e, t.bytes > t.options.QueueBytes)
}

func (q *queue[T]) urgency() float64 {
	switch {
	case len(q.stack) > 0:
		return math.Inf(1)
	case len(q.heap) > 0:
		return q.heap[0].priority
	}
	return math.Inf(-1)
}

// next is the queue to work on. Cells that inherit are cheap to bound and dear to keep, so they
// do not wait once they fill a batch. Each queue feeds the other, so depth first it must be the
// longer stack, or that one could grow without end.
func (t *tierOf[T]) next() *queue[T] {
	if len(t.fresh.stack) > len(t.inheriting.stack) {
		return &t.fresh
	}
	if t.inheriting.len() > 0 && (t.inheriting.len() >= t.reuseLanes || t.inheriting.urgency() >= t.fresh.urgency()) {
		return &t.inheriting
	}
	return &t.fresh
}

func (t *tierOf[T]) urgency() (float64, bool) {
	return max(t.fresh.urgency(), t.inheriting.urgency()), t.open() > 0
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

func (t *tierOf[T]) step(thread int) {
	w, q := t.worker(thread), t.next()
	room := t.lanes
	if q == &t.inheriting {
		room = t.reuseLanes
	} else if t.cells < explorationPeriod {
		room = t.earlyLanes
	}
	for room >= 2 && q.len() > 0 {
		// Taking the cells first and reading them afterwards lets the cache misses overlap.
		first := len(w.held)
		for range min(room/2, q.len()) {
			w.held = append(w.held, q.pop().cell)
		}
		taken := w.held[first:]
		w.held = w.held[:first]
		for _, c := range taken {
			t.bytes -= t.cellBytes(c)
			switch {
			case w.closes(&c.upper):
				w.close(&c.upper)
				t.record.close(c.source)
			case c.axis == whole:
				w.held, room = append(w.held, c), room-1
			default:
				w.held, room = append(w.held, c), room-2
			}
		}
	}
	if len(w.held) > 0 {
		if t.record != nil {
			t.branch(w)
		}
		t.mu.Unlock()
		w.process()
		t.mu.Lock()
		t.cells += int64(len(w.parents))
		t.work += w.takeWork()
		t.precision = max(t.precision, t.bits())
	}
	t.collect(w)
}

// branch gives a node to each lane that the worker is about to bound.
func (t *tierOf[T]) branch(w *worker[T]) {
	var setting uint16
	if w.held[0].state == nil {
		setting = t.record.number(certificate.Setting{Precision: t.bits() + checkerGuard, Order: t.order, Method: t.method.Name})
	}
	w.firstNode = t.record.nodes.count
	for _, c := range w.held {
		t.record.branch(c.node, c.axis, setting)
	}
	if t.record.nodes.count > maxNodes {
		t.stop(cutoff.CertificateFull)
	}
}

// collect takes in what a worker has made of its cells.
func (t *tierOf[T]) collect(w *worker[T]) {
	if w.hasClosed && !t.closedWhole {
		t.closed = number.Max(t.closed, t.toBig(&w.closedUpper))
	}
	w.hasClosed = false
	for _, id := range w.closedNodes {
		t.record.close(id)
	}
	for _, e := range w.opened {
		t.push(e)
	}
	for _, s := range w.stuck {
		t.unstick(t.placeOf(s.cell), t.toBig(&s.cell.upper), s.cell.trace, t.bits(), s.need)
	}
	t.noise = w.noise
	w.recycle(w.held)
	w.held, w.opened, w.stuck, w.closedNodes = w.held[:0], w.opened[:0], w.stuck[:0], w.closedNodes[:0]
}

func (t *tierOf[T]) placeOf(c *cell[T]) place {
	p := make(place, len(c.place))
	for i := range p {
		p[i] = t.numbers.Big(&c.place[i])
	}
	return p
}

func (t *tierOf[T]) withdraw() *stalledCell {
	q := t.next()
	if q.len() == 0 {
		q = &t.inheriting
	}
	e := q.pop()
	t.bytes -= t.cellBytes(e.cell)
	return &stalledCell{t.placeOf(e.cell), t.toBig(&e.cell.upper), e.cell.trace, func() { t.push(e) }}
}

func (t *tierOf[T]) forgetGoal() {
	for _, w := range t.workers {
		if w != nil {
			w.adopt(t.best)
		}
	}
}

// toBig reads an upper bound.
func (t *tierOf[T]) toBig(upper *T) *big.Float {
	if x := t.numbers.Big(upper); x != nil {
		return x
	}
	return infinity()
}

func (t *tierOf[T]) sources(yield func(nodeID)) *big.Float {
	var greatest *T
	include := func(c *cell[T]) {
		finite := t.numbers.atMost(&c.upper, &c.upper)
		if yield != nil && finite {
			yield(c.source)
		}
		if (yield == nil || finite) && (greatest == nil || !t.numbers.atMost(&c.upper, greatest)) {
			greatest = &c.upper
		}
	}
	for _, q := range []*queue[T]{&t.fresh, &t.inheriting} {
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
	if greatest == nil {
		return negativeInfinity()
	}
	return t.toBig(greatest)
}

func (t *tierOf[T]) explore(thread int) bool {
	t.mu.Lock()
	w := t.worker(thread)
	widely := t.partial && t.cells == 0
	var worst [][]T
	for _, e := range t.fresh.heap[:min(len(t.fresh.heap), 4)] {
		worst = append(worst, slices.Clone(e.cell.place))
	}
	dives := t.cells >= diveAfter && len(worst) > 0
	steps := climbSteps
	switch {
	case t.isRelaxed() && t.goal.Margin == nil && t.cells < relaxedCellsBeforeClimbing:
		// A relaxed cell is dear, and most claims are decided by a few of them.
		steps = 0
	case t.cells == 0:
		steps = t.firstClimbSteps
	}
	extra := t.extraBatches()
	t.mu.Unlock()
	level := w.explore(widely, steps, extra)
	if floats, ok := any(w).(*worker[float64]); ok && dives {
		dive(floats, any(worst).([][]float64))
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.noise, t.work = w.noise, t.work+w.takeWork()
	return level
}
