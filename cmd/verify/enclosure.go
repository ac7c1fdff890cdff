package main

import (
	"math"
	"math/big"

	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/supnorm"
)

// enclosure is a real number as it is printed: Lower ≤ value ≤ Upper.
type enclosure struct {
	Lower string `json:"lower"`
	Upper string `json:"upper"`
	Exact string `json:"exact,omitempty"`

	decimal string // an exact value for reading, when p/q alone does not show its size
}

const (
	// guardDigits are printed past those that the bounds share or the tolerance asks for.
	guardDigits = 3
	// readableFraction is the length of the longest p/q that the text output spells out.
	readableFraction = 80
)

func exactEnclosure(value *big.Rat) enclosure {
	fraction := value.RatString()
	e := enclosure{Lower: fraction, Upper: fraction, Exact: fraction}
	if !value.IsInt() || len(fraction) > readableFraction {
		// Rounded to nearest and marked as approximate: it is no bound.
		e.decimal = new(big.Float).SetPrec(64).SetRat(value).Text('g', 12)
	}
	return e
}

func roundedEnclosure(lower, upper *big.Float, digits int) enclosure {
	return enclosure{Lower: number.FormatDown(lower, digits), Upper: number.FormatUp(upper, digits)}
}

// statement says what is known of the number called name.
func (e enclosure) statement(name string) string {
	switch {
	case e.Exact == "":
		return e.Lower + " <= " + name + " <= " + e.Upper
	case e.Exact == "inf":
		return name + " is infinite"
	case e.decimal == "":
		return name + " = " + e.Exact + " exactly"
	case len(e.Exact) > readableFraction:
		return name + " is about " + e.decimal + " (--json gives the exact value)"
	default:
		return name + " = " + e.Exact + " exactly (about " + e.decimal + ")"
	}
}

// supEnclosure rounds a result outward, keeping enough digits that the printed numbers
// still show the verdict. Either of eps and tol may be nil.
func supEnclosure(result *supnorm.Result, eps, tol *big.Rat) enclosure {
	if result.Exact != nil {
		return exactEnclosure(result.Exact)
	}
	lower, upper := result.Lower, result.Upper
	one := big.NewRat(1, 1)
	digits := min(digitsApart(upper, lower, one)+guardDigits-1, digitsFor(tol))
	if tol != nil {
		// upper - lower ≤ tol*upper says that lower ≥ (1-tol)*upper.
		digits = max(digits, digitsApart(lower, upper, new(big.Rat).Sub(one, tol)))
	}
	if result.Verdict == supnorm.Refuted {
		digits = max(digits, digitsApart(lower, big.NewFloat(1), eps))
	}
	e := roundedEnclosure(lower, upper, max(digits, guardDigits))
	if result.Unbounded {
		e.Exact = "inf"
	}
	if result.Verdict == supnorm.Proved && eps.Sign() > 0 && upper.Sign() > 0 {
		// Rounding must not carry upper past eps. In a tie, eps is itself the proved bound.
		switch need := digitsApart(big.NewFloat(1), upper, new(big.Rat).Inv(eps)); {
		case need == 0:
			e.Upper = number.FormatDecimal(eps)
		case need > digits:
			e.Upper = number.FormatUp(upper, need)
		}
	}
	return e
}

// digitsFor returns the most digits that are worth printing at a tolerance, or at none.
func digitsFor(tol *big.Rat) int {
	if tol == nil {
		return 12
	}
	return int(float64(number.ToleranceBits(tol))*math.Log10(2)) + guardDigits
}

// digitsApart returns a count of significant digits to which a and b can be rounded, in
// any direction, with a > scale*b still true. It returns 0 if a < scale*b. All three
// arguments are at least 0.
//
// Rounding to d digits changes a number by a factor within 1±δ, where δ = 10^(1-d). With
// gap = 1 - scale*b/a ≤ 1, the inequality survives if δ < gap/2, because then
// (1-gap)(1+δ) < 1-δ. The bounds are never expanded into rationals: their exponents may be huge.
func digitsApart(a, b *big.Float, scale *big.Rat) int {
	switch {
	case a.Sign() == 0 || b.IsInf():
		return 0
	case a.IsInf():
		return 2
	}
	// The gap is a difference of products of the arguments, so this precision tells it from 0.
	prec := a.MinPrec() + b.MinPrec() + uint(scale.Num().BitLen()+scale.Denom().BitLen()) + 64
	gap := interval.New(prec).SetRat(scale)
	gap.Mul(gap, interval.New(prec).SetFloat(b))
	gap.Quo(gap, interval.New(prec).SetFloat(a))
	gap.Sub(interval.New(prec).SetInt64(1), gap)
	switch {
	case gap.Hi().Sign() < 0:
		return 0
	case gap.Lo().Sign() <= 0:
		// A tie survives only in full. Each bit, and each factor of 2 or 1/2, takes at most a digit.
		exponent := a.MantExp(nil)
		return min(int(prec)+max(exponent, -exponent), number.MaxDigits)
	}
	// gap ≥ 2^(exponent-1)
	exponent := gap.Lo().MantExp(nil)
	return 1 + int(math.Ceil(float64(2-exponent)*math.Log10(2)))
}
