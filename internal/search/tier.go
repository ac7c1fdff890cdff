package search

import (
	"cmp"
	"math"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/taylor"
)

// tier holds the open cells of one precision. Its methods need the search's lock.
type tier interface {
	bits() uint
	degree() int
	// admit queues a cell, to be enclosed as it is.
	admit(c place, upper *big.Float, t trace)
	// urgency ranks the tier's best work, if it has any.
	urgency() (priority float64, ok bool)
	// batch takes the most urgent cells, to be bounded.
	batch() *job
	fillsBatch() bool
	// withdraw takes the most urgent cell out of its queue.
	withdraw() *stalledCell
	rereadGoal()
	open() int64
	// sources is as in [box]. The cells in the workers' hands count too.
	sources(yield func(nodeID)) *big.Float
	// exploration looks for a witness, and sets level if the excess seemed the same everywhere.
	exploration(level *bool) *job
	// releaseBuffers lets other searches use the engines' memory. No job may be under way.
	releaseBuffers()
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

	// fresh has the cells that need new models, and inheriting those that have a state or are in the atlas.
	fresh, inheriting queue[T]
	loadSinceFresh    float64
	// atlas is nil unless models are shared, and models is at least the number that the tier has written.
	atlas  *Atlas
	models int64
	// Of the workers, those that are idle have no job. There is an engine for each thread, or nil.
	workers, idle []*worker[T]
	engines       []*engine[T]
	// noise is the log2 of the rounding error at the best witness that the tier has seen.
	noise float64
}

// newTier uses Taylor models of the given order if method is nil.
func newTier[T any](b *box, order int, method *taylor.Method[T], newNumbers func() numbers[T]) *tierOf[T] {
	n := newNumbers()
	t := &tierOf[T]{
		box: b, numbers: n, newNumbers: newNumbers, compiled: compiled(b.Search, newNumbers().arithmetic()),
		tuning:  b.shape.tune(b.variables, order, n.Block(), n.Precision(), method == nil && b.isBrief()),
		engines: make([]*engine[T], b.options.Threads), noise: math.Inf(-1),
	}
	if method == nil {
		t.method = taylor.ModelMethod(b.shape.modelsName(b.variables), t.compiled, order)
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

func (t *tierOf[T]) releaseBuffers() {
	for _, e := range t.engines {
		if e != nil {
			taylor.Release(e.bounder)
			taylor.Release(e.points)
		}
	}
}

func (t *tierOf[T]) isRelaxed() bool { return t.method.Name == taylor.RelaxationName }

func (t *tierOf[T]) bits() uint  { return t.numbers.Precision() }
func (t *tierOf[T]) degree() int { return t.order }
func (t *tierOf[T]) open() int64 { return int64(t.fresh.len() + t.inheriting.len()) }

func (t *tierOf[T]) admit(p place, upper *big.Float, at trace) {
	c := &cell[T]{place: make([]T, len(p)), axis: whole, nextAxis: whole, spread: float32(math.Inf(1)), trace: at}
	for i, x := range p {
		t.numbers.SetBig(&c.place[i], x)
	}
	if t.atlas != nil && !slices.ContainsFunc(p[t.variables:], func(r *big.Float) bool { return log2(r) < 0 }) {
		c.charts = t.atlas.root[:]
	}
	t.numbers.setUp(&c.upper, upper)
	t.push(entry[T]{t.numbers.nearest(&c.upper), c})
}

// cellBytes counts an inherited state in full, though cells may share it.
func (t *tierOf[T]) cellBytes(c *cell[T]) int {
	const overhead = 128
	return overhead + (len(c.place)+len(c.state))*t.numbers.bytes()
}

func (t *tierOf[T]) push(e entry[T]) {
	t.bytes += t.cellBytes(e.cell)
	q := &t.fresh
	if e.cell.state != nil || e.cell.charts.areFilled() {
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

// maxOvertakingLoad is how long, in full batches, inheriting cells may keep a more urgent fresh one waiting.
const maxOvertakingLoad = 16

// next is the queue to work on. Cells that inherit are cheap to bound and dear to keep, so they
// go first once they fill a batch; but not for long, as under a poor witness they multiply without end.
// Each queue feeds the other, so depth first it must be the longer stack, or that one could grow without end.
func (t *tierOf[T]) next() *queue[T] {
	switch {
	case len(t.fresh.stack) > len(t.inheriting.stack):
		return &t.fresh
	case t.inheriting.len() >= max(t.reuseLanes, 1) && t.loadSinceFresh < maxOvertakingLoad:
		return &t.inheriting
	}
	return t.urgentQueue()
}

func (t *tierOf[T]) urgentQueue() *queue[T] {
	if t.inheriting.len() > 0 && t.inheriting.urgency() >= t.fresh.urgency() || t.fresh.len() == 0 {
		return &t.inheriting
	}
	return &t.fresh
}

func (t *tierOf[T]) urgency() (float64, bool) {
	return max(t.fresh.urgency(), t.inheriting.urgency()), t.open() > 0
}

// hire returns a worker for a job that is about to be issued.
func (t *tierOf[T]) hire() *worker[T] {
	if len(t.idle) == 0 {
		w := newWorker(t)
		t.workers, t.idle = append(t.workers, w), append(t.idle, w)
	}
	w := t.idle[len(t.idle)-1]
	t.idle = t.idle[:len(t.idle)-1]
	w.follow(t.best)
	w.noise, w.isAlone = t.noise, !t.seeded || t.options.Threads == 1
	return w
}

// release takes in a worker's witness and its work.
func (t *tierOf[T]) release(w *worker[T]) {
	t.commitWitness(w.found)
	t.noise, t.work = w.noise, t.work+w.work
	w.found, w.work = nil, 0
	t.idle = append(t.idle, w)
}

// room returns the lanes of a batch from that queue, and the work of each.
func (t *tierOf[T]) room(q *queue[T]) (lanes int, work Work) {
	switch {
	case q == &t.inheriting:
		return t.reuseLanes, t.reuseWork
	case t.cells < explorationPeriod:
		return t.earlyLanes, t.cellWork
	}
	return t.lanes, t.cellWork
}

func (t *tierOf[T]) fillsBatch() bool {
	q := t.next()
	lanes, _ := t.room(q)
	return 2*q.len() >= lanes
}

func (t *tierOf[T]) batch() *job {
	w, q := t.hire(), t.next()
	room, work := t.room(q)
	load := float64(min(1, Work(room)*work/(Work(t.lanes)*t.cellWork)))
	if t.loadSinceFresh += load; q == &t.fresh {
		t.loadSinceFresh = 0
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
	// The bounds may be read before the job is committed, and these cells are in no one's hands.
	t.takeClosed(w)
	w.makesModels = q == &t.fresh
	if w.writesPages = w.makesModels && t.atlas != nil && t.hasRoomForPages(); w.writesPages {
		t.models += 2 * int64(len(w.held))
	}
	if len(w.held) > 0 && t.record != nil {
		t.branch(w)
	}
	return &job{compute: w.process, commit: func() { t.collect(w) }, load: load}
}

// branch gives a node to each lane that the worker is about to bound.
func (t *tierOf[T]) branch(w *worker[T]) {
	model := t.record.number(certificate.Setting{Precision: t.bits() + checkerGuard, Order: t.order, Method: t.method.Name})
	w.firstNode = t.record.nodes.count
	for _, c := range w.held {
		if c.state == nil {
			t.record.branch(c.node, c.axis, model)
		} else {
			t.record.branch(c.node, c.axis, 0)
		}
	}
	if t.record.nodes.count > maxNodes {
		t.stop(cutoff.CertificateFull)
	}
}

// takeClosed takes in the bound on the cells that a worker has closed.
func (t *tierOf[T]) takeClosed(w *worker[T]) {
	if w.hasClosed && !t.closedWhole {
		t.closed = number.Max(t.closed, t.toBig(&w.closedUpper))
	}
	w.hasClosed = false
}

// collect takes in what a worker has made of its cells.
func (t *tierOf[T]) collect(w *worker[T]) {
	if len(w.held) > 0 {
		t.cells += int64(len(w.parents))
		t.precision = max(t.precision, t.bits())
	}
	t.release(w)
	t.takeClosed(w)
	for _, id := range w.closedNodes {
		t.record.close(id)
	}
	for _, e := range w.opened {
		if e.cell.nextAxis != whole {
			t.push(entry[T]{e.priority, t.splitOff(w, e.cell)})
		}
		t.push(e)
	}
	for _, s := range w.stuck {
		t.unstick(t.placeOf(s.cell), t.toBig(&s.cell.upper), s.cell.trace, t.bits(), s.need)
	}
	w.recycle(w.held)
	w.held, w.opened, w.stuck, w.closedNodes = w.held[:0], w.opened[:0], w.stuck[:0], w.closedNodes[:0]
}

// splitOff makes c its own lower half, and returns the upper. Both keep the bound of the whole.
func (t *tierOf[T]) splitOff(w *worker[T], c *cell[T]) *cell[T] {
	upper, v := w.newCell(), int(c.axis)
	if t.record != nil {
		c.node = t.record.branch(c.node, c.axis, 0)
	}
	if c.charts != nil {
		c.charts, upper.charts = c.charts[:2], c.charts[2:]
	}
	c.axis, c.nextAxis = c.nextAxis, whole
	upper.axis, upper.nextAxis, upper.stalls, upper.spread = c.axis, whole, c.stalls, c.spread
	upper.trace = trace{c.node + 1, c.source}
	w.Set(&upper.upper, &c.upper)
	w.move(upper.place, 1, c.place, 1, len(c.place))
	w.halve(&c.place[v], &c.place[t.variables+v], false)
	w.halve(&upper.place[v], &upper.place[t.variables+v], true)
	return upper
}

func (t *tierOf[T]) placeOf(c *cell[T]) place {
	p := make(place, len(c.place))
	for i := range p {
		p[i] = t.numbers.Big(&c.place[i])
	}
	return p
}

func (t *tierOf[T]) withdraw() *stalledCell {
	e := t.urgentQueue().pop()
	t.bytes -= t.cellBytes(e.cell)
	return &stalledCell{t.placeOf(e.cell), t.toBig(&e.cell.upper), e.cell.trace, func() { t.push(e) }}
}

func (t *tierOf[T]) rereadGoal() {
	for _, w := range t.workers {
		w.adopt(t.best)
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
		for _, c := range w.held {
			include(c)
		}
	}
	if greatest == nil {
		return negativeInfinity()
	}
	return t.toBig(greatest)
}
