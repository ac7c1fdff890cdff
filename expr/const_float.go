package expr

import (
	"math"
	"math/big"
	"math/bits"
	"strconv"

	"github.com/minwidth/minwidth/interval"
)

// Float64 returns mid and rad with |c - mid| <= rad. For a rational c, mid is the nearest float64
// and rad is 0 if that is c. On overflow rad is +Inf and mid is infinite.
func (c Const) Float64() (mid, rad float64) {
	var exact bool
	switch {
	case c.binary:
		return c.binaryValue(), 0
	case c.long == nil:
		mid, exact = c.nearestToDecimal(), c.decimalIsFloat64()
	default:
		r, rational := c.Rat()
		if !rational {
			return c.irrationalFloat64()
		}
		// big.Rat calls a short binary fraction exact even when it underflows.
		mid, exact = r.Float64()
		exact = exact && new(big.Rat).SetFloat64(mid).Cmp(r) == 0
	}
	if exact {
		return mid, 0
	}
	return mid, halfUlp(mid)
}

// halfUlp bounds the error of a rounding to nearest that gave x.
func halfUlp(x float64) float64 {
	const exponentBits = 0x7ff << 52
	leadingBit := math.Float64frombits(math.Float64bits(x) & exponentBits)
	return max(leadingBit*0x1p-53, math.SmallestNonzeroFloat64)
}

func (c Const) signed(x float64) float64 {
	if c.negative {
		return -x
	}
	return x
}

func (c Const) binaryValue() float64 {
	const bias = 1023
	if c.exponent <= -bias {
		return c.signed(math.Ldexp(float64(c.mantissa), int(c.exponent)))
	}
	// The signs of weights are a coin toss, on which a branch is dear. The product is a float64, and so exact.
	var sign uint64
	if c.negative {
		sign = 1
	}
	return float64(int64(c.mantissa)) * math.Float64frombits(sign<<63|uint64(c.exponent+bias)<<52)
}

// binaryRat needs no GCD, because the mantissa is odd.
func (c Const) binaryRat() *big.Rat {
	r := new(big.Rat).SetUint64(c.mantissa)
	if c.exponent < 0 {
		r.Denom().Lsh(r.Denom(), uint(-c.exponent))
	} else {
		r.Num().Lsh(r.Num(), uint(c.exponent))
	}
	if c.negative {
		r.Neg(r)
	}
	return r
}

func (c Const) nearestToDecimal() float64 {
	// Both operands are exact here, as 5^22 < 2^53, so the quotient is rounded only once.
	if c.mantissa < 1<<53 && -22 <= c.exponent && c.exponent <= 0 {
		return c.signed(float64(c.mantissa) / math.Pow10(int(-c.exponent)))
	}
	var buffer [32]byte
	text := append(strconv.AppendUint(buffer[:0], c.mantissa, 10), 'e')
	text = strconv.AppendInt(text, int64(c.exponent), 10)
	x, _ := strconv.ParseFloat(string(text), 64) // The only error is overflow, which gives +Inf.
	return c.signed(x)
}

// decimalIsFloat64 reports whether the odd part of mantissa * 5^exponent is an integer below 2^53.
// That confines the exponent to ±27, far from overflow and underflow.
func (c Const) decimalIsFloat64() bool {
	if c.mantissa == 0 {
		return true
	}
	odd := c.mantissa >> bits.TrailingZeros64(c.mantissa)
	for e := c.exponent; e < 0; e++ {
		if odd%5 != 0 {
			return false
		}
		odd /= 5
	}
	for e := c.exponent; e > 0 && odd < 1<<53; e-- {
		odd *= 5
	}
	return odd < 1<<53
}

func (c Const) irrationalFloat64() (mid, rad float64) {
	x := c.Enclose(interval.New(64))
	centre, _ := x.MidRad()
	mid, _ = centre.Float64()
	if math.IsInf(mid, 0) {
		return mid, math.Inf(1)
	}
	rad, accuracy := x.Sub(x, interval.New(64).SetFloat64(mid)).Mag().Float64()
	if accuracy == big.Below {
		rad = math.Nextafter(rad, math.Inf(1))
	}
	return mid, rad
}
