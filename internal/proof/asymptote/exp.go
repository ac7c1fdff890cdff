package asymptote

import (
	"math"
	"math/big"

	"github.com/minwidth/minwidth/interval"
)

func (h *halfLine) exp(u expansion) expansion {
	// A huge constant would overflow when split from the term that outweighs it in the end.
	const maxConstant = 1 << 20
	lead := term{exactly(one), level}
	var small expansion
	for _, t := range u {
		c := t.coefficient
		switch {
		case t.order.decays():
			small = append(small, t)
		case t.order.compare(linear) == 0 && c.rest == nil:
			lead.order.rate = c.exact
		case t.order.compare(logarithmic) == 0 && c.rest == nil:
			lead.order.power = c.exact
		case t.order.grows(), h.enclose(c).Mag().Cmp(big.NewFloat(maxConstant)) > 0:
			return h.expAtRate(u)
		default:
			lead.coefficient = within(h.interval().Exp(h.enclose(c)))
		}
	}
	factorial := int64(1)
	series := h.series(small, h.interval().Exp(h.towardsZero(small)), func(k int64) *big.Rat {
		factorial *= max(k, 1)
		return big.NewRat(1, factorial)
	})
	return h.mulTerm(series, lead)
}

// expAtRate writes exp(u) as exp(u - g) * exp(g) with g = q*t, or failing that g = q*log t.
// Any q is right; one a little nearer 0 than u is keeps the growth or the decay.
func (h *halfLine) expAtRate(u expansion) expansion {
	q, scale := h.rateAgainst(u, linear), linear
	result := order{q, zero, zero}
	if q.Sign() == 0 {
		q, scale = h.rateAgainst(u, logarithmic), logarithmic
		result = order{zero, q, zero}
	}
	return single(within(h.interval().Exp(h.values(h.sub(u, single(exactly(q), scale))))), result)
}

// rateAgainst returns a power of two between 0 and u/o with the sign of u, or else 0.
func (h *halfLine) rateAgainst(u expansion, o order) *big.Rat {
	const maxExp = 1000
	ratio := h.values(h.mulTerm(u, term{exactly(one), o.raise(minusOne)}))
	exp := ratio.Mig().MantExp(nil)
	if ratio.ContainsZero() || exp < -maxExp {
		return zero
	}
	return new(big.Rat).SetFloat64(math.Ldexp(float64(side(ratio)), min(exp, maxExp)-2))
}

func (h *halfLine) log(f expansion) expansion {
	parts, ok := h.factor(f)
	if !ok || side(h.enclose(parts.lead.coefficient)) < 0 {
		return h.onValues((*interval.Interval).Log, f)
	}
	sum := h.series(parts.small, h.interval().PowInt(parts.reach, -seriesTerms), func(k int64) *big.Rat {
		if k == 0 {
			return zero
		}
		return big.NewRat(k%2*2-1, k)
	})
	c, o := parts.lead.coefficient, parts.lead.order
	if !c.isOne() {
		sum = h.add(sum, bounded(h.interval().Log(h.enclose(c))))
	}
	if o.log.Sign() != 0 {
		// log log t is outside the scale, but lies between 0 and sqrt(log t).
		sum = h.add(sum, single(h.times(exactly(o.log), within(h.between(0, 1))), order{zero, zero, big.NewRat(1, 2)}))
	}
	return h.add(sum, h.add(single(exactly(o.rate), linear), single(exactly(o.power), logarithmic)))
}
