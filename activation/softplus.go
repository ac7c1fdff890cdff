package activation

// Softplus is log(1 + exp(B·x))/B.
const Softplus Kind = 6

func init() {
	// bump is the function at -|x|, given that.
	bump := func(p parameters, x *term) *term {
		return x.scaled(p[0]).then(Exp).then(Log1p).scaled(inverse(p[0]))
	}
	define(Softplus, &descriptor{
		name: "softplus", params: 1, positive: true, standard: "1", example: "1",
		// This form cannot overflow.
		formula:    func(p parameters, x *term) *term { return x.then(ReLU).plus(bump(p, x.then(Abs).neg())) },
		slope:      func(p parameters, x, _ *term) *term { return x.scaled(p[0]).then(Sigmoid) },
		integrated: true,
		turns:      map[int][]string{0: {}},
		scaling:    func(p parameters) Scaling { return Scaling{must(Softplus, one), p[0], inverse(p[0]), zero} },
		shape:      always(increasing | convex | positive),
		symmetry:   Ramp,
		tail: func(p parameters, direction int) Tail {
			if direction > 0 {
				return rampTail(Softplus, p)
			}
			return exactTail(level(zero), zero, func(d *term) *term { return bump(p, d.neg()) })
		},
		float32: func(p parameters) Float32Error {
			return Float32Error{Always: units(8, inverse(p[0])), Above: units(6)}
		},
	})
}
