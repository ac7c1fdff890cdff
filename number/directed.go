package number

import (
	"math"
	"math/big"
)

// FormatDown writes a decimal that is at most x and has at most that many
// significant digits, or "inf" or "-inf". It is x itself when x is that short.
// The time taken does not depend on the size of x.
func FormatDown(x *big.Float, digits int) string { return formatDirected(x, digits, x.Sign() < 0) }

// FormatUp is like [FormatDown], for a decimal that is at least x.
func FormatUp(x *big.Float, digits int) string { return formatDirected(x, digits, x.Sign() > 0) }

func formatDirected(x *big.Float, digits int, awayFromZero bool) string {
	switch {
	case x.Sign() == 0:
		return "0"
	case x.IsInf() && x.Sign() < 0:
		return "-inf"
	case x.IsInf():
		return "inf"
	}
	digits = max(digits, 1)
	// This unit leaves a few digits too many. Rounding twice in one direction,
	// the second time to a coarser grid, is the same as rounding once.
	unit := int(float64(x.MantExp(nil))*math.Log10(2)) - digits - 2
	n := countUnits(x, unit, digits, awayFromZero)
	surplus := len(n.String()) - digits
	if _, rest := n.QuoRem(n, pow10(surplus), new(big.Int)); awayFromZero && rest.Sign() != 0 {
		n.Add(n, big.NewInt(1))
	}
	text := n.String()
	return layOut(x.Sign(), text, unit+surplus+len(text)-1)
}

// countUnits bounds |x| / 10^unit by an integer, from above or from below.
// Every step rounds the way that keeps the bound. If the quotient is an integer
// then 5^|unit| divides either it or the mantissa of x, so nothing is rounded.
func countUnits(x *big.Float, unit, digits int, above bool) *big.Int {
	mode, opposite := big.ToZero, big.AwayFromZero
	if above {
		mode, opposite = opposite, mode
	}
	prec := x.MinPrec() + 4*uint(digits) + 96
	halved := new(big.Float).SetMantExp(x, -unit)
	halved.Abs(halved)
	quotient := new(big.Float).SetPrec(prec).SetMode(mode)
	if unit < 0 {
		quotient.Mul(halved, powerOfFive(-unit, prec, mode))
	} else {
		quotient.Quo(halved, powerOfFive(unit, prec, opposite))
	}
	n, _ := quotient.Int(nil)
	if above && !quotient.IsInt() {
		n.Add(n, big.NewInt(1))
	}
	return n
}

func powerOfFive(n int, prec uint, mode big.RoundingMode) *big.Float {
	if n == 0 {
		return new(big.Float).SetPrec(prec).SetMode(mode).SetInt64(1)
	}
	z := powerOfFive(n/2, prec, mode)
	z.Mul(z, z)
	if n%2 == 1 {
		z.Mul(z, big.NewFloat(5))
	}
	return z
}
