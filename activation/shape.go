package activation

import "math/big"

// shape is a set of properties that hold on the whole domain.
type shape uint8

const (
	monotone shape = 1 << iota // never decreasing
	injective
	convex
	positive
	// nearIdentity says that f(x) = x - θx³/3 with θ in [0,1], for |x| ≤ 1/2.
	nearIdentity

	increasing = monotone | injective
)

func always(s shape) func(parameters) shape { return func(parameters) shape { return s } }

// when returns s if the condition holds.
func (s shape) when(condition bool) shape {
	if condition {
		return s
	}
	return 0
}

func (a Activation) has(s shape) bool {
	of := a.own().shape
	return of != nil && of(a.Params())&s == s
}

// Monotone reports whether a is known never to decrease. For a derivative that is never known,
// and neither are the other shapes.
func (a Activation) Monotone() bool { return a.has(monotone) }

// Injective reports whether a is strictly increasing.
func (a Activation) Injective() bool { return a.has(increasing) }

// Convex reports whether a is convex on its whole domain.
func (a Activation) Convex() bool { return a.has(convex) }

// Positive reports whether every value of a is above 0.
func (a Activation) Positive() bool { return a.has(positive) }

// NearIdentity reports whether a(x) = x - θx³/3 with θ in [0,1], wherever |x| ≤ 1/2.
func (a Activation) NearIdentity() bool { return a.has(nearIdentity) }

// Root returns a point r such that a(x) has the sign of x - r wherever it is defined, if one is known.
func (a Activation) Root() (*big.Rat, bool) { return a.own().root, a.own().root != nil }

// Symmetry relates a function's values at x and -x.
type Symmetry int

// The symmetries.
const (
	NoSymmetry Symmetry = iota
	Odd                 // f(-x) = -f(x)
	Even                // f(-x) = f(x)
	Ramp                // f(-x) = f(x) - x
)

// Symmetry returns the symmetry that a is known to have.
func (a Activation) Symmetry() Symmetry {
	s := a.descriptor().symmetry
	switch {
	case a.order == 0:
		return s
	case s == NoSymmetry || s == Ramp && a.order == 1:
		return NoSymmetry
	case (s == Odd) == (a.order%2 == 0):
		return Odd
	}
	return Even
}

// Clamp returns the ends of a, if a is min(max(x, low), high): a clip, relu,
// relu6, hardtanh or the identity. An infinite end is nil.
func (a Activation) Clamp() (low, high *big.Rat, ok bool) {
	if ends := a.own().clamp; ends != nil {
		low, high = ends(a.Params())
		return low, high, true
	}
	return nil, nil, false
}

// Hinge returns the slope left of 0, if a is a leakyrelu or abs.
func (a Activation) Hinge() (left *big.Rat, ok bool) {
	if slope := a.own().hinge; slope != nil {
		return slope(a.Params()), true
	}
	return nil, false
}

// Exponential returns that form of a, if a is an elu, a celu or a selu.
func (a Activation) Exponential() (Exponential, bool) {
	if form := a.own().exponential; form != nil {
		return form(a.Params()), true
	}
	return Exponential{}, false
}

// Scaling is the function Out·Base(In·x) + Shift, where In and Out are positive.
type Scaling struct {
	Base           Activation
	In, Out, Shift *big.Rat
}

// Standard writes a as a scaling of a function that is the same for all those that differ only in
// scale: elu stands for celu and selu, softplus:1 for any softplus, and tanh for the sigmoid.
func (a Activation) Standard() Scaling {
	if scaling := a.own().scaling; scaling != nil {
		return scaling(a.Params())
	}
	return Scaling{a, one, one, zero}
}
