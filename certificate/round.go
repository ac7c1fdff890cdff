package certificate

import (
	"math"
	"math/big"

	"github.com/minwidth/minwidth/certificate/fit"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/number"
)

// Round writes bounds that are not negative on a quantity claimed to be at most eps. It rounds
// outward, and keeps enough digits that the texts still show the verdict and the tolerance.
func (q Question) Round(verdict Verdict, lower, upper *big.Float) (low, high string) {
	eps, tol := q.Eps, q.Tol
	one := big.NewRat(1, 1)
	digits := min(digitsApart(upper, lower, one)+number.GuardDigits-1, number.DigitsFor(tol))
	if tol != nil {
		// upper - lower ≤ tol*upper says that lower ≥ (1-tol)*upper.
		digits = max(digits, digitsApart(lower, upper, new(big.Rat).Sub(one, tol)))
	}
	if verdict == Refuted {
		digits = max(digits, digitsApart(lower, big.NewFloat(1), eps))
	}
	shown := max(digits, number.GuardDigits)
	low, high = number.FormatDown(lower, shown), number.FormatUp(upper, shown)
	if verdict == Proved && eps.Sign() > 0 && upper.Sign() > 0 {
		// Rounding must not carry upper past eps. In a tie, eps is itself the proved bound.
		switch need := digitsApart(big.NewFloat(1), upper, new(big.Rat).Inv(eps)); {
		case need == 0:
			high = number.FormatDecimal(eps)
		case need > digits:
			high = number.FormatUp(upper, need)
		}
	}
	return low, high
}

// RoundBesideAllowance is like [Question.Round] for an upper bound that includes an allowance. It
// keeps the digits that show the tolerance to be met once that is taken off again.
func (q Question) RoundBesideAllowance(verdict Verdict, lower, upper *big.Float) (low, high string) {
	low, high = q.Round(verdict, lower, upper)
	digits := number.DigitsFor(q.Tol) + number.GuardDigits
	if verdict != Refuted {
		low = number.FormatDown(lower, digits)
	}
	longer := number.FormatUp(upper, digits)
	if value, err := number.ParseRat(longer); verdict != Proved || err == nil && value.Cmp(q.Eps) <= 0 {
		high = longer
	}
	return low, high
}

// RoundSurds is like [Question.Round] for any relation, and for exact bounds, where nil is infinite.
func (q Question) RoundSurds(lower, upper *fit.Surd) (low, high string) {
	digits := max(number.DigitsFor(q.Tol), number.DigitsFor(nil)+number.GuardDigits)
	for _, bound := range []*fit.Surd{lower, upper} {
		if bound == nil || q.Eps == nil {
			continue
		}
		if gap := bound.Sub(fit.Rat(q.Eps)).Abs(); gap.Sign() > 0 && gap.Cmp(*bound) < 0 {
			relative, _ := gap.Quo(*bound).Enclose(16).Lo().Rat(nil)
			digits = max(digits, number.DigitsFor(relative))
		}
	}
	text := func(bound *fit.Surd, round func(*interval.Interval) string) string {
		if bound == nil {
			return fit.Infinite
		}
		// A short rational, or the claim itself, needs no rounding.
		value, _, root := bound.Parts()
		isShort := root == nil && len(number.FormatDecimal(value)) <= digits+number.GuardDigits
		if isShort || root == nil && q.Eps != nil && value.Cmp(q.Eps) == 0 {
			return number.FormatDecimal(value)
		}
		return round(bound.Enclose(uint(4*digits + 64)))
	}
	down := func(z *interval.Interval) string { return number.FormatDown(z.Lo(), digits) }
	up := func(z *interval.Interval) string { return number.FormatUp(z.Hi(), digits) }
	return text(lower, down), text(upper, up)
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
