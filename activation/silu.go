package activation

// SiLU is x·sigmoid(x), also called swish.
const SiLU Kind = 14

// Far out, the derivative of order k has the sign of its leading term, ±(|x| - k)·exp(-|x|), so the
// only turns are those near 0.
func init() {
	define(SiLU, &descriptor{
		name: "silu", aliases: []string{"swish"},
		formula: func(_ parameters, x *term) *term { return x.times(x.then(Sigmoid)) },
		turns: map[int][]string{
			0: {"-1.278464542761073795109358739023"},
			1: {"-2.399357280515467667832739697282", "2.399357280515467667832739697282"},
			2: {"-3.435840993535110688951641343852", "0", "3.435840993535110688951641343852"},
		},
		symmetry: Ramp,
		root:     zero,
		tail: func(p parameters, direction int) Tail {
			if direction > 0 {
				return rampTail(SiLU, p)
			}
			// d·σ(-d) ≤ d·exp(-d) ≤ (2/e)·exp(-d/2).
			return exponentialTail(level(zero), ratio(-3, 4), zero, half)
		},
		float32: measured(Float32Error{Below: units(7), Above: units(8)}),
	})
}
