package activation

import "math"

// The Gaussian error linear unit x·Φ(x), and its form with tanh.
const (
	GELU     Kind = 12
	GELUTanh Kind = 13
)

// Each GELU falls from 0 to one minimum, near -0.75, and then rises.
//
// For x*Φ(x) the second derivative is φ(x)(2 - x²), so the first falls from 0
// until -√2, rises until √2 and then falls to 1: it has one zero. The third is φ(x)(x³ - 4x).
// The tanh form is x*σ(g(x)), with σ the sigmoid and g an odd, increasing cubic. Its derivative
// is σ(g)(1 + x g' σ(-g)), and for x < 0 all of |x|, g' and σ(-g) grow with |x|. Far out, each
// higher derivative has the sign of its leading term, ±x g'^k exp(-|g|).
//
// Both formulas keep their relative accuracy for negative x.
func init() {
	defineGELU(GELU, &descriptor{
		name: "gelu",
		formula: func(_ parameters, x *term) *term {
			return x.times(x.times(rational(half).then(Sqrt)).neg().then(Erfc)).scaled(half)
		},
		turns: map[int][]string{
			0: {"-0.75179152469356445745790494677952403966447115342345384838654"},
			1: {"-1.41421356237309504880168872421", "1.41421356237309504880168872421"},
			2: {"-2", "0", "2"},
		},
		estimate: like(func(x float64) float64 { return x * math.Erfc(-x/math.Sqrt2) / 2 }),
		float32:  measured(Float32Error{Below: units(14), Above: units(14)}),
	})
	defineGELU(GELUTanh, &descriptor{
		name: "gelu:tanh",
		formula: func(_ parameters, x *term) *term {
			cubic := x.times(x.squared().affine(ratio(44715, 1_000_000), one))
			return x.times(cubic.times(rational(ratio(8, 1)).over(pi).then(Sqrt)).then(Sigmoid))
		},
		turns: map[int][]string{
			0: {"-0.75246142207101625848795444328891609060539217803762927064177"},
			1: {"-1.4185040087908283555480335456", "1.4185040087908283555480335456"},
			2: {"-2.013480724624257928080150879537", "0", "2.013480724624257928080150879537"},
		},
		estimate: like(func(x float64) float64 {
			return x * (1 + math.Tanh(math.Sqrt(2/math.Pi)*(x+0.044715*x*x*x))) / 2
		}),
		float32: measured(Float32Error{Below: units(8), Above: units(8)}),
	})
}

func defineGELU(kind Kind, d *descriptor) {
	d.symmetry, d.root, d.exact = Ramp, zero, onlyAt(zero, zero)
	d.tail = func(p parameters, direction int) Tail {
		if direction > 0 {
			return rampTail(kind, p)
		}
		// At distance d the value is -d*Φ(-d), and d*Φ(-d) ≤ d*exp(-d²/2)/2 ≤ 1.11*exp(-d).
		// In the tanh form it is at most d*exp(-1.59d) ≤ 0.63*exp(-d).
		return exponentialTail(level(zero), units(-2), zero, one)
	}
	define(kind, d)
}
