package activation

import "math/big"

// Exponential is the common form of elu, celu and selu: Slope*x for x >= 0,
// and Scale*expm1(Rate*x) below. All three numbers are positive.
type Exponential struct{ Slope, Scale, Rate *big.Rat }

// Exponential returns that form of a, if a is an elu, a celu or a selu.
func (a Activation) Exponential() (Exponential, bool) {
	switch a.kind {
	case ELU:
		return Exponential{one, a.params[0], one}, true
	case CELU:
		return Exponential{one, a.params[0], new(big.Rat).Inv(a.params[0])}, true
	case SELU:
		return Exponential{a.params[0], new(big.Rat).Mul(a.params[0], a.params[1]), one}, true
	case Identity, ReLU, LeakyReLU, Softplus, HardTanh, ReLU6, Clip, Tanh, Sigmoid, GELU, GELUTanh:
	}
	return Exponential{}, false
}

// Clamp returns the ends of a, if a is min(max(x, low), high): a clip, relu,
// relu6, hardtanh or the identity. An infinite end is nil.
func (a Activation) Clamp() (low, high *big.Rat, ok bool) {
	switch a.kind {
	case Identity:
		return nil, nil, true
	case ReLU:
		return zero, nil, true
	case ReLU6:
		return zero, six, true
	case HardTanh:
		return minusOne, one, true
	case Clip:
		return a.params[0], a.params[1], true
	case LeakyReLU, ELU, CELU, SELU, Softplus, Tanh, Sigmoid, GELU, GELUTanh:
	}
	return nil, nil, false
}

// Monotone reports whether a never decreases. The GELUs, and a leakyrelu of
// negative slope, fall to a single minimum and then rise.
func (a Activation) Monotone() bool {
	switch a.kind {
	case LeakyReLU:
		return a.params[0].Sign() >= 0
	case Identity, ReLU, ELU, CELU, SELU, Softplus, HardTanh, ReLU6, Clip, Tanh, Sigmoid:
		return true
	case GELU, GELUTanh:
		return false
	}
	panic("activation: no shape for " + a.String())
}

// Injective reports whether a is strictly increasing.
func (a Activation) Injective() bool {
	if low, high, ok := a.Clamp(); ok {
		return low == nil && high == nil
	}
	return a.Monotone() && (a.kind != LeakyReLU || a.params[0].Sign() > 0)
}

// Convex reports whether a is convex on the whole line.
func (a Activation) Convex() bool {
	if low, high, ok := a.Clamp(); ok {
		return high == nil || low != nil && low.Cmp(high) == 0
	}
	if e, ok := a.Exponential(); ok {
		// Both pieces are convex, so only the slopes that meet at 0 matter.
		return new(big.Rat).Mul(e.Scale, e.Rate).Cmp(e.Slope) <= 0
	}
	return a.kind == Softplus || a.kind == LeakyReLU && a.params[0].Cmp(one) <= 0
}
