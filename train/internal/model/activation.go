package model

import (
	"math"
	"math/big"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/internal/dense"
	"github.com/minwidth/minwidth/internal/vector"
	"github.com/minwidth/minwidth/taylor"
)

// Activator replaces each z with an activation's value there, and sets slope to its derivative.
// The length is a multiple of Lanes. One Activator serves one goroutine.
type Activator func(z, slope []float64)

// NewActivator returns the Activator of a.
func NewActivator(a activation.Activation) Activator {
	if e, ok := a.Exponential(); ok {
		kernels, gain, scale, rate := dense.New(vector.Best()), nearest(e.Slope, 0), nearest(e.Scale, 0), nearest(e.Rate, 0)
		return func(z, slope []float64) { kernels.Exponential(z, slope, z, gain, scale, rate) }
	}
	apply := rowActivator(a)
	return func(z, slope []float64) {
		for i := range len(z) / Lanes {
			apply(row(z, i), row(slope, i))
		}
	}
}

// nearest rounds r, or returns absent if r is nil.
func nearest(r *big.Rat, absent float64) float64 {
	if r == nil {
		return absent
	}
	x, _ := r.Float64()
	return x
}

func spread(x float64) []float64 {
	v := make([]float64, Lanes)
	fill(v, x)
	return v
}

// rowActivator returns an Activator for a single row.
func rowActivator(a activation.Activation) Activator {
	v := vector.New(vector.Best())
	zero, half, one := spread(0), spread(0.5), spread(1)
	t, u, radius := spread(0), spread(0), spread(0)
	eval := func(f taylor.Function, dst, x []float64) { v.Enclose(f, dst, radius, x) }
	// step sets t to (1+tanh(x))/2, and dst to t(1-t), which is half its derivative.
	step := func(dst, x []float64) {
		eval(taylor.Tanh, t, x)
		v.MulAdd(t, t, half, half)
		v.Sub(dst, one, t)
		v.Mul(dst, dst, t)
	}

	if low, high, ok := a.Clamp(); ok {
		low, high := spread(nearest(low, math.Inf(-1))), spread(nearest(high, math.Inf(1)))
		return func(z, slope []float64) {
			v.Select(t, z, low, zero, one)
			v.Select(slope, high, z, zero, t)
			v.Max(z, z, low)
			v.Min(z, z, high)
		}
	}
	switch a.Kind() {
	case activation.LeakyReLU:
		leak := spread(nearest(a.Params()[0], 0))
		return func(z, slope []float64) {
			v.Select(slope, z, zero, leak, one)
			v.Mul(z, z, slope)
		}
	case activation.Softplus:
		beta := spread(nearest(a.Params()[0], 0))
		return func(z, slope []float64) {
			v.Mul(z, z, beta)
			v.Abs(u, z)
			v.Neg(u, u)
			eval(taylor.Exp, t, u)
			eval(taylor.Log1p, u, t)
			v.Select(slope, z, zero, t, one)
			v.Add(t, t, one)
			v.Div(slope, slope, t)
			v.Max(z, z, zero)
			v.Add(z, z, u)
			v.Div(z, z, beta)
		}
	case activation.Tanh:
		return func(z, slope []float64) {
			eval(taylor.Tanh, t, z)
			copy(z, t)
			v.Mul(t, t, t)
			v.Sub(slope, one, t)
		}
	case activation.Sigmoid:
		return func(z, slope []float64) {
			v.Mul(u, z, half)
			step(slope, u)
			copy(z, t)
		}
	case activation.GELU:
		root, density := spread(1/math.Sqrt2), spread(1/(math.Sqrt2*math.SqrtPi))
		return func(z, slope []float64) {
			v.Mul(u, z, root)
			eval(taylor.Erf, t, u)
			v.MulAdd(t, t, half, half)
			v.Mul(u, u, u)
			v.Neg(u, u)
			eval(taylor.Exp, slope, u)
			v.Mul(slope, slope, density)
			v.MulAdd(slope, slope, z, t)
			v.Mul(z, z, t)
		}
	case activation.GELUTanh: // z·step(c1 z + c3 z³)
		const c1, c3 = math.Sqrt2 / math.SqrtPi, 0.044715 * math.Sqrt2 / math.SqrtPi
		linear, cubic, linearSlope, cubicSlope := spread(c1), spread(c3), spread(2*c1), spread(6*c3)
		return func(z, slope []float64) {
			v.Mul(u, z, z)
			v.MulAdd(slope, u, cubicSlope, linearSlope)
			v.MulAdd(u, u, cubic, linear)
			v.Mul(u, u, z)
			step(u, u)
			v.Mul(slope, slope, u)
			v.MulAdd(slope, slope, z, t)
			v.Mul(z, z, t)
		}
	case activation.Identity, activation.ReLU, activation.ELU, activation.CELU, activation.SELU, activation.HardTanh,
		activation.ReLU6, activation.Clip:
		// handled above
	}
	panic("model: no slope for " + a.String())
}
