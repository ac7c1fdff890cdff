package asymptote

import (
	"math"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/interval"
)

type enclosure func(z, x *interval.Interval) *interval.Interval

func (h *halfLine) unknown() expansion { return bounded(h.interval().SetEntire()) }

// onValues returns f(u), keeping only the range of u.
func (h *halfLine) onValues(f enclosure, u expansion) expansion {
	return bounded(f(h.interval(), h.values(u)))
}

// vanishes reports whether u decays and is already small enough for a series to be of use.
func (h *halfLine) vanishes(u expansion) bool {
	return len(u) == 0 || u[0].order.decays() && h.between(-0.5, 0.5).Contains(h.values(u))
}

// nearIdentity is u - θu³/3 for a θ in [0,1], as sin(u), tanh(u) and atan(u) are.
func (h *halfLine) nearIdentity(u expansion) expansion {
	return h.add(u, h.scale(h.mul(u, h.mul(u, u)), within(h.between(-0.375, 0))))
}

// primitive returns the functions that the scale of growth is built from, and those that are
// rewritten in them. It returns false for any other, and where it has nothing to add.
func (h *halfLine) primitive(kind activation.Kind, u expansion) (expansion, bool) {
	switch kind {
	case activation.Exp:
		return h.exp(u), true
	case activation.Expm1:
		return h.sub(h.exp(u), constant(one)), true
	case activation.Log:
		return h.log(u), true
	case activation.Log1p:
		return h.log(h.add(u, constant(one))), true
	case activation.Sqrt:
		return h.power(u, big.NewRat(1, 2)), true
	case activation.Reciprocal:
		return h.power(u, minusOne), true
	case activation.Abs:
		return h.abs(u), true
	case activation.Cbrt:
		if sign := int64(side(h.values(u))); sign != 0 {
			orientation := exactly(big.NewRat(sign, 1))
			return h.scale(h.power(h.scale(u, orientation), big.NewRat(1, 3)), orientation), true
		}
	case activation.Cos:
		if h.vanishes(u) { // 1 - 2 sin²(u/2)
			sin := h.nearIdentity(h.scale(u, exactly(big.NewRat(1, 2))))
			return h.add(constant(one), h.scale(h.power(sin, big.NewRat(2, 1)), exactly(big.NewRat(-2, 1)))), true
		}
	case activation.Sinc:
		if _, nonZero := h.factor(u); nonZero && u[0].order.compare(level) != 0 {
			return h.mul(h.activate(activation.Of(activation.Sin), u), h.power(u, minusOne)), true
		}
	}
	return nil, false
}

// atan2 divides both operands by the faster growth, which leaves the angle alone.
func (h *halfLine) atan2(y, x expansion) expansion {
	if both := slices.Concat(y, x); len(both) > 0 {
		fastest := slices.MaxFunc(both, func(s, t term) int { return s.order.compare(t.order) })
		shrink := term{exactly(one), fastest.order.raise(minusOne)}
		y, x = h.mulTerm(y, shrink), h.mulTerm(x, shrink)
	}
	return bounded(h.interval().Atan2(h.values(y), h.values(x)))
}

func (h *halfLine) abs(u expansion) expansion {
	x := h.values(u)
	switch {
	case side(x) > 0:
		return u
	case side(x) < 0:
		return h.neg(u)
	case u[0].order.compare(level) == 0:
		return bounded(x.Abs(x))
	case u[0].order.grows() && x.Lo().IsInf() != x.Hi().IsInf():
		return h.max(u, h.neg(u))
	}
	return single(within(x.Abs(h.overLeading(u))), u[0].order)
}

func (h *halfLine) max(u, v expansion) expansion {
	lead := h.values(h.sub(u, v))
	switch {
	case side(lead) > 0:
		return u
	case side(lead) < 0:
		return v
	}
	x, y := h.values(u), h.values(v)
	if x.IsBounded() && y.IsBounded() || lead.Lo().IsInf() && lead.Hi().IsInf() {
		return bounded(x.Max(x, y))
	}
	// max(u,v) = v + max(u-v, 0), and one of the two orders makes that last part bounded.
	if lead.Hi().IsInf() {
		v = u
		lead.Neg(lead)
	}
	return h.add(v, bounded(lead.Intersect(lead, h.between(0, math.Inf(1)))))
}
