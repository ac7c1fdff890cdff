package activation

import (
	"math/big"

	"github.com/minwidth/minwidth/piecewise"
)

// At returns a(x) as a new rational, when it exists and is known to be rational.
func (a Activation) At(x *big.Rat) (*big.Rat, bool) {
	if y := a.at(x); y != nil {
		return new(big.Rat).Set(y), true
	}
	return nil, false
}

// at may return a shared rational, and returns nil for none.
func (a Activation) at(x *big.Rat) *big.Rat {
	if !a.Domain().holdsRat(x) {
		return nil
	}
	if exact := a.own().exact; exact != nil {
		return exact(a, x)
	}
	for _, b := range a.Breakpoints() {
		if b.missing && b.At.Cmp(x) == 0 {
			return nil
		}
	}
	for _, piece := range a.Formulas() {
		if piece.Hi == nil || x.Cmp(piece.Hi) <= 0 {
			return piece.Formula.at(x)
		}
	}
	return a.descriptor().exact(a, x) // a derivative that is a primitive too
}

func (f Formula) at(x *big.Rat) *big.Rat { return Evaluate[*big.Rat](f, rationals{}, x) }

// rationals is the Algebra of exact values, where nil is a real number that may be irrational.
type rationals struct{}

func (rationals) Number(r *big.Rat) *big.Rat   { return r }
func (rationals) Pi() *big.Rat                 { return nil }
func (q rationals) Square(v *big.Rat) *big.Rat { return q.Mul(v, v) }

func (q rationals) Affine(v, scale, shift *big.Rat) *big.Rat { return q.Add(q.Mul(v, scale), shift) }

func (rationals) Add(u, v *big.Rat) *big.Rat {
	if u == nil || v == nil {
		return nil
	}
	return new(big.Rat).Add(u, v)
}

func (rationals) Mul(u, v *big.Rat) *big.Rat {
	switch {
	case u != nil && v != nil:
		return product(u, v)
	case sameNumber(u, zero) || sameNumber(v, zero):
		return zero
	}
	return nil
}

func (rationals) Apply(f Activation, v *big.Rat) *big.Rat {
	if v == nil {
		return nil
	}
	return f.at(v)
}

// onlyAt makes the exact of a function whose only rational value at a rational is y, at x.
func onlyAt(x, y *big.Rat) func(Activation, *big.Rat) *big.Rat {
	return func(_ Activation, at *big.Rat) *big.Rat {
		if at.Cmp(x) == 0 {
			return y
		}
		return nil
	}
}

// Linear returns a as an exact function, when it is continuous and piecewise linear: a clamp or
// a hinge.
func (a Activation) Linear() (*piecewise.Func, bool) {
	low, high, ok := a.Clamp()
	if _, isHinge := a.Hinge(); isHinge {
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
