package interval

import "math/big"

// series is Σ (±1)^k a_k, with a_0 = 1 and a_k = a_(k-1)·u·num/den for (num, den) = ratio(k).
//
// Whoever declares one shows that once a term is below 2^-40, it and all later terms sum
// to at most twice its size; and uses it only for u that bring the terms below 2^-w
// while they still fall by half.
type series struct {
	alternating bool
	ratio       func(k int64) (num, den int64)
}

// sum encloses the series at every point of u, which is bounded and not negative. The
// precision w of z must include guardBits.
//
// It carries a lower and an upper bound of each term in fixed point, rounded down and up
// at every step, so no error needs counting.
func (f series) sum(z, u *Interval) *Interval {
	const lastTermBits = 3 // rounding up keeps the upper bound from reaching 0
	w := z.Prec()
	s := borrowWorkspace()
	defer s.release()
	var uLo, uHi, termLo, termHi, sumLo, sumHi, num, den big.Int
	unit := big.NewInt(1)
	s.toFixed(&uLo, &u.lo, int(w))
	if !s.toFixed(&uHi, &u.hi, int(w)) {
		uHi.Add(&uHi, unit)
	}
	if uHi.Sign() == 0 {
		return z.SetInt64(1)
	}
	// advance rounds down by less than one unit, since nested floors equal a single floor.
	advance := func(term, u *big.Int) {
		s.sum.Mul(s.product.Mul(term, u), &num)
		term.QuoRem(s.sum.Rsh(&s.sum, w), &den, &s.small)
	}

	termLo.Lsh(unit, w)
	termHi.Set(&termLo)
	for k := int64(0); termHi.BitLen() > lastTermBits; k++ {
		if f.alternating && k%2 == 1 {
			sumLo.Sub(&sumLo, &termHi)
			sumHi.Sub(&sumHi, &termLo)
		} else {
			sumLo.Add(&sumLo, &termLo)
			sumHi.Add(&sumHi, &termHi)
		}
		n, d := f.ratio(k + 1)
		num.SetInt64(n)
		den.SetInt64(d)
		advance(&termLo, &uLo)
		advance(&termHi, &uHi)
		termHi.Add(&termHi, unit)
	}
	remainder := termHi.Lsh(&termHi, 1)
	return z.setScaled(sumLo.Sub(&sumLo, remainder), sumHi.Add(&sumHi, remainder), -int(w))
}

// sumOdd encloses x times the series at x², which keeps relative accuracy near 0.
func (f series) sumOdd(z, x *Interval) *Interval {
	factor := borrow(z.Prec()).Sqr(x)
	defer factor.release()
	return z.Mul(f.sum(factor, factor), x)
}
