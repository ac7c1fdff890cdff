package number

import (
	"math"
	"math/big"
	"sort"
)

// Simplest returns the number of least denominator in [lo, hi], and of several
// integers the one nearest zero. It needs lo <= hi.
func Simplest(lo, hi *big.Rat) *big.Rat { return choose(lo, hi, simplestPositive) }

// ShortestDecimal returns the decimal with the fewest digits in [lo, hi], and
// of several the one nearest zero; or lo itself if lo == hi. It needs lo <= hi.
func ShortestDecimal(lo, hi *big.Rat) *big.Rat { return choose(lo, hi, shortestPositive) }

// choose reduces a choice from [lo, hi] to the case 0 < lo < hi.
func choose(lo, hi *big.Rat, positive func(lo, hi *big.Rat) *big.Rat) *big.Rat {
	switch {
	case lo.Cmp(hi) >= 0:
		return new(big.Rat).Set(lo)
	case lo.Sign() > 0:
		return positive(lo, hi)
	case hi.Sign() < 0:
		r := positive(new(big.Rat).Neg(hi), new(big.Rat).Neg(lo))
		return r.Neg(r)
	}
	return new(big.Rat)
}

// simplestPositive follows the continued fractions of the ends while they
// agree, and ends with the least term that lies between theirs.
func simplestPositive(lo, hi *big.Rat) *big.Rat {
	a, b := new(big.Int).Set(lo.Num()), new(big.Int).Set(lo.Denom())
	c, d := new(big.Int).Set(hi.Num()), new(big.Int).Set(hi.Denom())
	p, previousP := big.NewInt(1), big.NewInt(0)
	q, previousQ := big.NewInt(0), big.NewInt(1)
	term, product := new(big.Int), new(big.Int)
	for {
		// Take the integer part of a/b off both ends of [a/b, c/d].
		term.QuoRem(a, b, a)
		c.Sub(c, product.Mul(term, d))
		last := a.Sign() == 0 || c.Cmp(d) >= 0
		if last && a.Sign() != 0 {
			term.Add(term, big.NewInt(1))
		}
		p, previousP = previousP.Add(previousP, product.Mul(term, p)), p
		q, previousQ = previousQ.Add(previousQ, product.Mul(term, q)), q
		if last {
			return new(big.Rat).SetFrac(p, q)
		}
		a, b, c, d = d, c, b, a
	}
}

// shortestPositive bisects for the largest power of ten with a multiple in range.
func shortestPositive(lo, hi *big.Rat) *big.Rat {
	fine := magnitude(new(big.Rat).Sub(hi, lo)) - 2
	coarse := magnitude(hi) + 2
	tooCoarse := sort.Search(coarse-fine, func(i int) bool { return roundUp(lo, fine+i).Cmp(hi) > 0 })
	return roundUp(lo, fine+tooCoarse-1)
}

// magnitude is within 1.4 of log10(r), for r > 0.
func magnitude(r *big.Rat) int {
	return int(float64(r.Num().BitLen()-r.Denom().BitLen()) * math.Log10(2))
}

// roundUp returns the least multiple of 10^unit that is at least r > 0.
func roundUp(r *big.Rat, unit int) *big.Rat {
	top := new(big.Int).Mul(r.Num(), pow10(max(-unit, 0)))
	bottom := new(big.Int).Mul(r.Denom(), pow10(max(unit, 0)))
	top.Add(top, bottom).Sub(top, big.NewInt(1))
	return timesPow10(top.Quo(top, bottom), unit)
}
