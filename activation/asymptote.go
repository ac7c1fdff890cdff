package activation

import (
	"math/big"

	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/piecewise"
)

// Line is the function Slope*x + Intercept.
type Line struct{ Slope, Intercept *big.Rat }

// IsZero reports whether the line is the function 0.
func (l Line) IsZero() bool { return l.Slope.Sign() == 0 && l.Intercept.Sign() == 0 }

func level(height *big.Rat) Line { return Line{zero, height} }

var diagonal = Line{one, zero}

// signOf is 1 for the direction of +∞, and otherwise -1.
func signOf(direction int) *big.Rat {
	if direction > 0 {
		return one
	}
	return minusOne
}

// Tail describes a function f towards one infinity. At x = ±d, for each distance d ≥ From,
// f(x) - Line(x) is [Tail.Decay] of d times some number from Low to High. That tends to 0.
type Tail struct {
	Line
	// From is nil if every d will do.
	From      *big.Rat
	Low, High *big.Rat
	decay     func(d *term) *term
}

// Straight reports whether the function equals the line from the distance From on. Then there is no
// Low, High or Decay.
func (t Tail) Straight() bool { return t.decay == nil }

// Decay returns a formula in the distance.
func (t Tail) Decay() Formula { return t.decay(variable).compile() }

// exactTail is that of a function which is the line plus decay, for all d ≥ from.
func exactTail(line Line, from *big.Rat, decay func(d *term) *term) Tail {
	return Tail{line, from, one, one, decay}
}

// exponentialTail is that of a function which is the line plus [low, high]·exp(-rate·d), for d ≥ 0.
func exponentialTail(line Line, low, high, rate *big.Rat) Tail {
	return Tail{line, zero, low, high, func(d *term) *term { return d.scaled(negative(rate)).then(Exp) }}
}

// rampTail is the right tail of a [Ramp].
func rampTail(kind Kind, p parameters) Tail {
	return exactTail(diagonal, nil, func(d *term) *term { return d.neg().then(kind, p...) })
}

// Tail describes a towards +∞ if direction is positive, and otherwise towards -∞. It returns false
// unless a is known to approach a line with rational coefficients there.
func (a Activation) Tail(direction int) (Tail, bool) {
	if tail := a.own().tail; tail != nil {
		return tail(a.Params(), direction), true
	}
	return Tail{}, false
}

// Asymptote returns the line of a's [Activation.Tail], or the line 0 if it has none.
func (a Activation) Asymptote(direction int) Line {
	if tail, ok := a.Tail(direction); ok {
		return tail.Line
	}
	return level(zero)
}

// Residual sets z to an enclosure of a minus its [Activation.Asymptote] on x,
// and returns z. It is true for any x, and x may be z.
//
// It is meant for a half-line in the direction of a tail. Nothing cancels there: the
// enclosure has one sign and tends to 0 as the half-line recedes. It is exactly 0 where a
// coincides with the asymptote.
func (a Activation) Residual(z, x *interval.Interval, direction int) *interval.Interval {
	if x.IsEmpty() {
		return z.Set(x)
	}
	if residual := a.own().residual; residual != nil {
		return residual(a, z, x, direction)
	}
	tail, ok := a.Tail(direction)
	if !ok || tail.IsZero() {
		return a.Enclose(z, x)
	}
	sign, prec, defined := signOf(direction), z.Prec()+decayGuard, x.Defined()
	distance, gap := scale(interval.New(x.Prec()), x, sign), nothing(prec)
	// Subtracting the line is always true, but cancels.
	subtracting := func(distance *interval.Interval) *interval.Interval {
		x := scale(interval.New(distance.Prec()), distance, sign)
		line := intervals(prec).Affine(x, tail.Slope, tail.Intercept)
		return line.Sub(a.Enclose(interval.New(prec), x), line)
	}
	if far := cut(distance, piecewise.Span{Lo: tail.From}, prec); !far.IsEmpty() {
		if gap.SetInt64(0); !tail.Straight() {
			gap.Mul(gap.Hull(constant(z, tail.Low), constant(z, tail.High)), tail.Decay().enclose(far, prec))
		}
		if !sameNumber(tail.Low, tail.High) {
			gap.Intersect(gap, subtracting(far))
		}
	}
	if tail.From != nil && compare(distance.Lo(), tail.From) < 0 {
		gap.Hull(gap, subtracting(cut(distance, piecewise.Span{Hi: tail.From}, prec)))
	}
	return z.SetBounds(gap.Lo(), gap.Hi()).Restricted(defined)
}

// ApproachesReLU reports whether a tends to relu at both infinities, as softplus does. It then
// stays within a constant of relu.
func (a Activation) ApproachesReLU() bool {
	left, ok := a.Tail(-1)
	right := a.Asymptote(+1)
	return ok && left.IsZero() && right.Slope.Cmp(one) == 0 && right.Intercept.Sign() == 0
}

// MinusReLU sets z to an enclosure of a - relu on x, and returns z. It needs [Activation.ApproachesReLU].
func (a Activation) MinusReLU(z, x *interval.Interval) *interval.Interval {
	defined, gap := x.Defined(), nothing(z.Prec())
	for direction, side := range map[int]piecewise.Span{-1: {Hi: zero}, +1: {Lo: zero}} {
		gap.Hull(gap, a.Residual(interval.New(z.Prec()), cut(x, side, z.Prec()), direction))
	}
	return z.SetBounds(gap.Lo(), gap.Hi()).Restricted(defined)
}
