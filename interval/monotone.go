package interval

import "math/big"

// A pointFunc sets z to an enclosure of a function's value at x, or of its limit if x is
// infinite or on the edge of the domain. x is never an end of z.
type pointFunc func(z *Interval, x *big.Float)

// increasing encloses an increasing function on x by its values at the ends.
func (z *Interval) increasing(x *Interval, f pointFunc) *Interval {
	return z.between(x, &x.lo, &x.hi, f)
}

// between encloses a monotone function on x, given the ends where it is least and greatest.
func (z *Interval) between(x *Interval, least, greatest *big.Float, f pointFunc) *Interval {
	undefined := x.undefined
	if x.empty {
		return z.setEmpty(undefined)
	}
	out := z.stage(x, x)
	f(out, least)
	if !x.IsPoint() {
		top := borrow(z.Prec())
		f(top, greatest)
		out.hi.Set(&top.hi)
		top.release()
	}
	out.undefined = undefined
	return z.commit(out)
}

// increasingFrom is increasing for a function defined above edge, and at it if closed.
func (z *Interval) increasingFrom(x *Interval, edge *big.Float, closed bool, f pointFunc) *Interval {
	inside := func(end *big.Float) bool {
		order := end.Cmp(edge)
		return order > 0 || order == 0 && closed
	}
	switch {
	case inside(&x.lo):
		return z.increasing(x, f)
	case !inside(&x.hi):
		return z.setEmpty(true)
	}
	part := borrow(x.Prec()).setEnds(edge, &x.hi, true)
	defer part.release()
	return z.increasing(part, f)
}

// odd evaluates an odd function, given f for positive arguments.
func (z *Interval) odd(x *big.Float, f pointFunc) {
	switch x.Sign() {
	case 0:
		z.SetInt64(0)
	case +1:
		f(z, x)
	default:
		size := borrowFloat(x.Prec(), big.ToZero)
		f(z, size.Neg(x))
		floats.Put(size)
		z.Neg(z)
	}
}

// thinWidth sets width to at least that of x. It reports whether x is more than a point,
// yet no wider than 2^32 units in the last of prec places, so that one evaluation and a
// tangent may serve for both ends.
func (z *Interval) thinWidth(width *big.Float, prec uint) bool {
	if !z.IsBounded() || z.ContainsZero() || z.IsPoint() {
		return false
	}
	SubRounded(width, &z.hi, &z.lo)
	return width.MantExp(nil) <= z.lo.MantExp(nil)-int(prec)+32
}
