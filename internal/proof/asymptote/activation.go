package asymptote

import (
	"math/big"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/interval"
)

func (h *halfLine) activate(act activation.Activation, u expansion) expansion {
	if r, ok := u.rational(); ok {
		if value, ok := act.At(r); ok {
			return constant(value)
		}
	}
	if low, high, ok := act.Clamp(); ok {
		if clamped, ok := h.clamp(u, low, high); ok {
			return clamped
		}
	}
	if result, ok := h.primitive(act.Kind(), u); ok {
		return result
	}
	if act.NearIdentity() && h.vanishes(u) {
		return h.nearIdentity(u)
	}
	x := h.values(u)
	if tail, ok := h.onTail(act, x, side(x)); ok && tail.Straight() {
		return h.onLine(tail.Line, u)
	}
	if _, settles := act.Tail(+1); !settles {
		// A formula follows growth and decay, but is looser than the enclosure on a mere interval.
		if f, ok := act.Formula(); ok && (!x.IsBounded() || len(u) > 0 && u.hasExactLimit()) {
			return h.spell(f, u)
		}
		return bounded(act.Enclose(x, x))
	}
	if x.Lo().IsInf() == x.Hi().IsInf() {
		return bounded(act.Enclose(x, x))
	}
	// This holds on the wrong side of a bend too, so a start that is too near costs only tightness.
	towards := 1
	if x.Lo().IsInf() {
		towards = -1
	}
	line := h.onLine(act.Asymptote(towards), u)
	if tail, ok := h.onTail(act, x, towards); ok && !tail.Straight() && (!h.coarse || act.IsElementary()) {
		decay := h.spell(tail.Decay(), h.scale(u, exactly(big.NewRat(int64(towards), 1))))
		factor := exactly(tail.Low)
		if tail.Low.Cmp(tail.High) != 0 {
			factor = within(h.interval().Hull(h.rat(tail.Low), h.rat(tail.High)))
		}
		return h.add(line, h.scale(decay, factor))
	}
	return h.add(line, bounded(act.Residual(h.interval(), x, towards)))
}

// hasExactLimit reports whether f, which is bounded and not 0, tends to a known rational.
func (f expansion) hasExactLimit() bool { return f[0].order.decays() || f[0].coefficient.rest == nil }

// onTail returns the tail of act in a direction, if all of x is on that side of 0 and in the tail.
func (h *halfLine) onTail(act activation.Activation, x *interval.Interval, direction int) (activation.Tail, bool) {
	tail, ok := act.Tail(direction)
	if !ok || direction == 0 || side(x) != direction {
		return tail, false
	}
	return tail, tail.From == nil || tail.From.Sign() <= 0 || x.Mig().Cmp(h.rat(tail.From).Hi()) >= 0
}

// clamp returns false unless u stays on one piece.
func (h *halfLine) clamp(u expansion, low, high *big.Rat) (expansion, bool) {
	aboveLow, aboveHigh := 1, -1
	if low != nil {
		aboveLow = h.compare(u, constant(low))
	}
	if high != nil {
		aboveHigh = h.compare(u, constant(high))
	}
	switch {
	case aboveLow < 0:
		return constant(low), true
	case aboveHigh > 0:
		return constant(high), true
	}
	return u, aboveLow > 0 && aboveHigh < 0
}

func (h *halfLine) onLine(line activation.Line, u expansion) expansion {
	return h.add(h.scale(u, exactly(line.Slope)), constant(line.Intercept))
}

func (h *halfLine) spell(f activation.Formula, u expansion) expansion {
	return activation.Evaluate[expansion](f, speller{h}, u)
}

// speller turns the steps of a formula into expansions.
type speller struct{ h *halfLine }

func (s speller) Number(r *big.Rat) expansion  { return constant(r) }
func (s speller) Pi() expansion                { return bounded(s.h.interval().SetPi()) }
func (s speller) Add(u, v expansion) expansion { return s.h.add(u, v) }
func (s speller) Mul(u, v expansion) expansion { return s.h.mul(u, v) }
func (s speller) Square(v expansion) expansion { return s.h.power(v, big.NewRat(2, 1)) }

func (s speller) Affine(v expansion, scale, shift *big.Rat) expansion {
	return s.h.onLine(activation.Line{Slope: scale, Intercept: shift}, v)
}

func (s speller) Apply(f activation.Activation, v expansion) expansion { return s.h.activate(f, v) }
