package interval

import (
	"math/big"
	"sync"
)

// smallBits is the promise |t| < 2^-smallBits about a polynomial's argument.
const smallBits = reducedBits - 1

// polynomial is f(t) = t·S(t), where S(t) = Σ c_k (±t)^k and 1 = c_0 ≥ 2c_1, with the c_k
// positive and falling. For small t, S is within 2^-22 of 1, and |S'| < 1.
type polynomial struct {
	w           int
	alternating bool
	// coefficients gives c_k rounded down to w-droppedBits(k) fraction bits.
	coefficients func() []big.Int
}

// droppedBits is how many bits term k can do without, being multiplied by t^k.
func droppedBits(k int) int { return k * smallBits &^ 63 }

// expm1Polynomial has c_k = 1/(k+1)!. Nested floors of quotients equal a single floor.
func expm1Polynomial(w int) polynomial {
	return newPolynomial(w, false, func(c, _, count *big.Int) { c.Quo(c, count) })
}

// log1pPolynomial has c_k = 1/(k+1).
func log1pPolynomial(w int) polynomial {
	return newPolynomial(w, true, func(c, one, count *big.Int) { c.Quo(one, count) })
}

// newPolynomial takes the step that turns c_(k-1) into c_k, given 1 and count = k+1.
func newPolynomial(w int, alternating bool, step func(c, one, count *big.Int)) polynomial {
	return polynomial{w, alternating, sync.OnceValue(func() []big.Int {
		one := new(big.Int).Lsh(big.NewInt(1), uint(w))
		c := new(big.Int).Set(one)
		all := make([]big.Int, (w+smallBits-1)/smallBits)
		for k := range all {
			step(c, one, big.NewInt(int64(k+1)))
			all[k].Rsh(c, uint(droppedBits(k)))
		}
		return all
	})}
}

// accepts reports whether t is small enough for evaluate.
func (p *polynomial) accepts(t *big.Int) bool { return t.BitLen() <= p.w-smallBits }

// evaluate sets s.value to s.value·S(t) for t = s.arg and |s.value| ≤ 1, and returns a
// bound on the error in units.
//
// Step k of Horner's rule rounds the coefficient, t (against a sum below 2) and the
// product: 4 of its own coarser units. These are then multiplied by t^k, which leaves at
// most 4 units. With |t|^n ≤ 2^-w the omitted terms are below 2, and the last product adds 1.
// No sum is negative, because the rounded coefficients still fall.
func (p *polynomial) evaluate(s *workspace) int64 {
	t, c := &s.arg, p.coefficients()
	leadingZeros := p.w - t.BitLen()
	n := (p.w + leadingZeros - 1) / leadingZeros
	subtract := (t.Sign() < 0) != p.alternating

	s.sum.Set(&c[n-1])
	for k := n - 2; k >= 0; k-- {
		s.product.Mul(&s.sum, s.truncated(t, droppedBits(k)))
		term := s.truncated(&s.product, p.w-droppedBits(k+1))
		if subtract {
			s.sum.Sub(&c[k], term)
		} else {
			s.sum.Add(&c[k], term)
		}
	}
	s.product.Mul(&s.sum, &s.value)
	s.value.Set(s.truncated(&s.product, p.w))
	if s.product.Sign() < 0 {
		s.value.Neg(&s.value)
	}
	return int64(4*n + 3)
}

// isSmall reports whether a finite, non-zero x is below 2^-reducedBits in size.
func isSmall(x *big.Float) bool { return x.MantExp(nil) <= -reducedBits }

// encloseSmall encloses f(x), to full relative accuracy, for an x that isSmall.
// Truncating x costs a unit in S, and truncating its mantissa costs two in the product.
func (p *polynomial) encloseSmall(z *Interval, x *big.Float, s *workspace) {
	exp := x.MantExp(nil)
	s.toFixed(&s.arg, x, p.w)
	s.toFixed(&s.value, x, p.w-exp)
	s.enclose(z, p.evaluate(s)+3, exp-p.w)
}
