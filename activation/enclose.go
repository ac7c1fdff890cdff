package activation

import (
	"math/big"

	"github.com/minwidth/minwidth/interval"
)

// Guard bits for intermediate results. A function that decays like exp(-t)
// magnifies a relative error in t by t, and t < 2^31 short of underflow.
const (
	guard      = 8
	decayGuard = guard + 32
)

// Enclose sets z to an enclosure of a on x and returns z. Each end is within a
// few units in the last place of the true range, short of underflow; the minimum
// of a GELU may be a further 1e-117 out. x may be unbounded, and may be z.
func (a Activation) Enclose(z, x *interval.Interval) *interval.Interval {
	if x.IsEmpty() {
		return z.Set(x)
	}
	if low, high, ok := a.Clamp(); ok {
		return clamp(z, x, low, high)
	}
	if e, ok := a.Exponential(); ok {
		return e.enclose(z, x)
	}
	switch a.kind {
	case LeakyReLU:
		return leaky(z, x, a.params[0])
	case Softplus:
		return hullOfEnds(z, x, a.softplus)
	case Tanh:
		return z.Tanh(x)
	case Sigmoid:
		return sigmoid(z, x)
	case GELU, GELUTanh:
		return a.encloseGELU(z, x)
	case Identity, ReLU, ELU, CELU, SELU, HardTanh, ReLU6, Clip:
		// handled above
	}
	panic("activation: no enclosure for " + a.String())
}

func clamp(z, x *interval.Interval, low, high *big.Rat) *interval.Interval {
	z.Set(x)
	if low != nil {
		z.Max(z, constant(z, low))
	}
	if high != nil {
		z.Min(z, constant(z, high))
	}
	return z
}

func leaky(z, x *interval.Interval, slope *big.Rat) *interval.Interval {
	if x.Lo().Sign() >= 0 {
		return z.Set(x)
	}
	below := negativePart(z, x)
	scale(below, below, slope)
	if slope.Sign() < 0 {
		return z.Max(below, positivePart(z, x))
	}
	// Both terms increase with x, so their sum loses nothing.
	return z.Add(below, positivePart(z, x))
}

func (e Exponential) enclose(z, x *interval.Interval) *interval.Interval {
	if x.Lo().Sign() >= 0 {
		return scale(z, x, e.Slope)
	}
	below := negativePart(z, x)
	below.Expm1(scale(below, below, e.Rate))
	if x.Hi().Sign() <= 0 {
		return scale(z, below, e.Scale)
	}
	above := positivePart(z, x)
	return z.Add(scale(below, below, e.Scale), scale(above, above, e.Slope))
}

// sigmoid names x once, so it loses nothing to dependency. If exp overflows,
// the quotient is still a true and tiny enclosure.
func sigmoid(z, x *interval.Interval) *interval.Interval {
	t, unit := interval.New(z.Prec()+decayGuard), constant(z, one)
	return z.Quo(unit, t.Add(unit, t.Exp(t.Neg(x))))
}

// softplus uses max(x, 0) + log1p(exp(-B|x|))/B, which cannot overflow.
// It is tight only for a narrow x.
func (a Activation) softplus(z, x *interval.Interval) *interval.Interval {
	t := interval.New(z.Prec() + decayGuard)
	beta := constant(t, a.params[0])
	t.Log1p(t.Exp(t.Neg(t.Mul(beta, t.Abs(x)))))
	return z.Add(positivePart(z, x), t.Quo(t, beta))
}

// hullOfEnds sets z to the hull of f at the two ends of x, for an f that has
// the limits of relu at infinity.
func hullOfEnds(z, x *interval.Interval, f func(z, x *interval.Interval) *interval.Interval) *interval.Interval {
	if x.IsPoint() {
		return f(z, x)
	}
	at := func(end *big.Float) *interval.Interval {
		y := interval.New(z.Prec())
		if end.IsInf() {
			return y
		}
		return f(y, interval.New(x.Prec()).SetFloat(end))
	}
	left, right := at(x.Lo()), at(x.Hi())
	if x.Hi().IsInf() {
		right.SetBounds(left.Hi(), x.Hi())
	}
	// The ends have forgotten whether x is defined; x plus the whole line has not.
	anywhere := interval.New(z.Prec()).SetEntire()
	anywhere.Add(anywhere, x)
	return z.Intersect(left.Hull(left, right), anywhere)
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
