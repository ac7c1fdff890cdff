package activation

import (
	"math"

	"github.com/minwidth/minwidth/interval"
)

// The hyperbolic tangent, and the sigmoid 1/(1 + exp(-x)).
const (
	Tanh    Kind = 10
	Sigmoid Kind = 11
)

// The slopes name the value once, so that they are tight on intervals. The third derivative of tanh
// is (1 - tanh²)(6 tanh² - 2), so the second turns only where tanh² = 1/3.
func init() {
	// falling is σ(-d), in a form whose decay shows.
	falling := func(d *term) *term { return d.then(Exp).shifted(one).then(Reciprocal) }
	define(Tanh, &descriptor{
		name:     "tanh",
		enclose:  by((*interval.Interval).Tanh),
		exact:    onlyAt(zero, zero),
		estimate: like(math.Tanh),
		slope:    func(_ parameters, _, y *term) *term { return y.squared().affine(minusOne, one) },
		turns:    map[int][]string{2: {"-0.658478948462408354312523173654", "0.658478948462408354312523173654"}},
		shape:    always(increasing | nearIdentity),
		symmetry: Odd,
		root:     zero,
		tail: func(_ parameters, direction int) Tail {
			limit := signOf(direction)
			return exactTail(level(limit), nil, func(d *term) *term {
				return falling(d.scaled(two)).scaled(units(-2, limit))
			})
		},
		float32:     measured(Float32Error{Always: units(12)}),
		thinFloat32: measured(Float32Error{Always: units(10)}),
	})
	define(Sigmoid, &descriptor{
		name: "sigmoid", aliases: []string{"logistic"},
		formula: func(_ parameters, x *term) *term { return x.scaled(half).then(Tanh).affine(half, half) },
		slope: func(_ parameters, _, y *term) *term {
			return y.shifted(ratio(-1, 2)).squared().affine(minusOne, ratio(1, 4))
		},
		turns:    map[int][]string{2: {"-1.316957896924816708625046347308", "1.316957896924816708625046347308"}},
		enclose:  by(sigmoid),
		estimate: like(func(x float64) float64 { return 1 / (1 + math.Exp(-x)) }),
		scaling:  func(parameters) Scaling { return Scaling{Of(Tanh), half, half, half} },
		shape:    always(increasing | positive),
		tail: func(_ parameters, direction int) Tail {
			if direction > 0 {
				return exactTail(level(one), nil, func(d *term) *term { return falling(d).neg() })
			}
			return exactTail(level(zero), nil, falling)
		},
		float32:     measured(Float32Error{Always: units(7)}),
		thinFloat32: measured(Float32Error{Always: units(6)}),
	})
}

// sigmoid names x once, so it loses nothing to dependency. If exp overflows,
// the quotient is still a true and tiny enclosure.
func sigmoid(z, x *interval.Interval) *interval.Interval {
	t, unit := interval.New(z.Prec()+decayGuard), constant(z, one)
	return z.Quo(unit, t.Add(unit, t.Exp(t.Neg(x))))
}
