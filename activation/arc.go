package activation

import (
	"math"

	"github.com/minwidth/minwidth/interval"
)

// The inverse trigonometric functions.
const (
	Asin Kind = 22
	Acos Kind = 23
	Atan Kind = 24
)

// The third derivative of atan is (6x² - 2)/(1 + x²)³.
func init() {
	unit := domain{low: minusOne, high: one, need: "an argument from -1 to 1"}
	asinSlope := func(x *term) *term { return x.squared().affine(minusOne, one).then(Sqrt).then(Reciprocal) }
	define(Asin, &descriptor{
		name: "asin", aliases: []string{"arcsin"}, elementary: true, domain: unit,
		// The half angle keeps the quotient finite at the ends.
		formula: func(_ parameters, x *term) *term {
			cosine := x.affine(minusOne, one).times(x.shifted(one)).then(Sqrt)
			return x.over(cosine.shifted(one)).then(Atan).scaled(two)
		},
		slope:      func(_ parameters, x, _ *term) *term { return asinSlope(x) },
		integrated: true,
		turns:      map[int][]string{0: {}},
		estimate:   like(math.Asin),
		shape:      always(increasing),
		symmetry:   Odd,
		root:       zero,
	})
	define(Acos, &descriptor{
		name: "acos", aliases: []string{"arccos"}, elementary: true, domain: unit,
		// Unlike π/2 - asin, this does not cancel near 1.
		formula: func(_ parameters, x *term) *term {
			return x.affine(ratio(-1, 2), half).then(Sqrt).then(Asin).scaled(two)
		},
		slope:      func(_ parameters, x, _ *term) *term { return asinSlope(x).neg() },
		integrated: true,
		turns:      map[int][]string{0: {}},
		estimate:   like(math.Acos),
	})
	define(Atan, &descriptor{
		name: "atan", aliases: []string{"arctan"}, elementary: true,
		enclose:  by((*interval.Interval).Atan),
		exact:    onlyAt(zero, zero),
		estimate: like(math.Atan),
		slope:    func(_ parameters, x, _ *term) *term { return x.squared().shifted(one).then(Reciprocal) },
		turns:    map[int][]string{2: {"-0.577350269189625764509148780502", "0.577350269189625764509148780502"}},
		flattens: true,
		shape:    always(increasing | nearIdentity),
		symmetry: Odd,
		root:     zero,
	})
}
