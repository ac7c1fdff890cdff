package activation

import "math/big"

// HardSwish is x·relu6(x + 3)/6.
const HardSwish Kind = 16

func init() {
	three, sixth := ratio(3, 1), ratio(1, 6)
	define(HardSwish, &descriptor{
		name: "hardswish", aliases: []string{"hard-swish", "hardsilu"},
		formula: func(_ parameters, x *term) *term { return x.times(x.shifted(three).then(ReLU6)).scaled(sixth) },
		pieces: func(_ parameters, x *term) ([]*big.Rat, []*term) {
			parabola := x.shifted(ratio(3, 2)).squared().affine(sixth, ratio(-3, 8))
			return []*big.Rat{negative(three), three}, []*term{rational(zero), parabola, x}
		},
		turns:    map[int][]string{0: {"-3/2"}},
		symmetry: Ramp,
		tail: func(_ parameters, direction int) Tail {
			if direction > 0 {
				return Tail{Line: diagonal, From: three}
			}
			return Tail{Line: level(zero), From: three}
		},
		float32: measured(Float32Error{Below: units(3), Above: units(5), Largest: roomy}),
	})
}
