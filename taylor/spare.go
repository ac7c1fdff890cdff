package taylor

import (
	"math/bits"
	"sync"
)

// spareClasses are the powers of two, in lanes, of the buffers that pass from one encloser to the next.
// Fresh memory costs page faults, which for a short search are as dear as its arithmetic.
const spareClasses = 18

// spare holds a *[]float64 for each buffer. Big floats own more memory than their lanes, and are not kept.
var spare [spareClasses]sync.Pool

func classOf(n int) int { return bits.Len(uint(n - 1)) }

// borrow returns at least n > 0 lanes with arbitrary contents.
func borrow[T any](n int) []T {
	class := classOf(n)
	if _, isFloat := any(*new(T)).(float64); !isFloat || class >= spareClasses {
		return make([]T, n)
	}
	if lanes, found := spare[class].Get().(*[]T); found {
		return *lanes
	}
	return make([]T, 1<<class)
}

// giveBack takes buffers from borrow, to which no reference may remain.
func giveBack[T any](buffers [][]T) {
	floats, _ := any(buffers).([][]float64)
	for _, lanes := range floats {
		if class := classOf(cap(lanes)); lanes != nil && class < spareClasses {
			spare[class].Put(new(lanes[:cap(lanes)]))
		}
	}
}

// Release hands the buffers of a [Bounder] or an [Evaluator] on to others, if it has any to spare. That
// frees all that it returned before. It can still be used.
func Release(user any) {
	if u, ok := user.(interface{ releaseBuffers() }); ok {
		u.releaseBuffers()
	}
}

func (e *Encloser[T]) releaseBuffers() {
	for _, result := range e.problem.results {
		e.discard(int(result.Node))
	}
	e.pool.empty()
	e.kept.empty()
	e.keptRanges.empty()
	e.machine.lanes.empty()
	if e.splitter != nil && e.splitter.inner != e {
		e.splitter.inner.releaseBuffers()
	}
}
