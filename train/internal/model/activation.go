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

// NewActivator returns the Activator of a, which must not be elementary.
func NewActivator(a activation.Activation) Activator {
	if e, ok := a.Exponential(); ok {
		kernels, gain, scale, rate := dense.New(vector.Best()), nearest(e.Slope), nearest(e.Scale), nearest(e.Rate)
		return func(z, slope []float64) { kernels.Exponential(z, slope, z, gain, scale, rate) }
	}
	c := newRowCode()
	result := duals{c}.Apply(a, dual{input, number(1)})
	return c.finish(result.value, result.slope)
}

func nearest(r *big.Rat) float64 {
	x, _ := r.Float64()
	return x
}

// dual is a value with its derivative.
type dual struct{ value, slope operand }

// duals differentiates a formula in forward mode, writing code as it goes.
type duals struct{ *rowCode }

func (duals) Number(r *big.Rat) dual { return dual{value: number(nearest(r))} }
func (duals) Pi() dual               { return dual{value: number(math.Pi)} }

func (duals) Affine(v dual, scale, shift *big.Rat) dual {
	factor := nearest(scale)
	return dual{v.value.affine(factor, nearest(shift)), v.slope.affine(factor, 0)}
}

func (d duals) Add(u, v dual) dual { return dual{d.add(u.value, v.value), d.add(u.slope, v.slope)} }

func (d duals) Mul(u, v dual) dual {
	slope := d.add(d.mul(u.slope, v.value), d.mul(u.value, v.slope))
	return dual{d.mul(u.value, v.value), slope}
}

func (d duals) Square(v dual) dual {
	return dual{d.mul(v.value, v.value), d.mul(v.value, v.slope).affine(2, 0)}
}

func (d duals) Apply(f activation.Activation, v dual) dual {
	if v.value.isNumber() {
		return dual{value: number(f.Estimate()(v.value.shift))}
	}
	if formula, ok := f.Formula(); ok {
		return activation.Evaluate[dual](formula, d, v)
	}
	if low, high, ok := f.Clamp(); ok {
		return d.clamp(v, low, high)
	}
	if left, ok := f.Hinge(); ok {
		slope := d.emit(opSelect, v.value, number(0), number(nearest(left)), number(1))
		return dual{d.mul(v.value, slope), d.mul(slope, v.slope)}
	}
	result := dual{value: d.primitive(f, v.value)}
	if v.slope != number(0) {
		// The formula of the slope finds the value again, since no instruction is written twice.
		formula, _ := f.Slope().Formula()
		result.slope = d.mul(activation.Evaluate[dual](formula, d, dual{value: v.value}).value, v.slope)
	}
	return result
}

func (d duals) clamp(v dual, low, high *big.Rat) dual {
	result := v
	if low != nil {
		end := number(nearest(low))
		result.slope = d.emit(opSelect, v.value, end, number(0), result.slope)
		result.value = d.emit(opMax, result.value, end)
	}
	if high != nil {
		end := number(nearest(high))
		result.slope = d.emit(opSelect, end, v.value, number(0), result.slope)
		result.value = d.emit(opMin, result.value, end)
	}
	return result
}

func (d duals) primitive(f activation.Activation, x operand) operand {
	if kernel, ok := taylor.FunctionOf(f); ok {
		return d.emit(opKernel+opcode(kernel), x)
	}
	if f.Kind() != activation.Reciprocal {
		panic("model: no kernel for " + f.String())
	}
	return d.emit(opDiv, number(1), x)
}
