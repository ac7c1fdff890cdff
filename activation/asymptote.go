package activation

import (
	"math/big"

	"github.com/minwidth/minwidth/interval"
)

// Line is the function Slope*x + Intercept.
type Line struct{ Slope, Intercept *big.Rat }

// Asymptote returns the line that a approaches towards +∞ if direction is
// positive, and otherwise towards -∞.
func (a Activation) Asymptote(direction int) Line {
	left, right := Line{zero, zero}, Line{one, zero}
	if low, high, ok := a.Clamp(); ok {
		left, right = clampedAt(low), clampedAt(high)
	} else if e, ok := a.Exponential(); ok {
		left.Intercept, right.Slope = new(big.Rat).Neg(e.Scale), e.Slope
	}
	switch a.kind {
	case LeakyReLU:
		left.Slope = a.params[0]
	case Tanh:
		left, right = clampedAt(minusOne), clampedAt(one)
	case Sigmoid:
		right = clampedAt(one)
	case Softplus, GELU, GELUTanh: // those of relu
	case Identity, ReLU, HardTanh, ReLU6, Clip, ELU, CELU, SELU: // set above
	default:
		panic("activation: no asymptote for " + a.String())
	}
	if direction > 0 {
		return right
	}
	return left
}

func clampedAt(end *big.Rat) Line {
	if end == nil {
		return Line{one, zero}
	}
	return Line{zero, end}
}

// Residual sets z to an enclosure of a minus its [Activation.Asymptote] on x,
// and returns z. It is true for any x, and x may be z.
//
// It is meant for a half-line in that direction. Nothing cancels there: the
// enclosure has one sign, keeps its relative accuracy and tends to 0 as the
// half-line recedes. It is exactly 0 where a coincides with the asymptote.
func (a Activation) Residual(z, x *interval.Interval, direction int) *interval.Interval {
	if x.IsEmpty() {
		return z.Set(x)
	}
	if low, high, ok := a.Clamp(); ok {
		return clampResidual(z, x, low, high, direction)
	}
	if e, ok := a.Exponential(); ok {
		return e.residual(z, x, direction)
	}
	// The other residuals are written with t, which tends to -∞.
	t := interval.New(x.Prec()).Set(x)
	if direction > 0 {
		t.Neg(t)
	}
	switch a.kind {
	case LeakyReLU:
		return scale(z, positivePart(z, t), new(big.Rat).Sub(one, a.params[0]))
	case Tanh: // tanh(t) + 1 = 2σ(2t)
		z.Scale2(sigmoid(z, t.Scale2(t, 1)), 1)
	case Sigmoid:
		sigmoid(z, t)
	case Softplus, GELU, GELUTanh: // a(x) - x = a(-x)
		return a.Enclose(z, t)
	case Identity, ReLU, ELU, CELU, SELU, HardTanh, ReLU6, Clip:
		// handled above
		fallthrough
	default:
		panic("activation: no residual for " + a.String())
	}
	if direction > 0 {
		z.Neg(z)
	}
	return z
}

func clampResidual(z, x *interval.Interval, low, high *big.Rat, direction int) *interval.Interval {
	near, far := low, high
	if direction > 0 {
		near, far = high, low
	}
	t := interval.New(max(z.Prec(), x.Prec()) + guard)
	switch {
	case near != nil: // clip(x) - near, with the shift taken inside so that 0 is exact
		shift := func(end *big.Rat) *big.Rat {
			if end == nil {
				return nil
			}
			return new(big.Rat).Sub(end, near)
		}
		return clamp(z, t.Sub(x, constant(t, near)), shift(low), shift(high))
	case far == nil:
		return scale(z, x, zero)
	case direction > 0: // max(x, low) - x
		return clamp(z, t.Sub(constant(t, far), x), zero, nil)
	}
	return clamp(z, t.Sub(constant(t, far), x), nil, zero) // min(x, high) - x
}

func (e Exponential) residual(z, x *interval.Interval, direction int) *interval.Interval {
	t := interval.New(z.Prec() + decayGuard)
	below := negativePart(t, x)
	if direction > 0 {
		e.enclose(t, below)
		return z.Sub(t, scale(below, below, e.Slope))
	}
	above := positivePart(z, x)
	t.Exp(scale(t, below, e.Rate))
	return z.Add(scale(t, t, e.Scale), scale(above, above, e.Slope))
}
