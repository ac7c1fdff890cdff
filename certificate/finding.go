package certificate

import (
	"errors"
	"math/big"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/number"
)

// Finding is a question about a sup, and what is known of it: the numbers of a [Claim].
type Finding struct {
	// Eps and Tol may be nil.
	Eps, Tol *big.Rat
	// Lower and Upper are for real arithmetic. An infinite Upper is nil.
	Lower, Upper *big.Rat
	// Allowance, if set, is the most that float32 adds to Upper, and then Eps speaks of float32.
	Allowance *big.Rat
	// Arithmetic, BothFloat32 and ConstantRoundings are as in [Claim].
	Arithmetic        Arithmetic
	BothFloat32       bool
	ConstantRoundings int
	Unbounded         bool
	Witness           []expr.Const
	// WitnessEnd is as in [Claim].
	WitnessEnd []expr.Const
}

// Total is Upper with the allowance, or nil if that is infinite.
func (f Finding) Total() *big.Rat {
	if f.Upper == nil || f.Allowance == nil {
		return f.Upper
	}
	return new(big.Rat).Add(f.Upper, f.Allowance)
}

// Question is what the finding answers.
func (f Finding) Question() Question { return Question{Eps: f.Eps, Tol: f.Tol} }

// Bounds is what the finding knows.
func (f Finding) Bounds() Bounds {
	return Bounds{
		Lower: RatBound(f.Lower), Upper: RatBound(f.Upper),
		Allowance: f.Allowance, Unbounded: f.Unbounded, MayBeEmpty: f.Witness == nil,
	}
}

// Verdict is the one that follows if the finding is true.
func (f Finding) Verdict() Verdict { return f.Question().Verdict(f.Bounds()) }

// Tolerance is Tol, or its default.
func (f Finding) Tolerance() *big.Rat { return f.Question().Tolerance() }

// IsTight reports whether the bounds for real arithmetic meet the tolerance.
func (f Finding) IsTight() bool { return f.Question().IsTight(f.Bounds()) }

// writableExponent is a binary exponent within the limit of a written number.
const writableExponent = 33_000

// Below returns a bound that is not negative as a rational. Past the range of written numbers it
// returns a smaller one.
func Below(x *big.Float) *big.Rat {
	switch exponent := x.MantExp(nil); {
	case x.IsInf() || exponent > writableExponent:
		x = new(big.Float).SetMantExp(big.NewFloat(1), writableExponent)
	case exponent < -writableExponent:
		x = new(big.Float)
	}
	r, _ := x.Rat(nil)
	return r
}

// Above is like [Below], but returns a larger number, which is nil if infinite.
func Above(x *big.Float) *big.Rat {
	switch exponent := x.MantExp(nil); {
	case exponent > writableExponent:
		return nil
	case exponent < -writableExponent:
		x = new(big.Float).SetMantExp(big.NewFloat(1), -writableExponent)
	}
	r, _ := x.Rat(nil)
	return r
}

// RatBelow is like [Below] for a bound of either sign. It returns nil for minus infinity.
func RatBelow(x *big.Float) *big.Rat {
	if x.Sign() < 0 {
		return opposite(Above(new(big.Float).Neg(x)))
	}
	return Below(x)
}

// RatAbove is like [Above] for a bound of either sign.
func RatAbove(x *big.Float) *big.Rat { return opposite(RatBelow(new(big.Float).Neg(x))) }

// Finding reads the claim's numbers. It does not say whether they are true.
func (c *Claim) Finding() (f Finding, err error) {
	f.Unbounded, f.BothFloat32, f.ConstantRoundings = c.Unbounded, c.BothFloat32, c.ConstantRoundings
	if f.Arithmetic = c.Arithmetic; f.Arithmetic != AnyRuntime && (f.Arithmetic != C99 || c.Allowance == "") {
		return f, unreadable("arithmetic", errors.New(`it can only be "c99", beside an allowance`))
	}
	for _, field := range []struct {
		name, text string
		absent     bool
		value      **big.Rat
	}{
		{"eps", c.Eps, c.Eps == "", &f.Eps},
		{"tol", c.Tol, c.Tol == "", &f.Tol},
		{"lower", c.Lower, false, &f.Lower},
		{"upper", c.Upper, number.Infinity(c.Upper) > 0, &f.Upper},
		{"allowance", c.Allowance, c.Allowance == "", &f.Allowance},
	} {
		if field.absent {
			continue
		}
		if *field.value, err = number.ParseRat(field.text); err != nil {
			return f, unreadable(field.name, err)
		}
		if (*field.value).Sign() < 0 {
			return f, unreadable(field.name, errors.New("it must not be negative"))
		}
	}
	if f.Tol != nil && (f.Tol.Sign() == 0 || f.Tol.Cmp(big.NewRat(1, 1)) >= 0) {
		return f, unreadable("tol", errors.New("it must lie strictly between 0 and 1"))
	}
	if f.Upper != nil && f.Allowance != nil {
		f.Upper.Sub(f.Upper, f.Allowance)
	}
	if f.Witness, err = parseCoordinates(c.Witness); err != nil {
		return f, unreadable("witness", err)
	}
	if f.WitnessEnd, err = parseCoordinates(c.WitnessEnd); err != nil {
		return f, unreadable("witness_end", err)
	}
	return f, nil
}

func parseCoordinates(texts []string) (point []expr.Const, err error) {
	for _, text := range texts {
		coordinate, err := expr.ParseConst(text)
		if err != nil {
			return nil, err
		}
		point = append(point, coordinate)
	}
	return point, nil
}

// State writes a finding into the claim. The bounds are rounded outward, to as few digits as
// keep the verdict and the tolerance.
func (c *Claim) State(f Finding) {
	optional := func(r *big.Rat) string {
		if r == nil {
			return ""
		}
		return number.FormatDecimal(r)
	}
	if f.Tolerance().Cmp(big.NewRat(1, 1)) >= 0 {
		f.Tol = nil
	}
	c.Eps, c.Tol, c.Allowance = optional(f.Eps), optional(f.Tol), optional(f.Allowance)
	c.ConstantRoundings, c.Arithmetic = f.ConstantRoundings, AnyRuntime
	if f.Allowance != nil {
		c.Arithmetic = f.Arithmetic
	}
	c.Unbounded, c.BothFloat32, c.Witness = f.Unbounded, f.BothFloat32, nil
	for _, coordinate := range f.Witness {
		c.Witness = append(c.Witness, coordinate.String())
	}
	c.WitnessEnd = nil
	for _, coordinate := range f.WitnessEnd {
		c.WitnessEnd = append(c.WitnessEnd, coordinate.String())
	}
	const fewestDigits = 12
	for digits := fewestDigits; digits <= number.MaxExponent; digits *= 2 {
		c.Lower, c.Upper = shortened(f.Lower, digits, big.ToNegativeInf), shortened(f.Total(), digits, big.ToPositiveInf)
		if written, err := c.Finding(); err != nil || written.Verdict() == f.Verdict() && written.IsTight() == f.IsTight() {
			return
		}
	}
}

// Restate replaces the bounds by those that were printed with a verdict, unless they cannot be read
// or, beside an allowance, have too few digits to show it.
func (c *Claim) Restate(verdict Verdict, lower, upper string) {
	printed := *c
	printed.Lower, printed.Upper = lower, upper
	if f, err := printed.Finding(); err == nil && (f.Verdict() == verdict || f.Allowance == nil) {
		*c = printed
	}
}

// shortened writes a bound, which is nil if infinite, with about that many digits at most.
func shortened(bound *big.Rat, digits int, mode big.RoundingMode) string {
	if bound == nil {
		return "inf"
	}
	if exact := number.FormatRat(bound); len(exact) <= 2*digits {
		return exact
	}
	x := rounded(bound, uint(4*digits), mode)
	if mode == big.ToNegativeInf {
		return number.FormatDown(x, digits)
	}
	return number.FormatUp(x, digits)
}
