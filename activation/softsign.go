package activation

import "math/big"

// Softsign is x/(1 + |x|).
const Softsign Kind = 17

func init() {
	// shortfall is 1 minus the function at d ≥ 0.
	shortfall := func(d *term) *term { return d.shifted(one).then(Reciprocal) }
	define(Softsign, &descriptor{
		name:    "softsign",
		formula: func(_ parameters, x *term) *term { return x.over(x.then(Abs).shifted(one)) },
		pieces: func(_ parameters, x *term) ([]*big.Rat, []*term) {
			return []*big.Rat{zero}, []*term{shortfall(x.neg()).shifted(minusOne), shortfall(x).affine(minusOne, one)}
		},
		turns:    map[int][]string{0: {}},
		shape:    always(increasing),
		symmetry: Odd,
		root:     zero,
		tail: func(_ parameters, direction int) Tail {
			limit := signOf(direction)
			return exactTail(level(limit), zero, func(d *term) *term { return shortfall(d).scaled(negative(limit)) })
		},
		float32: measured(Float32Error{Relative: units(5), Largest: roomy}),
	})
}
