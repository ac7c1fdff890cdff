package taylor

// arena hands out slices in stack order, so that a batch allocates nothing once warm.
type arena[T any] struct {
	chunks [][]T
	position
}

type position struct{ chunk, used int }

// Chunks start at this many lanes, and double so many times.
const firstChunk, doublings = 512, 6

// take returns n lanes with arbitrary contents.
func (a *arena[T]) take(n int) []T {
	if a.chunk >= len(a.chunks) || a.used+n > len(a.chunks[a.chunk]) {
		a.advance(n)
	}
	start := a.used
	a.used += n
	return a.chunks[a.chunk][start:a.used:a.used]
}

func (a *arena[T]) advance(n int) {
	if a.used > 0 {
		a.position = position{chunk: a.chunk + 1}
	}
	if a.chunk == len(a.chunks) {
		a.chunks = append(a.chunks, nil)
	}
	if len(a.chunks[a.chunk]) < max(n, 1) {
		a.chunks[a.chunk] = borrow[T](max(n, firstChunk<<min(a.chunk, doublings)))
	}
}

// empty gives the memory back. Nothing that was taken may be read again.
func (a *arena[T]) empty() {
	giveBack(a.chunks)
	*a = arena[T]{}
}
