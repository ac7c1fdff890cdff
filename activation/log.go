package activation

import (
	"math"
	"math/big"

	"github.com/minwidth/minwidth/interval"
)

// The natural logarithm, log(1 + x), and the logarithms to the bases 2 and 10.
const (
	Log   Kind = 29
	Log1p Kind = 30
	Log2  Kind = 31
	Log10 Kind = 32
)

func init() {
	defineLogarithm(Log, &descriptor{
		name: "log", aliases: []string{"ln"},
		enclose:  by((*interval.Interval).Log),
		exact:    onlyAt(one, zero),
		estimate: like(math.Log),
		slope:    func(_ parameters, x, _ *term) *term { return x.then(Reciprocal) },
		float32:  measured(Float32Error{Relative: units(10), Smallest: leastNormal}),
	})
	define(Log1p, &descriptor{
		name: "log1p", elementary: true,
		domain:   domain{low: minusOne, open: true, need: "an argument above -1"},
		enclose:  by((*interval.Interval).Log1p),
		exact:    onlyAt(zero, zero),
		estimate: like(math.Log1p),
		slope:    func(_ parameters, x, _ *term) *term { return x.shifted(one).then(Reciprocal) },
		shape:    always(increasing),
		root:     zero,
	})
	defineLogarithm(Log2, toBase(2, "log2", math.Log2))
	defineLogarithm(Log10, toBase(10, "log10", math.Log10))
}

func defineLogarithm(kind Kind, d *descriptor) {
	d.elementary, d.shape, d.root = true, always(increasing), one
	d.domain = domain{low: zero, open: true, need: "a positive argument"}
	define(kind, d)
}

func toBase(base int64, name string, estimate floatFunc) *descriptor {
	return &descriptor{
		name:     name,
		formula:  func(_ parameters, x *term) *term { return x.then(Log).over(rational(ratio(base, 1)).then(Log)) },
		exact:    func(_ Activation, x *big.Rat) *big.Rat { return exponentOf(x, base) },
		estimate: like(estimate),
	}
}

// exponentOf returns the integer n for which the positive x is base^n, or nil.
func exponentOf(x *big.Rat, base int64) *big.Rat {
	power, sign := x.Num(), int64(1)
	if !x.IsInt() {
		power, sign = x.Denom(), -1
	}
	// Either base has the factor 2 once.
	n := int64(power.TrailingZeroBits())
	wanted := new(big.Int).Exp(big.NewInt(base), big.NewInt(n), nil)
	if min(x.Num().BitLen(), x.Denom().BitLen()) != 1 || power.Cmp(wanted) != 0 {
		return nil
	}
	return ratio(sign*n, 1)
}
