package activation

import (
	"math/big"

	"github.com/minwidth/minwidth/piecewise"
)

// At returns a(x) as a new rational, when it is known to be rational.
func (a Activation) At(x *big.Rat) (*big.Rat, bool) {
	if low, high, ok := a.Clamp(); ok {
		if low != nil && x.Cmp(low) < 0 {
			x = low
		} else if high != nil && x.Cmp(high) > 0 {
			x = high
		}
		return new(big.Rat).Set(x), true
	}
	switch a.kind {
	case LeakyReLU, ELU, CELU:
		if x.Sign() >= 0 {
			return new(big.Rat).Set(x), true
		}
		if a.kind == LeakyReLU {
			return new(big.Rat).Mul(x, a.params[0]), true
		}
	case SELU:
		if x.Sign() >= 0 {
			return new(big.Rat).Mul(x, a.params[0]), true
		}
	case Tanh, GELU, GELUTanh:
		if x.Sign() == 0 {
			return new(big.Rat), true
		}
	case Sigmoid:
		if x.Sign() == 0 {
			return big.NewRat(1, 2), true
		}
	case Identity, ReLU, Softplus, HardTanh, ReLU6, Clip:
	}
	return nil, false
}

// Linear returns a as an exact function, when it is piecewise linear.
func (a Activation) Linear() (*piecewise.Func, bool) {
	low, high, ok := a.Clamp()
	if a.kind == LeakyReLU {
		low = zero
	} else if !ok {
		return nil, false
	}
	var knots []piecewise.Point
	if low != nil {
		knots = append(knots, piecewise.Point{X: low, Y: low})
	}
	if high != nil && (low == nil || low.Cmp(high) < 0) {
		knots = append(knots, piecewise.Point{X: high, Y: high})
	}
	if knots == nil {
		return piecewise.Affine(one, zero), true
	}
	f, err := piecewise.New(a.Asymptote(-1).Slope, knots, a.Asymptote(+1).Slope)
	return f, err == nil
}
