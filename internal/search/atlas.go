package search

import "sync/atomic"

// Atlas keeps the models that one search makes in float64, for another of the same graph and box. The
// two ends of a range would otherwise make nearly the same ones. The searches must take turns. The
// zero value is empty.
type Atlas struct {
	root chart
}

// chart is a cell's place in an atlas.
type chart struct {
	// page is nil until the cell has been modelled.
	page atomic.Pointer[page]
}

// page is a modelled cell. Every search halves it in the same way, so as to come to the same cells.
type page struct {
	state  []float64
	axis   int32
	halves [2]chart
}

// charts are those of the lanes that a cell becomes: its own if it is whole, or else its halves'. They
// are nil if the cell is not in an atlas.
type charts [2]*chart

// areFilled reports whether the lanes need no new models.
func (c charts) areFilled() bool {
	return c[0] != nil && c[0].page.Load() != nil && (c[1] == nil || c[1].page.Load() != nil)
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
	c := parent.charts[w.half(lane)]
	if c == nil {
		return nil
	}
	if c.page.Load() == nil && w.writesPages {
		state := w.bounder.State(lane)
		c.page.Store(&page{state: *any(&state).(*[]float64), axis: w.axis(s, lane, parent.stalls)})
	}
	return c.page.Load()
}

// hasRoomForPages keeps the pages of each search within a quarter of the memory of its queues.
func (t *tierOf[T]) hasRoomForPages() bool {
	const overhead = 96
	pageBytes := overhead + t.numbers.bytes()*t.shape.outputs*monomials(t.variables, t.order)
	return t.models*int64(pageBytes) < int64(t.options.QueueBytes/4)
}
