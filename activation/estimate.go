package activation

import (
	"math"
	"math/big"
)

// Estimate returns a in float64, for searches and plots: no bound may rest on it. Outside the domain
// it is NaN or infinite, and at a kink a derivative takes its value on the left.
func (a Activation) Estimate() func(float64) float64 {
	if estimate := a.descriptor().estimate; estimate != nil && (a.order == 0 || a.Formulas() == nil) {
		return estimate(a)
	}
	return estimatePieces(a.Formulas())
}

type floatFunc = func(float64) float64

func estimatePieces(pieces []Piece) floatFunc {
	first := Evaluate[floatFunc](pieces[0].Formula, floats{}, func(x float64) float64 { return x })
	if len(pieces) == 1 {
		return first
	}
	end, rest := nearest(pieces[0].Hi), estimatePieces(pieces[1:])
	return func(x float64) float64 {
		if x <= end {
			return first(x)
		}
		return rest(x)
	}
}

func nearest(r *big.Rat) float64 {
	x, _ := r.Float64()
	return x
}

// like makes a descriptor's estimate out of a plain function.
func like(f floatFunc) func(Activation) floatFunc { return func(Activation) floatFunc { return f } }

// floats is the Algebra of functions in float64.
type floats struct{}

func fixed(c float64) floatFunc { return func(float64) float64 { return c } }

func (floats) Number(r *big.Rat) floatFunc { return fixed(nearest(r)) }
func (floats) Pi() floatFunc               { return fixed(math.Pi) }

func (floats) Affine(v floatFunc, scale, shift *big.Rat) floatFunc {
	a, b := nearest(scale), nearest(shift)
	return func(x float64) float64 { return a*v(x) + b }
}

func (floats) Add(u, v floatFunc) floatFunc { return func(x float64) float64 { return u(x) + v(x) } }
func (floats) Mul(u, v floatFunc) floatFunc { return func(x float64) float64 { return u(x) * v(x) } }

func (floats) Square(v floatFunc) floatFunc {
	return func(x float64) float64 {
		y := v(x)
		return y * y
	}
}

func (floats) Apply(f Activation, v floatFunc) floatFunc {
	outer := f.Estimate()
	return func(x float64) float64 { return outer(v(x)) }
}
