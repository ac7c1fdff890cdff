package number

import (
	"math/big"
	"strconv"
	"strings"
)

// FormatRat writes r exactly: as a plain decimal when that terminates and is
// not longer than p/q, and otherwise as p/q.
func FormatRat(r *big.Rat) string {
	fraction := r.RatString()
	if places, terminates := r.FloatPrec(); terminates && places <= len(fraction) {
		if decimal := r.FloatString(places); len(decimal) <= len(fraction) {
			return decimal
		}
	}
	return fraction
}

// FormatDecimal writes r exactly, the way a person would type it: as a decimal
// if it has one of moderate length (0.25, 1e-30), and otherwise as [FormatRat] does.
func FormatDecimal(r *big.Rat) string {
	const moderate = 40
	places, terminates := r.FloatPrec()
	if !terminates {
		return FormatRat(r)
	}
	n := pow10(places)
	digits := n.Quo(n, r.Denom()).Mul(n, r.Num()).Abs(n).String()
	leading := len(digits) - 1 - places
	if len(strings.TrimRight(digits, "0")) > moderate || max(leading, -leading) > MaxExponent {
		return FormatRat(r)
	}
	return layOut(r.Sign(), digits, leading)
}

// FormatScaled writes ±mantissa * 10^exponent as [FormatDecimal] does, without big numbers.
// The exponent must be well within [MaxExponent].
func FormatScaled(negative bool, mantissa uint64, exponent int) string {
	sign, digits := int(min(mantissa, 1)), strconv.FormatUint(mantissa, 10)
	if negative {
		sign = -sign
	}
	return layOut(sign, digits, len(digits)-1+exponent)
}

// layOut writes the decimal whose first digit stands for 10^leading, with an
// exponent only where a plain decimal would be mostly zeros.
func layOut(sign int, digits string, leading int) string {
	if sign == 0 {
		return "0"
	}
	if sign < 0 {
		return "-" + layOut(1, digits, leading)
	}
	digits = strings.TrimRight(digits, "0")
	switch {
	case leading < -5 || leading > 20:
		return layOut(1, digits, 0) + "e" + strconv.Itoa(leading)
	case leading < 0:
		return "0." + strings.Repeat("0", -leading-1) + digits
	case leading+1 < len(digits):
		return digits[:leading+1] + "." + digits[leading+1:]
	}
	return digits + strings.Repeat("0", leading+1-len(digits))
}
