package fit

import (
	"math/big"
	"slices"
)

// Polynomial lists coefficients from the constant term up. Results have no leading zeros.
type Polynomial []Surd

// Add returns p + q.
func (p Polynomial) Add(q Polynomial) Polynomial {
	if len(p) < len(q) {
		p, q = q, p
	}
	sum := append(Polynomial(nil), p...)
	for i, c := range q {
		sum[i] = sum[i].Add(c)
	}
	return sum.trim()
}

func (p Polynomial) trim() Polynomial {
	for len(p) > 0 && p[len(p)-1].Sign() == 0 {
		p = p[:len(p)-1]
	}
	return p
}

// Sub returns p - q.
func (p Polynomial) Sub(q Polynomial) Polynomial { return p.Add(q.Scale(Int(-1))) }

// Scale returns factor·p.
func (p Polynomial) Scale(factor Surd) Polynomial {
	product := make(Polynomial, len(p))
	for i, c := range p {
		product[i] = c.Mul(factor)
	}
	return product.trim()
}

// Mul returns p·q.
func (p Polynomial) Mul(q Polynomial) Polynomial {
	product := slices.Repeat(Polynomial{Int(0)}, len(p)+len(q))
	for i, x := range p {
		for j, y := range q {
			product[i+j] = product[i+j].Add(x.Mul(y))
		}
	}
	return product.trim()
}

// At returns p(s).
func (p Polynomial) At(s Surd) Surd {
	value := Int(0)
	for i := len(p) - 1; i >= 0; i-- {
		value = value.Mul(s).Add(p[i])
	}
	return value
}

// Range is a closed interval. A nil end is infinite, and at most one is nil.
type Range struct{ Lo, Hi *Surd }

// Unfold returns a positive multiple of wⁿ·p(x/w), a polynomial in u. As u runs through
// [0,∞), x/w runs through r, and w is positive.
func (p Polynomial) Unfold(r Range) (unfolded, x, w Polynomial) {
	// With whole numbers throughout, no fraction has to be reduced.
	lo, hi := Polynomial{Int(-1), Int(0)}, Polynomial{Int(1), Int(0)}
	if r.Lo != nil {
		lo = Polynomial{*r.Lo, Int(1)}.whole()
	}
	if r.Hi != nil {
		hi = Polynomial{*r.Hi, Int(1)}.whole()
	}
	if r.Lo == nil {
		lo, hi = hi, lo
	}
	x, w = Polynomial{lo[0], hi[0]}, Polynomial{lo[1], hi[1]}
	power := Polynomial{Int(1)}
	for _, c := range slices.Backward(p.whole()) {
		unfolded = unfolded.Mul(x).Add(power.Scale(c))
		power = power.Mul(w)
	}
	return unfolded, x, w
}

// whole returns a positive multiple of p that has no denominators.
func (p Polynomial) whole() Polynomial {
	for i := 0; i < len(p); i++ {
		if d := p[i].denominator(); d.BitLen() > 1 {
			p = p.Scale(Rat(new(big.Rat).SetInt(d)))
		}
	}
	return p
}

// Signs reports whether p has negative and positive coefficients when it is unfolded.
// Without a negative one, p ≥ 0 on r.
func (p Polynomial) Signs(r Range) (negative, positive bool) {
	unfolded, _, _ := p.Unfold(r)
	for _, c := range unfolded {
		sign := c.Sign()
		negative, positive = negative || sign < 0, positive || sign > 0
	}
	return negative, positive
}
