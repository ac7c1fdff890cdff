package activation

import (
	"math"
	"math/big"

	"github.com/minwidth/minwidth/interval"
)

// The clamps, min(max(x, low), high).
const (
	Identity Kind = 0
	ReLU     Kind = 1
	HardTanh Kind = 7
	ReLU6    Kind = 8
	Clip     Kind = 9
)

func init() {
	between := func(low, high *big.Rat) func(parameters) (_, _ *big.Rat) {
		return func(parameters) (_, _ *big.Rat) { return low, high }
	}
	defineClamp(Identity, &descriptor{name: "identity", aliases: []string{"linear", "none"}, clamp: between(nil, nil)})
	defineClamp(ReLU, &descriptor{name: "relu", clamp: between(zero, nil)})
	defineClamp(HardTanh, &descriptor{name: "hardtanh", clamp: between(minusOne, one)})
	defineClamp(ReLU6, &descriptor{name: "relu6", clamp: between(zero, six)})
	defineClamp(Clip, &descriptor{
		name: "clip", params: 2, example: "0,inf",
		clamp: func(p parameters) (low, high *big.Rat) { return p[0], p[1] },
	})
}

func defineClamp(kind Kind, d *descriptor) {
	d.pieces = func(p parameters, x *term) (breakpoints []*big.Rat, formulas []*term) {
		low, high := d.clamp(p)
		if low != nil && sameNumber(low, high) {
			return nil, []*term{rational(low)}
		}
		if low != nil {
			breakpoints, formulas = append(breakpoints, low), append(formulas, rational(low))
		}
		formulas = append(formulas, x)
		if high != nil {
			breakpoints, formulas = append(breakpoints, high), append(formulas, rational(high))
		}
		return breakpoints, formulas
	}
	d.shape = func(p parameters) shape {
		low, high := d.clamp(p)
		return monotone | injective.when(low == nil && high == nil) | convex.when(high == nil || sameNumber(low, high))
	}
	d.tail = func(p parameters, direction int) Tail {
		low, high := d.clamp(p)
		if direction > 0 {
			return clampTail(high, low, one)
		}
		return clampTail(low, high, minusOne)
	}
	d.enclose = func(a Activation, z, x *interval.Interval) *interval.Interval {
		low, high := d.clamp(a.Params())
		return clamp(z, x, low, high)
	}
	d.exact, d.estimate, d.residual = exactClamp, estimateClamp, clampResidual
	d.float32 = measured(Float32Error{})
	define(kind, d)
}

// clampTail is the tail on the side of the near end, where x is sign times the distance.
func clampTail(near, far, sign *big.Rat) Tail {
	switch {
	case near != nil:
		return Tail{Line: level(near), From: product(near, sign)}
	case far != nil:
		return Tail{Line: diagonal, From: product(far, sign)}
	}
	return Tail{Line: diagonal}
}

func clamp(z, x *interval.Interval, low, high *big.Rat) *interval.Interval {
	z.Set(x)
	if low != nil {
		z.Max(z, constant(z, low))
	}
	if high != nil {
		z.Min(z, constant(z, high))
	}
	return z
}

func exactClamp(a Activation, x *big.Rat) *big.Rat {
	low, high, _ := a.Clamp()
	switch {
	case low != nil && x.Cmp(low) < 0:
		return low
	case high != nil && x.Cmp(high) > 0:
		return high
	}
	return x
}

func estimateClamp(a Activation) floatFunc {
	low, high, _ := a.Clamp()
	lo, hi := math.Inf(-1), math.Inf(1)
	if low != nil {
		lo = nearest(low)
	}
	if high != nil {
		hi = nearest(high)
	}
	return func(x float64) float64 { return min(max(x, lo), hi) }
}

func clampResidual(a Activation, z, x *interval.Interval, direction int) *interval.Interval {
	low, high, _ := a.Clamp()
	near, far := low, high
	if direction > 0 {
		near, far = high, low
	}
	t := interval.New(max(z.Prec(), x.Prec()) + guard)
	switch {
	case near != nil: // clip(x) - near, with the shift taken inside so that 0 is exact
		shift := func(end *big.Rat) *big.Rat {
			if end == nil {
				return nil
			}
			return new(big.Rat).Sub(end, near)
		}
		return clamp(z, t.Sub(x, constant(t, near)), shift(low), shift(high))
	case far == nil:
		return scale(z, x, zero)
	case direction > 0: // max(x, low) - x
		return clamp(z, t.Sub(constant(t, far), x), zero, nil)
	}
	return clamp(z, t.Sub(constant(t, far), x), nil, zero) // min(x, high) - x
}
