package activation

import (
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/piecewise"
)

// Guard bits for intermediate results. A function that decays like exp(-t)
// magnifies a relative error in t by t, and t < 2^31 short of underflow.
const (
	guard      = 8
	decayGuard = guard + 32
)

// Enclose sets z to an enclosure of a on x and returns z. As in package interval, points where a is
// undefined are dropped, and z then does not report Defined. x may be unbounded, and may be z.
//
// For an activation each end is within a few units in the last place of the true range, short of
// underflow; a minimum inside x may be a further 1e-29 out. The same goes for the elementary
// functions but sinc, while a derivative may have only absolute accuracy.
func (a Activation) Enclose(z, x *interval.Interval) *interval.Interval {
	if x.IsEmpty() {
		return z.Set(x)
	}
	if enclose := a.own().enclose; enclose != nil {
		return enclose(a, z, x)
	}
	pieces := a.Formulas()
	if pieces == nil { // a derivative that is a primitive too
		return a.descriptor().enclose(a, z, x)
	}
	missing := slices.ContainsFunc(a.Breakpoints(), func(b Breakpoint) bool { return b.missing && x.ContainsRat(b.At) })
	defined := x.Defined() && !missing && a.Domain().holds(x)
	values := nothing(z.Prec())
	for _, piece := range pieces {
		if len(pieces) > 1 && onlyTouches(x, piece.Span) {
			continue
		}
		if part := cut(x, piece.Span, z.Prec()); !part.IsEmpty() {
			values.Hull(values, a.encloseOnPiece(piece.Formula, part, z.Prec()))
		}
	}
	return z.SetBounds(values.Lo(), values.Hi()).Restricted(defined)
}

// Range returns an interval of prec bits that holds every value of a. An end of the true range
// that has so few bits, such as the 0 of relu and the 1 of sin, is exact.
func (a Activation) Range(prec uint) *interval.Interval {
	z := interval.New(prec).SetEntire()
	a.Enclose(z, z)
	return z.SetBounds(z.Lo(), z.Hi())
}

func nothing(prec uint) *interval.Interval {
	return interval.New(prec).SetBounds(big.NewFloat(1), big.NewFloat(0))
}

// onlyTouches reports whether x is more than a point, and has at most an end in s.
func onlyTouches(x *interval.Interval, s piecewise.Span) bool {
	return !x.IsPoint() && (s.Lo != nil && compare(x.Hi(), s.Lo) <= 0 || s.Hi != nil && compare(x.Lo(), s.Hi) >= 0)
}

// cut encloses the part of x in s, with at least prec bits.
func cut(x *interval.Interval, s piecewise.Span, prec uint) *interval.Interval {
	if s.Lo == nil && s.Hi == nil {
		return x
	}
	part := interval.New(max(x.Prec(), prec) + guard).SetEntire()
	return part.Intersect(x, clamp(part, part, s.Lo, s.Hi))
}

// encloseOnPiece takes the hull of the values at the ends of x and at the turns inside it.
func (a Activation) encloseOnPiece(f Formula, x *interval.Interval, prec uint) *interval.Interval {
	if x.IsPoint() {
		return f.encloseTightly(x, prec)
	}
	turns, known := a.Turns()
	if !known {
		return f.enclose(x, prec+decayGuard)
	}
	values := a.encloseAtEnd(f, x.Lo(), prec)
	values.Hull(values, a.encloseAtEnd(f, x.Hi(), prec))
	for _, turn := range turns {
		if compare(x.Lo(), turn.Hi) <= 0 && compare(x.Hi(), turn.Lo) >= 0 {
			values.Hull(values, f.enclose(cut(x, turn, prec+decayGuard), prec+decayGuard))
		}
	}
	return values
}

// encloseAtEnd encloses the value at an end of an interval, or the limit if that is infinite.
func (a Activation) encloseAtEnd(f Formula, end *big.Float, prec uint) *interval.Interval {
	x := interval.New(end.Prec()).SetFloat(end)
	if !end.IsInf() {
		return f.encloseTightly(x, prec)
	}
	base, order := a.Base()
	tail, hasTail := base.Tail(end.Sign())
	z := interval.New(prec)
	switch {
	case hasTail && order == 0:
		return z.Add(scale(z, x, tail.Slope), constant(z, tail.Intercept))
	case hasTail && order == 1:
		return z.SetRat(tail.Slope)
	case order > 0 && (hasTail || a.descriptor().flattens):
		return z
	}
	return f.enclose(x, prec)
}

// encloseTightly encloses f at a point. It takes more bits while cancellation spoils the result,
// up to a limit, since the value may be 0.
func (f Formula) encloseTightly(x *interval.Interval, prec uint) *interval.Interval {
	const retries = 2
	working := prec + decayGuard
	y := f.enclose(x, working)
	for try := 0; try < retries && !isTight(y, prec); try++ {
		working *= 3
		y = f.enclose(x, working)
	}
	return y
}

// isTight reports whether y is right to prec bits, or is too large or small for more bits to help.
func isTight(y *interval.Interval, prec uint) bool {
	const underflow = -1 << 28
	if !y.IsBounded() || y.IsPoint() {
		return true
	}
	width := interval.SubRounded(new(big.Float).SetPrec(guard), y.Hi(), y.Lo()).MantExp(nil)
	return width < underflow || !y.ContainsZero() && width < y.Lo().MantExp(nil)-int(prec)
}

// enclose evaluates f in interval arithmetic. The result may be x itself.
func (f Formula) enclose(x *interval.Interval, prec uint) *interval.Interval {
	return Evaluate[*interval.Interval](f, intervals(prec), x)
}

// intervals is the Algebra of intervals with so many bits.
type intervals uint

func (p intervals) fresh() *interval.Interval                      { return interval.New(uint(p)) }
func (p intervals) Number(r *big.Rat) *interval.Interval           { return p.fresh().SetRat(r) }
func (p intervals) Pi() *interval.Interval                         { return p.fresh().SetPi() }
func (p intervals) Add(u, v *interval.Interval) *interval.Interval { return p.fresh().Add(u, v) }
func (p intervals) Mul(u, v *interval.Interval) *interval.Interval { return p.fresh().Mul(u, v) }
func (p intervals) Square(v *interval.Interval) *interval.Interval { return p.fresh().Sqr(v) }

// Affine keeps the bits of v, so that 1 - v is accurate for a long v near 1. It divides by the
// factor's denominator, so that 3/6 is exact.
func (p intervals) Affine(v *interval.Interval, factor, shift *big.Rat) *interval.Interval {
	z := scale(interval.New(max(uint(p), v.Prec())), v, new(big.Rat).SetInt(factor.Num()))
	if !factor.IsInt() {
		z.Quo(z, p.Number(new(big.Rat).SetInt(factor.Denom())))
	}
	if shift.Sign() == 0 {
		return z
	}
	return p.fresh().Add(z, p.Number(shift))
}

func (p intervals) Apply(f Activation, v *interval.Interval) *interval.Interval {
	return f.Enclose(p.fresh(), v)
}

type enclosure func(a Activation, z, x *interval.Interval) *interval.Interval

// by makes a descriptor's enclose out of a method of Interval.
func by(f func(z, x *interval.Interval) *interval.Interval) enclosure {
	return func(_ Activation, z, x *interval.Interval) *interval.Interval { return f(z, x) }
}

// scale sets z to r*x.
func scale(z, x *interval.Interval, r *big.Rat) *interval.Interval {
	if r == one {
		return z.Set(x)
	}
	return z.Mul(x, constant(z, r))
}

// constant, positivePart and negativePart return new intervals that are precise
// enough to compute z from.
func constant(z *interval.Interval, r *big.Rat) *interval.Interval {
	return interval.New(z.Prec() + guard).SetRat(r)
}

func positivePart(z, x *interval.Interval) *interval.Interval {
	t := interval.New(z.Prec() + guard)
	return t.Max(t, x)
}

func negativePart(z, x *interval.Interval) *interval.Interval {
	t := interval.New(z.Prec() + guard)
	return t.Min(t, x)
}
