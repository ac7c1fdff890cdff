package activation

import (
	"math/big"

	"github.com/minwidth/minwidth/interval"
)

// The hinges, which are x above 0 and a multiple of x below.
const (
	LeakyReLU Kind = 2
	Abs       Kind = 19
)

func init() {
	defineHinge(LeakyReLU, &descriptor{
		name: "leakyrelu", aliases: []string{"leaky-relu"}, params: 1, example: "0.1",
		hinge:   func(p parameters) *big.Rat { return p[0] },
		enclose: encloseLeaky,
		// One rounding of the slope and one of the product, and their second order.
		float32: func(p parameters) Float32Error {
			return Float32Error{Below: units(2, new(big.Rat).Abs(p[0]), ratio(1<<20+1, 1<<20))}
		},
	})
	defineHinge(Abs, &descriptor{
		name: "abs", elementary: true, symmetry: Even,
		hinge:   func(parameters) *big.Rat { return minusOne },
		enclose: by((*interval.Interval).Abs),
		float32: measured(Float32Error{}),
	})
}

func defineHinge(kind Kind, d *descriptor) {
	d.pieces = func(p parameters, x *term) ([]*big.Rat, []*term) {
		return []*big.Rat{zero}, []*term{x.scaled(d.hinge(p)), x}
	}
	d.shape = func(p parameters) shape {
		left := d.hinge(p)
		return monotone.when(left.Sign() >= 0) | injective.when(left.Sign() > 0) | convex.when(left.Cmp(one) <= 0)
	}
	d.tail = func(p parameters, direction int) Tail {
		if direction > 0 {
			return Tail{Line: diagonal, From: zero}
		}
		return Tail{Line: Line{d.hinge(p), zero}, From: zero}
	}
	d.exact = func(a Activation, x *big.Rat) *big.Rat {
		if x.Sign() >= 0 {
			return x
		}
		return product(x, d.hinge(a.Params()))
	}
	d.estimate = func(a Activation) floatFunc {
		left := nearest(d.hinge(a.Params()))
		return func(x float64) float64 { return max(x, 0) + left*min(x, 0) }
	}
	d.residual = func(a Activation, z, x *interval.Interval, direction int) *interval.Interval {
		t := interval.New(x.Prec()).Set(x)
		if direction > 0 {
			t.Neg(t)
		}
		return scale(z, positivePart(z, t), new(big.Rat).Sub(one, d.hinge(a.Params())))
	}
	define(kind, d)
}

func encloseLeaky(a Activation, z, x *interval.Interval) *interval.Interval {
	if x.Lo().Sign() >= 0 {
		return z.Set(x)
	}
	slope, below := a.Params()[0], negativePart(z, x)
	scale(below, below, slope)
	if slope.Sign() < 0 {
		return z.Max(below, positivePart(z, x))
	}
	// Both terms increase with x, so their sum loses nothing.
	return z.Add(below, positivePart(z, x))
}
