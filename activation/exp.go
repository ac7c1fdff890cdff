package activation

import (
	"math"

	"github.com/minwidth/minwidth/interval"
)

// The exponential, exp(x) - 1, and the hyperbolic sine and cosine.
const (
	Exp   Kind = 25
	Expm1 Kind = 26
	Sinh  Kind = 27
	Cosh  Kind = 28
)

func init() {
	define(Exp, &descriptor{
		name: "exp", elementary: true,
		enclose:  by((*interval.Interval).Exp),
		exact:    onlyAt(zero, one),
		estimate: like(math.Exp),
		slope:    func(_ parameters, _, y *term) *term { return y },
		shape:    always(increasing | convex | positive),
		float32:  measured(Float32Error{Relative: units(3)}),
	})
	define(Expm1, &descriptor{
		name: "expm1", elementary: true,
		enclose:  by((*interval.Interval).Expm1),
		exact:    onlyAt(zero, zero),
		estimate: like(math.Expm1),
		slope:    func(_ parameters, x, _ *term) *term { return x.then(Exp) },
		shape:    always(increasing | convex),
		root:     zero,
	})
	define(Sinh, &descriptor{
		name: "sinh", elementary: true,
		formula:  func(_ parameters, x *term) *term { return x.then(Expm1).minus(x.neg().then(Expm1)).scaled(half) },
		slope:    func(_ parameters, x, _ *term) *term { return x.then(Cosh) },
		estimate: like(math.Sinh),
		shape:    always(increasing),
		symmetry: Odd,
		root:     zero,
	})
	define(Cosh, &descriptor{
		name: "cosh", elementary: true,
		formula:  func(_ parameters, x *term) *term { return x.then(Exp).plus(x.neg().then(Exp)).scaled(half) },
		slope:    func(_ parameters, x, _ *term) *term { return x.then(Sinh) },
		turns:    map[int][]string{0: {"0"}},
		estimate: like(math.Cosh),
		shape:    always(convex | positive),
		symmetry: Even,
	})
}
