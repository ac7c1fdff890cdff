package asymptote

import (
	"math"
	"math/big"

	"github.com/minwidth/minwidth/interval"
)

// order is the positive function exp(rate*t) * t^power * log(t)^log.
type order struct{ rate, power, log *big.Rat }

var (
	level       = order{zero, zero, zero}
	linear      = order{zero, one, zero}
	logarithmic = order{zero, zero, one}
)

// compare tells which of o and p is larger in the end.
func (o order) compare(p order) int {
	if c := compareRats(o.rate, p.rate); c != 0 {
		return c
	}
	if c := compareRats(o.power, p.power); c != 0 {
		return c
	}
	return compareRats(o.log, p.log)
}

func (o order) grows() bool { return o.compare(level) > 0 }

func (o order) decays() bool { return o.compare(level) < 0 }

func (o order) times(p order) order {
	return order{addRats(o.rate, p.rate), addRats(o.power, p.power), addRats(o.log, p.log)}
}

func (o order) raise(r *big.Rat) order {
	return order{mulRats(o.rate, r), mulRats(o.power, r), mulRats(o.log, r)}
}

func (o order) over(p order) order { return o.times(p.raise(minusOne)) }

// orderValues encloses o on the half-line. The result must not be changed.
func (h *halfLine) orderValues(o order) *interval.Interval {
	if o.compare(linear) == 0 {
		return h.t
	}
	z := h.between(1, 1)
	if o.rate.Sign() == 0 && o.log.Sign() == 0 {
		return z.Mul(z, h.powInterval(h.t, o.power))
	}
	// log o = rate*t + power*log t + log*log log t, and t times its derivative is
	// rate*t + power + log/log t. Where that has one sign, o is largest or least at the start.
	trend := h.interval().Mul(h.rat(o.rate), h.t)
	trend.Add(trend, h.rat(o.power)).Add(trend, z.Quo(h.rat(o.log), h.interval().Log(h.t)))
	exponent := h.interval()
	factor := h.rat(h.start)
	for _, r := range []*big.Rat{o.rate, o.power, o.log} {
		exponent.Add(exponent, z.Mul(h.rat(r), factor))
		factor.Log(factor)
	}
	change := h.interval().SetEntire()
	if trend.Hi().Sign() <= 0 {
		change = h.between(math.Inf(-1), 0)
	} else if trend.Lo().Sign() >= 0 {
		change = h.between(0, math.Inf(1))
	}
	return z.Exp(exponent.Add(exponent, change))
}
