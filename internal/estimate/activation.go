package estimate

import (
	"math"

	"github.com/minwidth/minwidth/activation"
)

// Activation returns a in float64.
func Activation(a activation.Activation) func(float64) float64 {
	if low, high, ok := a.Clamp(); ok {
		lo, hi := math.Inf(-1), math.Inf(1)
		if low != nil {
			lo = Rat(low)
		}
		if high != nil {
			hi = Rat(high)
		}
		return func(x float64) float64 { return min(max(x, lo), hi) }
	}
	if e, ok := a.Exponential(); ok {
		slope, scale, rate := Rat(e.Slope), Rat(e.Scale), Rat(e.Rate)
		return func(x float64) float64 { return slope*max(x, 0) + scale*math.Expm1(rate*min(x, 0)) }
	}
	switch a.Kind() {
	case activation.LeakyReLU:
		slope := Rat(a.Params()[0])
		return func(x float64) float64 { return max(x, 0) + slope*min(x, 0) }
	case activation.Softplus:
		rate := Rat(a.Params()[0])
		return func(x float64) float64 { return max(x, 0) + math.Log1p(math.Exp(-rate*math.Abs(x)))/rate }
	case activation.Tanh:
		return math.Tanh
	case activation.Sigmoid:
		return func(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
	case activation.GELU:
		return func(x float64) float64 { return x * math.Erfc(-x/math.Sqrt2) / 2 }
	case activation.GELUTanh:
		return func(x float64) float64 { return x * (1 + math.Tanh(math.Sqrt(2/math.Pi)*(x+0.044715*x*x*x))) / 2 }
	case activation.Identity, activation.ReLU, activation.ELU, activation.CELU, activation.SELU, activation.HardTanh,
		activation.ReLU6, activation.Clip:
		// handled above
	}
	panic("estimate: no formula for " + a.String())
}
