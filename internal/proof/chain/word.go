package chain

import (
	"math/big"
	"math/bits"
)

// word is mantissa·2^(exponent-64), where the mantissa's top bit is set unless it is 0. Its sums, products
// and quotients are those of a big.Float of 64 bits, rounded up if up is set and otherwise down.
type word struct {
	mantissa uint64
	exponent int
}

func wholeWord(n uint64) word {
	shift := bits.LeadingZeros64(n)
	return word{n << shift, 64 - shift}
}

// wordOf needs a finite x of at most 64 bits that is not negative. It changes x.
func wordOf(x *big.Float) word {
	exponent := x.MantExp(nil)
	mantissa, _ := x.SetMantExp(x, 64-exponent).Uint64()
	return word{mantissa, exponent}
}

func (x word) float() *big.Float {
	f := new(big.Float).SetUint64(x.mantissa)
	return f.SetMantExp(f, x.exponent-64)
}

// raisedIf moves to the next word.
func (x word) raisedIf(raise bool) word {
	if raise {
		if x.mantissa++; x.mantissa == 0 {
			return word{1 << 63, x.exponent + 1}
		}
	}
	return x
}

func (x word) times(y word, up bool) word {
	high, low := bits.Mul64(x.mantissa, y.mantissa)
	if high == 0 {
		return word{}
	}
	shift := 1 - high>>63
	product := word{high<<shift | low>>63&shift, x.exponent + y.exponent - int(shift)}
	return product.raisedIf(up && low<<shift != 0)
}

func (x word) plus(y word, up bool) word {
	if x.mantissa == 0 || y.mantissa != 0 && x.exponent < y.exponent {
		x, y = y, x
	}
	if y.mantissa == 0 {
		return x
	}
	gap := uint(x.exponent - y.exponent)
	aligned := y.mantissa >> gap
	sum, carry := bits.Add64(x.mantissa, aligned, 0)
	isInexact := aligned<<gap != y.mantissa || sum&carry != 0
	return word{sum>>carry | carry<<63, x.exponent + int(carry)}.raisedIf(up && isInexact)
}

// over needs n ≥ 1.
func (x word) over(n uint64, up bool) word {
	divisor := wholeWord(n)
	high, low, exponent := x.mantissa, uint64(0), x.exponent-divisor.exponent
	if high >= divisor.mantissa {
		high, low, exponent = high>>1, high<<63, exponent+1
	}
	quotient, rest := bits.Div64(high, low, divisor.mantissa)
	return word{quotient, exponent}.raisedIf(up && rest != 0)
}

// expm1 bounds e^x - 1 for x < 1/2, to about the given accuracy in bits.
//
// For any n it is x·(1 + x/2·(1 + … (1 + x/n·θ))), where θ = 1 + x/(n+1) + … lies between 1 and 1/(1-x) ≤ 2.
func (x word) expm1(accuracy int, up bool) word {
	n := uint64(1)
	for gained := 0; gained < accuracy; gained += bits.Len64(n) - 1 - x.exponent {
		n++
	}
	one := wholeWord(1)
	sum := one
	if up {
		sum = wholeWord(2)
	}
	for ; n > 1; n-- {
		sum = one.plus(x.over(n, up).times(sum, up), up)
	}
	return x.times(sum, up)
}
