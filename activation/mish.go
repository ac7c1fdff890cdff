package activation

// Mish is x·tanh(softplus(x)).
const Mish Kind = 15

// Far out, the derivative of order k has the sign of its leading term, which is (x + k)·exp(x) on the
// left and ±2^k·(2x - k)·exp(-2x) on the right, so the only turns are those near 0.
func init() {
	define(Mish, &descriptor{
		name:    "mish",
		formula: func(_ parameters, x *term) *term { return x.times(x.then(Softplus, one).then(Tanh)) },
		turns: map[int][]string{
			0: {"-1.192431214515495212137588340421"},
			1: {"-2.25637639636079312000574854395", "1.490571179485428459294418908198"},
			2: {
				"-3.267337846520404576124851327121",
				"-0.087934431314914211326685904456",
				"2.114842563020877108592514492685",
			},
		},
		root: zero,
		tail: func(_ parameters, direction int) Tail {
			if direction > 0 {
				// With w = exp(-d), mish(d) - d = -2dw²/(1+2w+2w²) and mish(-d) = -d(2w+w²)/(2+2w+w²).
				// The first is the smaller in size, as 2w(2+2w+w²) ≤ (2+w)(1+2w+2w²).
				return Tail{diagonal, zero, zero, one, func(d *term) *term { return d.neg().then(Mish) }}
			}
			// d·tanh(log1p(w)) ≤ d·w ≤ (2/e)·exp(-d/2).
			return exponentialTail(level(zero), ratio(-3, 4), zero, half)
		},
		float32: measured(Float32Error{Below: units(7), Above: units(12)}),
	})
}
