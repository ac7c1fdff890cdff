package piecewise

import (
	"math"
	"math/big"
)

// big.Rat reduces each result by a full GCD, which costs far more than the operation. Here
// only the factors that can cancel are looked for (Knuth, Seminumerical Algorithms, 4.5.1),
// and the denominators of binary and decimal weights need no GCD at all.

// fraction returns num/den as it is, unreduced. It needs den > 0.
func fraction(num, den *big.Int) *big.Rat {
	r := new(big.Rat).SetInt(num)
	r.Denom().Set(den)
	return r
}

func addLong(a, b *big.Rat) *big.Rat {
	common := gcdLong(a.Denom(), b.Denom())
	aOnly, bOnly := divide(a.Denom(), common), divide(b.Denom(), common)
	num := new(big.Int).Mul(a.Num(), bOnly)
	if num.Add(num, new(big.Int).Mul(b.Num(), aOnly)).Sign() == 0 {
		return new(big.Rat)
	}
	shared := gcdLong(num, common)
	return fraction(divide(num, shared), new(big.Int).Mul(aOnly, divide(b.Denom(), shared)))
}

// mulLong needs factors other than 0.
func mulLong(a, b *big.Rat) *big.Rat {
	ab, ba := gcdLong(a.Num(), b.Denom()), gcdLong(b.Num(), a.Denom())
	return fraction(
		new(big.Int).Mul(divide(a.Num(), ab), divide(b.Num(), ba)),
		new(big.Int).Mul(divide(a.Denom(), ba), divide(b.Denom(), ab)))
}

// divide needs a positive divisor of n, and may return n itself.
func divide(n, divisor *big.Int) *big.Int {
	if twos := divisor.TrailingZeroBits(); int(twos)+1 == divisor.BitLen() {
		if twos == 0 {
			return n
		}
		return new(big.Int).Rsh(n, twos)
	}
	return new(big.Int).Quo(n, divisor)
}

// gcdLong needs n ≠ 0 and den > 0.
func gcdLong(n, den *big.Int) *big.Int {
	twos := min(n.TrailingZeroBits(), den.TrailingZeroBits())
	odd := new(big.Int).Rsh(den, den.TrailingZeroBits())
	if odd.BitLen() > 1 {
		odd = gcdOdd(n, odd)
	}
	return odd.Lsh(odd, twos)
}

// gcdOdd may change and return odd.
func gcdOdd(n, odd *big.Int) *big.Int {
	const fives = 7450580596923828125 // 5^27, the largest power that fits
	if odd.IsInt64() {
		return odd.SetInt64(gcd(new(big.Int).Rem(n, odd).Int64(), odd.Int64()))
	}
	if rest := new(big.Int).Rem(n, big.NewInt(fives)); rest.Sign() != 0 && isPowerOfFive(odd) {
		return odd.SetInt64(gcd(rest.Int64(), fives))
	}
	return odd.GCD(nil, nil, new(big.Int).Rsh(n, n.TrailingZeroBits()), odd)
}

func isPowerOfFive(n *big.Int) bool {
	// Only one exponent gives the length of n, and the lowest word refutes it nearly always.
	exponent := int64(float64(n.BitLen()) / math.Log2(5))
	lowest := big.Word(1)
	for square, e := big.Word(5), exponent; e > 0; square, e = square*square, e/2 {
		if e%2 == 1 {
			lowest *= square
		}
	}
	return lowest == n.Bits()[0] && new(big.Int).Exp(big.NewInt(5), big.NewInt(exponent), nil).Cmp(n) == 0
}

// comparand returns l.at(x), but perhaps unreduced, so it is fit only for cmp.
func (l line) comparand(x ratio) ratio {
	if l.slope.long == nil && l.intercept.long == nil && x.long == nil {
		return l.at(x)
	}
	slope, intercept, at := l.slope.view(), l.intercept.view(), x.view()
	num, den := new(big.Int).Mul(slope.Num(), at.Num()), new(big.Int).Mul(slope.Denom(), at.Denom())
	num = new(big.Int).Mul(num, intercept.Denom())
	num.Add(num, new(big.Int).Mul(intercept.Num(), den))
	return ratio{long: fraction(num, new(big.Int).Mul(den, intercept.Denom()))}
}
