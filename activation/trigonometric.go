package activation

import (
	"math"

	"github.com/minwidth/minwidth/interval"
)

// The trigonometric functions. The sine is also an activation.
const (
	Sin Kind = 18
	Cos Kind = 20
	Tan Kind = 21
)

func init() {
	define(Sin, &descriptor{
		name:     "sin",
		enclose:  by((*interval.Interval).Sin),
		exact:    onlyAt(zero, zero),
		estimate: like(math.Sin),
		slope:    func(_ parameters, x, _ *term) *term { return x.then(Cos) },
		shape:    always(nearIdentity),
		symmetry: Odd,
		float32:  measured(Float32Error{Always: units(4)}),
	})
	define(Cos, &descriptor{
		name: "cos", elementary: true,
		enclose:  by((*interval.Interval).Cos),
		exact:    onlyAt(zero, one),
		estimate: like(math.Cos),
		slope:    func(_ parameters, x, _ *term) *term { return x.then(Sin).neg() },
		symmetry: Even,
		float32:  measured(Float32Error{Always: units(4)}),
	})
	define(Tan, &descriptor{
		name: "tan", elementary: true,
		domain: domain{
			nonZero: func(x *term) *term { return x.then(Cos) },
			need:    "an argument that is not an odd multiple of pi/2",
		},
		formula:  func(_ parameters, x *term) *term { return x.then(Sin).over(x.then(Cos)) },
		slope:    func(_ parameters, _, y *term) *term { return y.squared().shifted(one) },
		enclose:  by((*interval.Interval).Tan),
		estimate: like(math.Tan),
		symmetry: Odd,
	})
}
