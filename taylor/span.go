package taylor

import (
	"math/big"

	"github.com/minwidth/minwidth/interval"
)

// span holds, in each lane, a real number from low to high. Unlike a ball it can have an exact
// end, and one end may be lost while the other still holds.
type span[T any] struct{ low, high []T }

func (m *machine[T]) spanOf(b ball[T]) span[T] { return span[T]{m.lower(b), m.upper(b)} }
func (m *machine[T]) ballOf(s span[T]) ball[T] { return m.between(s.low, s.high) }

// isPoint reports that both ends are the very same vector.
func (s span[T]) isPoint() bool { return &s.low[0] == &s.high[0] }

func (m *machine[T]) lastingSpan(s span[T]) span[T] {
	return span[T]{m.lasting(s.low), m.lasting(s.high)}
}

// spanAround returns a lasting span that holds x. An end that the arithmetic can hold is exact,
// and an infinite one is nil.
func (m *machine[T]) spanAround(x *interval.Interval) span[T] {
	end := func(exact *big.Float, outward func(a, b []T) []T) []T {
		if exact.IsInf() {
			return nil
		}
		v := make([]T, m.block)
		m.arithmetic.SetBig(&v[0], exact)
		if rounded := m.arithmetic.Big(&m.repeatFirst(v)[0]); rounded == nil {
			return nil
		} else if rounded.Cmp(exact) != 0 {
			m.copyTo(v, outward(v, m.mulAddUp(v, m.unit, m.tiny)))
		}
		return v
	}
	return span[T]{end(x.Lo(), m.subDown), end(x.Hi(), m.addUp)}
}

// spanBetween is spanAround for rational ends, where nil is infinite.
func (m *machine[T]) spanBetween(low, high *big.Rat) span[T] {
	var s span[T]
	if low != nil {
		s.low = m.rationalSpan(low).low
	}
	if high != nil {
		s.high = m.rationalSpan(high).high
	}
	return s
}

// rationalSpan returns a lasting span round r, whose ends are lost if r overflows.
func (m *machine[T]) rationalSpan(r *big.Rat) span[T] {
	b := m.rational(r)
	if m.allAtMost(b.rad, m.zero) {
		return span[T]{b.mid, b.mid}
	}
	return m.lastingSpan(m.spanOf(b))
}

// confined moves both ends of x into limits, whose own ends may be nil. A lost end becomes the limit.
func (m *machine[T]) confined(x, limits span[T]) span[T] {
	if limits.low != nil {
		x = span[T]{m.pick(limits.low, x.low, x.low, limits.low), m.max(x.high, limits.low)}
	}
	if limits.high != nil {
		x = span[T]{m.min(x.low, limits.high), m.tighter(x.high, limits.high)}
	}
	return x
}

func (m *machine[T]) hull(a, b span[T]) span[T] {
	return span[T]{m.min(a.low, b.low), m.max(a.high, b.high)}
}

// pickSpan is then where a ≤ b, and otherwise elsewhere.
func (m *machine[T]) pickSpan(a, b []T, then, otherwise span[T]) span[T] {
	return span[T]{m.pick(a, b, then.low, otherwise.low), m.pick(a, b, then.high, otherwise.high)}
}

// joined takes what holds left and right of a joint, as far as x reaches those sides. A side that x
// only touches is left out, unless x is no more than the joint.
func (m *machine[T]) joined(left, right, joint, x span[T]) span[T] {
	both := m.hull(left, right)
	both = m.pickSpan(x.high, joint.low, m.pickSpan(joint.low, x.low, both, left), both)
	return m.pickSpan(joint.high, x.low, m.pickSpan(x.high, joint.high, both, right), both)
}

// widened charges one rounding to each end.
func (m *machine[T]) widened(low, high []T) span[T] {
	return span[T]{m.subDown(low, m.mulUp(low, m.unit)), m.addUp(high, m.mulUp(high, m.unit))}
}

func (m *machine[T]) spanNeg(a span[T]) span[T] { return span[T]{m.neg(a.high), m.neg(a.low)} }

func (m *machine[T]) spanAdd(a, b span[T]) span[T] {
	return span[T]{m.subDown(a.low, m.neg(b.low)), m.addUp(a.high, b.high)}
}

// spanMul widens only the least and the greatest rounded product, since widening keeps their order.
func (m *machine[T]) spanMul(a, b span[T]) span[T] {
	p, q := m.mul(a.low, b.low), m.mul(a.low, b.high)
	if !a.isPoint() {
		r, s := m.mul(a.high, b.low), m.mul(a.high, b.high)
		return m.widened(m.min(m.min(p, q), m.min(r, s)), m.max(m.max(p, q), m.max(r, s)))
	}
	return m.widened(m.min(p, q), m.max(p, q))
}

// spanAbs is exact.
func (m *machine[T]) spanAbs(a span[T]) span[T] {
	low := m.max(a.low, m.neg(a.high))
	return span[T]{m.pick(m.zero, low, low, m.zero), m.max(m.abs(a.low), m.abs(a.high))}
}

func (m *machine[T]) spanSquare(a span[T]) span[T] {
	a = m.spanAbs(a)
	return m.confined(m.widened(m.mul(a.low, a.low), m.mul(a.high, a.high)), span[T]{low: m.zero})
}

// spanInverse is lost where a has 0 inside it.
func (m *machine[T]) spanInverse(a span[T]) span[T] {
	inverse := m.widened(m.div(m.one, a.high), m.div(m.one, a.low))
	return m.pickSpan(m.zero, a.low, inverse, m.pickSpan(a.high, m.zero, inverse, span[T]{m.lost, m.lost}))
}

// factor is a rational constant to multiply by.
type factor[T any] struct {
	size     span[T]
	negative bool
	// unit says that the size is 1.
	unit bool
}

func (m *machine[T]) factor(r *big.Rat) factor[T] {
	size := new(big.Rat).Abs(r)
	return factor[T]{m.rationalSpan(size), r.Sign() < 0, size.Cmp(big.NewRat(1, 1)) == 0}
}

// spanScale keeps the ends apart, so that a lost one does not lose the other.
func (m *machine[T]) spanScale(a span[T], k factor[T]) span[T] {
	if k.negative {
		a = m.spanNeg(a)
	}
	switch {
	case k.unit:
		return a
	case k.size.isPoint():
		return m.widened(m.mul(a.low, k.size.low), m.mul(a.high, k.size.low))
	}
	return span[T]{m.spanMul(span[T]{a.low, a.low}, k.size).low, m.spanMul(span[T]{a.high, a.high}, k.size).high}
}
