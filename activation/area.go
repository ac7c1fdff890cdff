package activation

import "math"

// The inverse hyperbolic functions.
const (
	Asinh Kind = 33
	Acosh Kind = 34
	Atanh Kind = 35
)

// The third derivative of asinh is (2x² - 1)/(1 + x²)^(5/2).
func init() {
	define(Asinh, &descriptor{
		name: "asinh", aliases: []string{"arcsinh", "arsinh"}, elementary: true,
		formula: func(_ parameters, x *term) *term {
			// This is log(u + √(1 + u²)), and does not cancel for u ≥ 0.
			side := func(u *term) *term {
				return u.plus(u.squared().over(u.squared().shifted(one).then(Sqrt).shifted(one))).then(Log1p)
			}
			return side(x.then(ReLU)).minus(side(x.neg().then(ReLU)))
		},
		slope:      func(_ parameters, x, _ *term) *term { return x.squared().shifted(one).then(Sqrt).then(Reciprocal) },
		integrated: true,
		turns:      map[int][]string{0: {}, 2: {"-" + rootHalf, rootHalf}},
		flattens:   true,
		estimate:   like(math.Asinh),
		shape:      always(increasing),
		symmetry:   Odd,
		root:       zero,
	})
	define(Acosh, &descriptor{
		name: "acosh", aliases: []string{"arccosh", "arcosh"}, elementary: true,
		domain: domain{low: one, need: "an argument of at least 1"},
		formula: func(_ parameters, x *term) *term {
			excess := x.shifted(minusOne)
			return excess.plus(excess.times(x.shifted(one)).then(Sqrt)).then(Log1p)
		},
		slope: func(_ parameters, x, _ *term) *term {
			return x.squared().shifted(minusOne).then(Sqrt).then(Reciprocal)
		},
		integrated: true,
		estimate:   like(math.Acosh),
		shape:      always(increasing),
		root:       one,
	})
	define(Atanh, &descriptor{
		name: "atanh", aliases: []string{"arctanh", "artanh"}, elementary: true,
		domain:   domain{low: minusOne, high: one, open: true, need: "an argument strictly between -1 and 1"},
		formula:  func(_ parameters, x *term) *term { return x.then(Log1p).minus(x.neg().then(Log1p)).scaled(half) },
		slope:    func(_ parameters, x, _ *term) *term { return x.squared().affine(minusOne, one).then(Reciprocal) },
		estimate: like(math.Atanh),
		shape:    always(increasing),
		symmetry: Odd,
		root:     zero,
	})
}
