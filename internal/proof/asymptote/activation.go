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
	x := h.values(u)
	direction := side(x)
	_, exponential := act.Exponential()
	if exponential && direction > 0 || act.Kind() == activation.LeakyReLU && direction != 0 {
		return h.onAsymptote(act, u, direction)
	}
	if act.Kind() == activation.Tanh && h.vanishes(u) {
		return h.nearIdentity(u)
	}
	if x.Lo().IsInf() == x.Hi().IsInf() {
		return bounded(act.Enclose(x, x))
	}
	// This holds on the wrong side of a bend too, so a start that is too near costs only tightness.
	towards := 1
	if x.Lo().IsInf() {
		towards = -1
	}
	line := h.onAsymptote(act, u, towards)
	if !h.coarse && direction == towards {
		if residual, ok := h.residual(act, h.scale(u, exactly(big.NewRat(int64(towards), 1))), towards); ok {
			return h.add(line, residual)
		}
	}
	return h.add(line, bounded(act.Residual(h.interval(), x, towards)))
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

func (h *halfLine) onAsymptote(act activation.Activation, u expansion, direction int) expansion {
	line := act.Asymptote(direction)
	return h.add(h.scale(u, exactly(line.Slope)), constant(line.Intercept))
}

// residual returns a smooth activation minus its asymptote, at direction*distance with
// distance ≥ 0, in a form that keeps its exponential decay.
func (h *halfLine) residual(act activation.Activation, distance expansion, direction int) (expansion, bool) {
	decay := func(rate *big.Rat) expansion { return h.exp(h.scale(distance, exactly(mulRats(rate, minusOne)))) }
	// logistic is w/(1+w), with the opposite sign to direction.
	logistic := func(w expansion) expansion {
		divisor := h.interval().Add(h.values(w), h.rat(one))
		return h.scale(w, within(divisor.Quo(h.interval().SetInt64(int64(-direction)), divisor)))
	}
	if e, ok := act.Exponential(); ok { // direction is negative: the other side is exactly linear
		return h.scale(decay(e.Rate), exactly(e.Scale)), true
	}
	switch two := big.NewRat(2, 1); act.Kind() {
	case activation.Sigmoid:
		return logistic(decay(one)), true
	case activation.Tanh:
		return h.scale(logistic(decay(two)), exactly(two)), true
	case activation.Softplus:
		sharpness := act.Params()[0]
		return h.scale(h.log(h.add(constant(one), decay(sharpness))), h.raise(exactly(sharpness), minusOne)), true
	case activation.GELU, activation.GELUTanh:
		// At distance d the residual is -d*Φ(-d), and d*Φ(-d) ≤ d*exp(-d²/2)/2 ≤ 1.11*exp(-d).
		// In the tanh form it is at most d*exp(-1.59d) ≤ 0.63*exp(-d).
		return h.scale(decay(one), within(h.between(-2, 0))), true
	case activation.Identity, activation.ReLU, activation.LeakyReLU, activation.ELU, activation.CELU, activation.SELU,
		activation.HardTanh, activation.ReLU6, activation.Clip:
		// handled above
	}
	return nil, false
}

func (h *halfLine) erf(u expansion) expansion {
	x := h.values(u)
	if side(x) == 0 || x.IsBounded() {
		return h.onValues((*interval.Interval).Erf, u)
	}
	if side(x) < 0 {
		return h.neg(h.erfOfPositive(h.neg(u)))
	}
	return h.erfOfPositive(u)
}

// erfOfPositive uses 0 ≤ erfc(u) ≤ exp(-u²) ≤ exp(1/4 - u).
func (h *halfLine) erfOfPositive(u expansion) expansion {
	return h.add(constant(one), h.scale(h.exp(h.neg(u)), within(h.between(-1.3125, 0))))
}
