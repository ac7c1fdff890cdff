package c99

import (
	"math/big"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/taylor"
)

// Runtime describes how the C code runs the graph that [Lower] returns.
func Runtime() taylor.Runtime {
	return taylor.Runtime{Literal: true, InOrder: true, FunctionError: functionError}
}

// kernels has the error of each function with a file of its name in the folder functions. Any other
// function is spelled in these by its formula. make c-check establishes each entry by exhaustion, and
// certificates rest on them, so none may grow.
var kernels = map[activation.Kind]activation.Float32Error{
	activation.Exp:     {Relative: tenths(17), Always: underflow},
	activation.Expm1:   {Relative: tenths(22), Always: underflow},
	activation.Sigmoid: {Relative: tenths(26), Always: underflow},
	activation.Tanh:    {Relative: tenths(18), Always: underflow},
	activation.Erf:     {Relative: tenths(19), Always: underflow},
	activation.Atan:    {Relative: tenths(29), Always: underflow},
	activation.Log:     {Relative: tenths(16), Always: underflow, Smallest: powerOfTwo(-126)},
	activation.Log1p:   {Relative: tenths(25), Always: underflow},
	activation.Sqrt:    {Relative: tenths(16), Always: powerOfTwo(24 - 62)},
	activation.Sin:     {Always: tenths(22), Largest: powerOfTwo(15)},
	activation.Cos:     {Always: tenths(22), Largest: powerOfTwo(15)},
}

// underflow is 2^-122, in the table's units of 2^-24.
var underflow = powerOfTwo(24 - 122)

func tenths(n int64) *big.Rat { return big.NewRat(n, 10) }

func powerOfTwo(exponent int) *big.Rat {
	r, _ := new(big.Float).SetMantExp(big.NewFloat(1), exponent).Rat(nil)
	return r
}

func hasCode(a activation.Activation) bool {
	_, ok := functionError(a)
	return ok
}

// functionError bounds the error of the expression that [writer.call] gives. A Relative that is 0
// still has the twin show that the value does not overflow.
func functionError(a activation.Activation) (activation.Float32Error, bool) {
	if _, _, ok := a.Clamp(); ok {
		return activation.Float32Error{}, true // the twin rounds the ends
	}
	if left, ok := a.Hinge(); ok {
		return activation.Float32Error{Relative: new(big.Rat), RelativeBelow: compounded(scalingError(left))}, true
	}
	if e, ok := a.Exponential(); ok {
		// For z < 0, expm1 does not enlarge a relative error of z, nor an underflow.
		below := compounded(scalingError(e.Rate), kernels[activation.Expm1].Relative, scalingError(e.Scale))
		always := new(big.Rat).Mul(underflow, e.Scale)
		return activation.Float32Error{
			Relative: new(big.Rat), RelativeBelow: below, Always: always.Add(always, always),
			Above: new(big.Rat).Mul(compounded(scalingError(e.Slope)), e.Slope),
		}, true
	}
	if a.Kind() == activation.Reciprocal {
		return activation.Float32Error{Relative: big.NewRat(1, 1), Smallest: powerOfTwo(-126)}, true
	}
	e, ok := kernels[a.Kind()]
	return e, ok
}

// scalingError counts the roundings in a product with a constant: the constant's and the product's.
func scalingError(factor *big.Rat) *big.Rat {
	switch rounded, exact := factor.Float32(); {
	case !exact:
		return big.NewRat(2, 1)
	case scalesExactly(rounded):
		return new(big.Rat)
	}
	return big.NewRat(1, 1)
}

// compounded bounds a few relative errors in a row, which add up to less than 16 units.
func compounded(errors ...*big.Rat) *big.Rat {
	total := new(big.Rat)
	for _, e := range errors {
		total.Add(total, e)
	}
	return total.Mul(total, big.NewRat(1<<20+1, 1<<20))
}

// call returns a function that has code, as an expression in x. That never ends in an inexact product.
func (w *writer) call(a activation.Activation, x string) string {
	if low, high, ok := a.Clamp(); ok {
		if low != nil {
			x = w.invoke("max", x, w.rational(low))
		}
		if high != nil {
			x = w.invoke("min", x, w.rational(high))
		}
		return x
	}
	if a.Kind() == activation.Abs {
		return w.invoke("abs", x)
	}
	// In these two sums one term is zero, so fusing changes nothing.
	if left, ok := a.Hinge(); ok {
		return w.invoke("max", x, "0.0f") + " + " + w.scaled(left, w.invoke("min", x, "0.0f"))
	}
	if e, ok := a.Exponential(); ok {
		below := w.invoke("expm1", w.scaled(e.Rate, w.invoke("min", x, "0.0f")))
		return w.scaled(e.Slope, w.invoke("max", x, "0.0f")) + " + " + w.scaled(e.Scale, below)
	}
	if a.Kind() == activation.Reciprocal {
		return "1.0f / " + x
	}
	return w.invoke(a.Kind().String(), x)
}

func (w *writer) scaled(factor *big.Rat, x string) string {
	return product(w.rational(factor), x)
}

func product(factor, x string) string {
	if factor == "1.0f" {
		return x
	}
	return factor + " * " + x
}
