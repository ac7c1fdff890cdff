package search

import "sync/atomic"

// Atlas keeps the models that one search makes in float64, for another of the same graph and box. The
// two ends of a range would otherwise make nearly the same ones. The searches must take turns. The
// zero value is empty.
type Atlas struct {
	root [1]chart
}

// chart is a cell's place in an atlas.
type chart struct {
	// page is nil until the cell has been modelled.
	page atomic.Pointer[page]
}

// page is a modelled cell. Every search divides it in the same way, so as to come to the same cells.
type page struct {
	state          []float64
	axis, nextAxis int32
	halves         [2]chart
	quarters       [4]chart
}

// charts are those of the lanes that a cell becomes: its own if it is whole, or else its halves' or its
// quarters'. They are nil if the cell is not in an atlas.
type charts []chart

// areFilled reports whether the lanes need no new models.
func (c charts) areFilled() bool {
	for i := range c {
		if c[i].page.Load() == nil {
			return false
		}
	}
	return c != nil
}

// parts follows the search that came first. If there was none, it takes the quarters where it is asked to.
func (p *page) parts(skipsHalves bool) (parts charts, nextAxis int32) {
	if charts(p.quarters[:1]).areFilled() || skipsHalves && p.nextAxis != whole && !charts(p.halves[:1]).areFilled() {
		return p.quarters[:], p.nextAxis
	}
	return p.halves[:], whole
}

// half is 1 for a lane that is the upper half of its parent.
func (w *worker[T]) half(lane int) int {
	if lane > 0 && w.parents[lane-1] == w.parents[lane] {
		return 1
	}
	return 0
}

// stateOf is what a lane is bounded from, in a batch that makes no models.
func (w *worker[T]) stateOf(lane int) []T {
	parent := w.parents[lane]
	if parent.state != nil {
		return parent.state
	}
	return *any(&parent.charts[w.half(lane)].page.Load().state).(*[]T)
}

// pageOf returns the page of a lane that has a model of its own, and writes it if it is new. It
// returns nil if the cell is not in an atlas, or that has no room.
func (w *worker[T]) pageOf(lane int, s magnitudes) *page {
	parent := w.parents[lane]
	if parent.charts == nil {
		return nil
	}
	c := &parent.charts[w.half(lane)]
	if c.page.Load() == nil && w.writesPages {
		state, axis := w.bounder.State(lane), w.axis(s, lane, parent.stalls)
		next := w.axisOfHalves(s, lane, axis, parent.stalls)
		c.page.Store(&page{state: *any(&state).(*[]float64), axis: axis, nextAxis: next})
	}
	return c.page.Load()
}

// hasRoomForPages keeps the pages of each search within a quarter of the memory of its queues.
func (t *tierOf[T]) hasRoomForPages() bool {
	const overhead = 128
	pageBytes := overhead + t.numbers.bytes()*t.shape.outputs*monomials(t.variables, t.order)
	return t.models*int64(pageBytes) < int64(t.options.QueueBytes/4)
}
