package search

// cell is an open part of the box.
type cell[T any] struct {
	// upper bounds the excess on the cell, and may be lost.
	upper T
	// place has the centres and then the radii.
	place []T
	// state, if not nil, is what the cell's parts inherit from it or from an ancestor.
	state []T
	// charts are nil if there is a state.
	charts charts
	// axis is the variable along which to halve the cell, or whole.
	axis int32
	// nextAxis is that of the halves if they are not worth bounding, and otherwise whole.
	nextAxis int32
	// stalls counts the splits since the spread last fell to half of what it was then.
	stalls int32
	spread float32
	trace
}

// whole marks a cell that is to be enclosed as it is.
const whole = -1

type entry[T any] struct {
	// priority is about the cell's bound.
	priority float64
	cell     *cell[T]
}

// queue yields the cell with the greatest bound first. Cells on its stack come before all
// others, last in first out, which keeps the queue from growing.
type queue[T any] struct {
	heap, stack []entry[T]
	atMost      func(a, b *T) bool
}

func (q *queue[T]) len() int { return len(q.heap) + len(q.stack) }

// before orders by priority, and exactly where priorities cannot tell.
func (q *queue[T]) before(a, b entry[T]) bool {
	if a.priority != b.priority {
		return a.priority > b.priority
	}
	return q.atMost(&b.cell.upper, &a.cell.upper) && !q.atMost(&a.cell.upper, &b.cell.upper)
}

func (q *queue[T]) push(e entry[T], depthFirst bool) {
	if depthFirst {
		q.stack = append(q.stack, e)
		return
	}
	q.heap = append(q.heap, e)
	q.siftUp(len(q.heap)-1, e)
}

// siftUp puts e at the hole i or above it.
func (q *queue[T]) siftUp(i int, e entry[T]) {
	for i > 0 && q.before(e, q.heap[(i-1)/2]) {
		q.heap[i] = q.heap[(i-1)/2]
		i = (i - 1) / 2
	}
	q.heap[i] = e
}

func (q *queue[T]) pop() entry[T] {
	if len(q.stack) > 0 {
		return takeLast(&q.stack)
	}
	top := q.heap[0]
	last := takeLast(&q.heap)
	if n := len(q.heap); n > 0 {
		// The hole sinks to a leaf, which takes half the comparisons of sinking an entry.
		i := 0
		for child := 1; child < n; child = 2*i + 1 {
			if child+1 < n && q.before(q.heap[child+1], q.heap[child]) {
				child++
			}
			q.heap[i], i = q.heap[child], child
		}
		q.siftUp(i, last)
	}
	return top
}

func takeLast[T any](entries *[]entry[T]) entry[T] {
	n := len(*entries) - 1
	last := (*entries)[n]
	(*entries)[n], *entries = entry[T]{}, (*entries)[:n]
	return last
}
