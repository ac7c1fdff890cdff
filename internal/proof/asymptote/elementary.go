package asymptote

import (
	"math"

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

// nearIdentity holds sin(u), tanh(u) and atan(u), each of which is u - θu³/3 for a θ in [0,1].
func (h *halfLine) nearIdentity(u expansion) expansion {
	return h.add(u, h.scale(h.mul(u, h.mul(u, u)), within(h.between(-0.375, 0))))
}

func (h *halfLine) tangentToIdentity(f enclosure, u expansion) expansion {
	if h.vanishes(u) {
		return h.nearIdentity(u)
	}
	return h.onValues(f, u)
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
