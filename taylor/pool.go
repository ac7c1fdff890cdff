package taylor

import "math/bits"

// pool lends slices that come back in any order, so that a batch allocates nothing once warm.
type pool[T any] struct {
	// free has a stack of slices for each power of two.
	free [bits.UintSize][][]T
}

// get returns n > 0 lanes with arbitrary contents.
func (p *pool[T]) get(n int) []T {
	class := classOf(n)
	last := len(p.free[class]) - 1
	if last < 0 {
		return borrow[T](1 << class)[:n]
	}
	lanes := p.free[class][last]
	p.free[class] = p.free[class][:last]
	return lanes[:n]
}

// put takes back a slice that begins where one from get did, or nil.
func (p *pool[T]) put(lanes []T) {
	if lanes != nil {
		class := classOf(cap(lanes))
		p.free[class] = append(p.free[class], lanes)
	}
}

// empty gives back the memory that is not lent.
func (p *pool[T]) empty() {
	for _, stack := range p.free {
		giveBack(stack)
	}
	*p = pool[T]{}
}
