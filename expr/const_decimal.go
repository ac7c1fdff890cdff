package expr

import (
	"math/big"
	"math/bits"

	"github.com/minwidth/minwidth/interval"
)

// The methods here are for a constant that is ±mantissa * 10^exponent.

// maxWordFives is the largest exponent of a power of five that fits an int64.
const maxWordFives = 27

func wordPowerOfFive(n int) int64 {
	power := int64(1)
	for range n {
		power *= 5
	}
	return power
}

func setPowerOfFive(z *big.Int, n int) *big.Int {
	if n <= maxWordFives {
		return z.SetInt64(wordPowerOfFive(n))
	}
	return z.Exp(big.NewInt(5), big.NewInt(int64(n)), nil)
}

// decimalRat needs no GCD, because only twos and fives can cancel.
func (c Const) decimalRat() *big.Rat {
	places := int(-c.exponent)
	r := new(big.Rat)
	if places <= 0 {
		n := setPowerOfFive(r.SetInt64(1).Num(), -places)
		n.Lsh(n.Mul(n, new(big.Int).SetUint64(c.mantissa)), uint(-places))
	} else {
		twos := min(places, bits.TrailingZeros64(c.mantissa))
		numerator, fives := c.mantissa>>twos, places
		for ; fives > 0 && numerator%5 == 0; fives-- {
			numerator /= 5
		}
		denominator := r.SetUint64(numerator).Denom()
		denominator.Lsh(setPowerOfFive(denominator, fives), uint(places-twos))
	}
	if c.negative {
		r.Neg(r)
	}
	return r
}

// encloseDecimal gives a point whenever z has the precision to hold c: the power of five is
// then exact too.
func (c Const) encloseDecimal(z *interval.Interval) *interval.Interval {
	const guardBits = 32
	var digits big.Float
	var mantissa, power interval.Interval
	if digits.SetUint64(c.mantissa); c.negative {
		digits.Neg(&digits)
	}
	mantissa.SetFloat(&digits)
	fives := &power
	if n := int(max(c.exponent, -c.exponent)); n <= maxWordFives {
		fives.SetInt64(wordPowerOfFive(n))
	} else {
		fives = interval.New(z.Prec()+guardBits).PowInt(power.SetInt64(5), int64(n))
	}
	if c.exponent < 0 {
		z.Quo(&mantissa, fives)
	} else {
		z.Mul(&mantissa, fives)
	}
	return z.Scale2(z, int(c.exponent))
}
