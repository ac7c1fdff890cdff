package graph

import "math/big"

// MaxExactBits is the length of a numerator or denominator past which
// [Graph.At] gives up an exact value for an enclosure.
const MaxExactBits = 1 << 14

// exactSum adds products of rationals over one common denominator. That
// denominator soon divides by those of all the terms, so it takes a GCD only
// now and then, where big.Rat takes two for each term.
type exactSum struct {
	num, den                     big.Int
	termNum, termDen, ratio, gcd big.Int
}

func (s *exactSum) set(r *big.Rat) {
	s.num.Set(r.Num())
	s.den.Set(r.Denom())
}

// addProduct adds x*y, and reports whether the sum is still of moderate size.
func (s *exactSum) addProduct(x, y *big.Rat) bool {
	s.termDen.Mul(x.Denom(), y.Denom())
	s.termNum.Mul(x.Num(), y.Num())
	if max(s.termNum.BitLen(), s.termDen.BitLen()) > MaxExactBits {
		return false
	}
	if _, rest := s.ratio.QuoRem(&s.den, &s.termDen, &s.gcd); rest.Sign() != 0 {
		s.gcd.GCD(nil, nil, &s.termDen, rest)
		s.ratio.Quo(&s.den, &s.gcd)
		growth := s.termDen.Quo(&s.termDen, &s.gcd)
		s.num.Mul(&s.num, growth)
		s.den.Mul(&s.den, growth)
	}
	s.num.Add(&s.num, s.termDen.Mul(&s.termNum, &s.ratio))
	return max(s.num.BitLen(), s.den.BitLen()) <= MaxExactBits
}

func (s *exactSum) rat() *big.Rat { return new(big.Rat).SetFrac(&s.num, &s.den) }
