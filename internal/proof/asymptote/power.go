package asymptote

import (
	"math/big"

	"github.com/minwidth/minwidth/interval"
)

// seriesTerms is the number of terms of a Taylor series that come before its remainder.
const seriesTerms = 4

// factored is the function lead * (1 + small), which is never 0.
type factored struct {
	lead  term
	small expansion
	// reach holds 1 + θ*small for θ in [0,1], where Lagrange's remainder is taken. It is positive.
	reach *interval.Interval
}

// factor returns false unless the leading term of f outweighs the others on the half-line.
func (h *halfLine) factor(f expansion) (factored, bool) {
	if len(f) == 0 {
		return factored{}, false
	}
	lead := f[0]
	if h.enclose(lead.coefficient).ContainsZero() {
		return factored{}, false
	}
	small := h.mulTerm(f[1:], term{h.raise(lead.coefficient, minusOne), lead.order.raise(minusOne)})
	reach := h.towardsZero(small)
	reach.Add(reach, h.rat(one))
	return factored{lead, small, reach}, reach.Lo().Sign() > 0
}

// towardsZero encloses θ*f for θ in [0,1].
func (h *halfLine) towardsZero(f expansion) *interval.Interval {
	z := h.values(f)
	return z.Hull(z, h.interval())
}

// series returns Σ a(k) u^k for k < seriesTerms, plus a(seriesTerms) * remainder * u^seriesTerms.
// It calls a with k = 0, 1, … in turn.
func (h *halfLine) series(u expansion, remainder *interval.Interval, a func(k int64) *big.Rat) expansion {
	sum, power := constant(a(0)), u
	for k := int64(1); k < seriesTerms; k++ {
		sum, power = h.add(sum, h.scale(power, exactly(a(k)))), h.mul(power, u)
	}
	return h.add(sum, h.scale(power, h.times(exactly(a(seriesTerms)), within(remainder))))
}

// power returns f^r, where r is an integer or f is not negative.
func (h *halfLine) power(f expansion, r *big.Rat) expansion {
	const maxMultiplied = 8
	parts, ok := h.factor(f)
	if ok && (r.IsInt() || side(h.enclose(parts.lead.coefficient)) > 0) {
		binomial := one
		remainder := h.powInterval(parts.reach, addRats(r, big.NewRat(-seriesTerms, 1)))
		series := h.series(parts.small, remainder, func(k int64) *big.Rat {
			if k > 0 {
				binomial = mulRats(binomial, mulRats(addRats(r, big.NewRat(1-k, 1)), big.NewRat(1, k)))
			}
			return binomial
		})
		return h.mulTerm(series, term{h.raise(parts.lead.coefficient, r), parts.lead.order.raise(r)})
	}
	if len(f) == 0 || r.Sign() <= 0 {
		return bounded(h.powInterval(h.values(f), r))
	}
	if r.IsInt() && r.Cmp(big.NewRat(maxMultiplied, 1)) <= 0 && len(f) > 1 && f[0].order.grows() {
		return h.mul(f, h.power(f, addRats(r, minusOne)))
	}
	return single(within(h.powInterval(h.overLeading(f), r)), f[0].order.raise(r))
}

// pow returns base^exponent, where the base is not negative.
func (h *halfLine) pow(base, exponent expansion) expansion {
	if r, ok := exponent.rational(); ok {
		return h.power(base, r)
	}
	if _, nonZero := h.factor(base); nonZero {
		return h.exp(h.mul(exponent, h.log(base)))
	}
	return bounded(h.interval().Pow(h.values(base), h.values(exponent)))
}
