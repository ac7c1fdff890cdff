package interval

import "sync"

var intervals = sync.Pool{New: func() any { return new(Interval) }}

// borrow returns a temporary of unspecified value, to be released after use.
func borrow(prec uint) *Interval {
	return intervals.Get().(*Interval).setEntire(false).setPrec(prec)
}

func (z *Interval) release() { intervals.Put(z) }

// stage returns the place to write the ends of a result of x and y: z itself, or a
// temporary if z is one of them. It is paired with commit.
func (z *Interval) stage(x, y *Interval) *Interval {
	out := z
	if z == x || z == y {
		out = borrow(z.Prec())
	}
	out.begin(x.undefined || y.undefined)
	return out
}

func (z *Interval) commit(out *Interval) *Interval {
	if out == z {
		return z.finish()
	}
	z.Set(out)
	out.release()
	return z
}
