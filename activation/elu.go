package activation

import (
	"math"
	"math/big"

	"github.com/minwidth/minwidth/interval"
)

// The exponential linear units.
const (
	ELU  Kind = 3
	CELU Kind = 4
	SELU Kind = 5
)

// Exponential is the common form of elu, celu and selu: Slope*x for x >= 0,
// and Scale*expm1(Rate*x) below. All three numbers are positive.
type Exponential struct{ Slope, Scale, Rate *big.Rat }

// A runtime may compute these as scale·(exp(z)-1), whose float32 error does not shrink with z.
func init() {
	below := func(n int64) func(parameters) Float32Error {
		return func(p parameters) Float32Error { return Float32Error{Negative: units(n, p[0])} }
	}
	both := func(negative, above int64) func(parameters) Float32Error {
		return func(p parameters) Float32Error {
			return Float32Error{Negative: units(negative, p[0], p[1]), Above: units(above, p[0])}
		}
	}
	defineExponential(ELU, &descriptor{
		name: "elu", params: 1, positive: true, standard: "1", example: "1",
		exponential: func(p parameters) Exponential { return Exponential{one, p[0], one} },
		float32:     below(5), thinFloat32: below(4),
	})
	defineExponential(CELU, &descriptor{
		name: "celu", params: 1, positive: true, standard: "1", example: "1",
		exponential: func(p parameters) Exponential { return Exponential{one, p[0], inverse(p[0])} },
		float32:     below(6), thinFloat32: below(5),
	})
	defineExponential(SELU, &descriptor{
		name: "selu", params: 2, positive: true, example: "1.05,1.67",
		standard:    "1.0507009873554804934193349852946,1.6732632423543772848170429916717",
		exponential: func(p parameters) Exponential { return Exponential{p[0], product(p[0], p[1]), one} },
		float32:     both(8, 4), thinFloat32: both(6, 3),
	})
}

func defineExponential(kind Kind, d *descriptor) {
	d.formula = func(p parameters, x *term) *term {
		e := d.exponential(p)
		return x.then(ReLU).scaled(e.Slope).plus(e.lowerBranch(x.then(Clip, nil, zero)))
	}
	d.pieces = func(p parameters, x *term) ([]*big.Rat, []*term) {
		e := d.exponential(p)
		return []*big.Rat{zero}, []*term{e.lowerBranch(x), x.scaled(e.Slope)}
	}
	d.scaling = func(p parameters) Scaling {
		e := d.exponential(p)
		out := new(big.Rat).Quo(e.Slope, e.Rate)
		return Scaling{must(ELU, new(big.Rat).Quo(e.Scale, out)), e.Rate, out, zero}
	}
	d.shape = func(p parameters) shape {
		// Both pieces are convex, so only the slopes that meet at 0 matter.
		e := d.exponential(p)
		return increasing | convex.when(product(e.Scale, e.Rate).Cmp(e.Slope) <= 0)
	}
	d.tail = func(p parameters, direction int) Tail {
		e := d.exponential(p)
		if direction > 0 {
			return Tail{Line: Line{e.Slope, zero}, From: zero}
		}
		return exponentialTail(level(negative(e.Scale)), e.Scale, e.Scale, e.Rate)
	}
	d.exact = func(a Activation, x *big.Rat) *big.Rat {
		if x.Sign() < 0 {
			return nil
		}
		if slope := d.exponential(a.Params()).Slope; slope != one {
			return product(x, slope)
		}
		return x
	}
	d.estimate = func(a Activation) floatFunc {
		e := d.exponential(a.Params())
		slope, scale, rate := nearest(e.Slope), nearest(e.Scale), nearest(e.Rate)
		return func(x float64) float64 { return slope*max(x, 0) + scale*math.Expm1(rate*min(x, 0)) }
	}
	d.enclose = func(a Activation, z, x *interval.Interval) *interval.Interval {
		return d.exponential(a.Params()).enclose(z, x)
	}
	d.residual = func(a Activation, z, x *interval.Interval, direction int) *interval.Interval {
		return d.exponential(a.Params()).residual(z, x, direction)
	}
	d.root = zero
	define(kind, d)
}

func (e Exponential) lowerBranch(x *term) *term { return x.scaled(e.Rate).then(Expm1).scaled(e.Scale) }

func (e Exponential) enclose(z, x *interval.Interval) *interval.Interval {
	if x.Lo().Sign() >= 0 {
		return scale(z, x, e.Slope)
	}
	below := negativePart(z, x)
	below.Expm1(scale(below, below, e.Rate))
	if x.Hi().Sign() <= 0 {
		return scale(z, below, e.Scale)
	}
	above := positivePart(z, x)
	return z.Add(scale(below, below, e.Scale), scale(above, above, e.Slope))
}

func (e Exponential) residual(z, x *interval.Interval, direction int) *interval.Interval {
	t := interval.New(z.Prec() + decayGuard)
	below := negativePart(t, x)
	if direction > 0 {
		e.enclose(t, below)
		return z.Sub(t, scale(below, below, e.Slope))
	}
	above := positivePart(z, x)
	t.Exp(scale(t, below, e.Rate))
	return z.Add(scale(t, t, e.Scale), scale(above, above, e.Slope))
}
