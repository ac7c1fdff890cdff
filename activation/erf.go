package activation

import (
	"math"

	"github.com/minwidth/minwidth/interval"
)

// The error function, and 1 - erf(x).
const (
	Erf  Kind = 39
	Erfc Kind = 40
)

const rootHalf = "0.707106781186547524400844362105"

// The third derivative of either is a multiple of (2x² - 1)·exp(-x²). The tails use
// 0 ≤ erfc(d) ≤ exp(-d²) ≤ exp(1/4 - d), and exp(1/4) < 21/16.
func init() {
	slope := func(x *term) *term { return x.squared().neg().then(Exp).over(pi.then(Sqrt)).scaled(two) }
	turns := map[int][]string{2: {"-" + rootHalf, rootHalf}}
	fromAbove := func(line Line) Tail { return exponentialTail(line, zero, ratio(21, 16), one) }
	fromBelow := func(line Line) Tail { return exponentialTail(line, ratio(-21, 16), zero, one) }
	define(Erf, &descriptor{
		name: "erf", elementary: true,
		enclose:  by((*interval.Interval).Erf),
		exact:    onlyAt(zero, zero),
		estimate: like(math.Erf),
		slope:    func(_ parameters, x, _ *term) *term { return slope(x) },
		turns:    turns,
		shape:    always(increasing),
		symmetry: Odd,
		root:     zero,
		tail: func(_ parameters, direction int) Tail {
			if direction > 0 {
				return fromBelow(level(one))
			}
			return fromAbove(level(minusOne))
		},
		float32: measured(Float32Error{Always: units(3)}),
	})
	define(Erfc, &descriptor{
		name: "erfc", elementary: true,
		formula:  func(_ parameters, x *term) *term { return x.then(Erf).affine(minusOne, one) },
		enclose:  by((*interval.Interval).Erfc),
		estimate: like(math.Erfc),
		slope:    func(_ parameters, x, _ *term) *term { return slope(x).neg() },
		turns:    turns,
		shape:    always(positive),
		tail: func(_ parameters, direction int) Tail {
			if direction > 0 {
				return fromAbove(level(zero))
			}
			return fromBelow(level(two))
		},
	})
}
