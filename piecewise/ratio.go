package piecewise

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
)

// ratio is an immutable rational in lowest terms. It is held in two words whenever it fits,
// because big.Rat allocates at every step and most networks have short numbers.
type ratio struct {
	num, den int64    // den > 0 and num > MinInt64, unless long is set
	long     *big.Rat // set only if the value does not fit
}

func whole(n int64) ratio { return ratio{num: n, den: 1} }

// ratioOf copies r.
func ratioOf(r *big.Rat) ratio {
	a := adopt(r)
	if a.long != nil {
		a.long = new(big.Rat).Set(r)
	}
	return a
}

// adopt may keep r.
func adopt(r *big.Rat) ratio {
	if r.Num().BitLen() < 64 && r.Denom().BitLen() < 64 {
		return ratio{num: r.Num().Int64(), den: r.Denom().Int64()}
	}
	return ratio{long: r}
}

// rat returns a copy that the caller may change.
func (a ratio) rat() *big.Rat {
	if a.long != nil {
		return new(big.Rat).Set(a.long)
	}
	// Setting the denominator through its reference spares a needless reduction.
	r := new(big.Rat).SetInt64(a.num)
	r.Denom().SetInt64(a.den)
	return r
}

// view returns a value that must not be changed.
func (a ratio) view() *big.Rat {
	if a.long != nil {
		return a.long
	}
	return a.rat()
}

func (a ratio) bits() int {
	if a.long != nil {
		return max(a.long.Num().BitLen(), a.long.Denom().BitLen())
	}
	return bits.Len64(magnitude(a.num) | uint64(a.den))
}

func (a ratio) sign() int {
	if a.long != nil {
		return a.long.Sign()
	}
	return cmp.Compare(a.num, 0)
}

func (a ratio) equal(b ratio) bool {
	if a.long == nil || b.long == nil {
		return a == b
	}
	return a.long.Num().Cmp(b.long.Num()) == 0 && a.long.Denom().Cmp(b.long.Denom()) == 0
}

func (a ratio) cmp(b ratio) int {
	if a.sign() != b.sign() {
		return cmp.Compare(a.sign(), b.sign())
	}
	if a.long != nil || b.long != nil {
		return a.view().Cmp(b.view())
	}
	aHi, aLo := bits.Mul64(magnitude(a.num), uint64(b.den))
	bHi, bLo := bits.Mul64(magnitude(b.num), uint64(a.den))
	return a.sign() * cmp.Or(cmp.Compare(aHi, bHi), cmp.Compare(aLo, bLo))
}

func (a ratio) neg() ratio {
	if a.long != nil {
		return ratio{long: new(big.Rat).Neg(a.long)}
	}
	return ratio{num: -a.num, den: a.den}
}

func (a ratio) add(b ratio) ratio {
	switch {
	case a.sign() == 0:
		return b
	case b.sign() == 0:
		return a
	case a.long == nil && b.long == nil:
		common := gcd(a.den, b.den)
		left, leftFits := product(a.num, b.den/common)
		right, rightFits := product(b.num, a.den/common)
		den, denFits := product(a.den, b.den/common)
		if leftFits && rightFits && denFits {
			// Both terms were in lowest terms, so only a factor of common can cancel.
			shared := gcd(left+right, common)
			return ratio{num: (left + right) / shared, den: den / shared}
		}
	}
	return adopt(addLong(a.view(), b.view()))
}

func (a ratio) sub(b ratio) ratio { return a.add(b.neg()) }

func (a ratio) mul(b ratio) ratio {
	switch {
	case a.sign() == 0 || b == whole(1):
		return a
	case b.sign() == 0 || a == whole(1):
		return b
	case a.long == nil && b.long == nil:
		ab, ba := gcd(a.num, b.den), gcd(b.num, a.den)
		num, numFits := product(a.num/ab, b.num/ba)
		den, denFits := product(a.den/ba, b.den/ab)
		if numFits && denFits {
			return ratio{num: num, den: den}
		}
	}
	return adopt(mulLong(a.view(), b.view()))
}

// quo needs b ≠ 0.
func (a ratio) quo(b ratio) ratio {
	if b.long != nil {
		return a.mul(ratio{long: new(big.Rat).Inv(b.long)})
	}
	sign := int64(b.sign())
	return a.mul(ratio{num: sign * b.den, den: sign * b.num})
}

func magnitude(n int64) uint64 { return uint64(max(n, -n)) }

// product reports whether a*b is below 2^62 in magnitude, so that two of them can be added.
func product(a, b int64) (int64, bool) {
	hi, lo := bits.Mul64(magnitude(a), magnitude(b))
	return a * b, hi == 0 && lo <= math.MaxInt64/2
}

// gcd needs b > 0.
func gcd(a, b int64) int64 {
	for a = max(a, -a); b > 1; {
		a, b = b, a%b
	}
	if b == 1 {
		return 1
	}
	return a
}
