package activation

import (
	"math"
	"math/big"

	"github.com/minwidth/minwidth/interval"
)

// The square root, the real cube root and 1/x.
const (
	Sqrt       Kind = 36
	Cbrt       Kind = 37
	Reciprocal Kind = 38
)

func init() {
	define(Sqrt, &descriptor{
		name: "sqrt", elementary: true,
		domain:   domain{low: zero, need: "an argument that is not negative"},
		enclose:  by((*interval.Interval).Sqrt),
		exact:    exactRoot(2, (*big.Int).Sqrt),
		estimate: like(math.Sqrt),
		slope:    func(_ parameters, _, y *term) *term { return y.then(Reciprocal).scaled(half) },
		shape:    always(increasing),
		root:     zero,
		// A subnormal argument, whose root is below 2^-63, may be taken for 0.
		float32: measured(Float32Error{Relative: units(4), Always: ratio(1, 1<<(63-24))}),
	})
	define(Cbrt, &descriptor{
		name: "cbrt", elementary: true,
		domain:   domain{steepAtZero: true},
		enclose:  by((*interval.Interval).Cbrt),
		exact:    exactRoot(3, integerCbrt),
		estimate: like(math.Cbrt),
		slope:    func(_ parameters, _, y *term) *term { return y.squared().then(Reciprocal).scaled(ratio(1, 3)) },
		shape:    always(increasing),
		symmetry: Odd,
		root:     zero,
	})
	define(Reciprocal, &descriptor{
		name: "reciprocal", elementary: true,
		domain:   domain{nonZero: func(x *term) *term { return x }, need: "an argument that is not zero"},
		enclose:  by(func(z, x *interval.Interval) *interval.Interval { return z.PowInt(x, -1) }),
		exact:    func(_ Activation, x *big.Rat) *big.Rat { return inverse(x) },
		estimate: like(func(x float64) float64 { return 1 / x }),
		slope:    func(_ parameters, _, y *term) *term { return y.squared().neg() },
		symmetry: Odd,
		root:     zero,
		float32:  measured(Float32Error{Relative: units(2), Smallest: leastNormal}),
	})
}

// exactRoot makes the exact of the nth root, given a function that is right on nth powers.
func exactRoot(n int64, integerRoot func(z, x *big.Int) *big.Int) func(Activation, *big.Rat) *big.Rat {
	return func(_ Activation, x *big.Rat) *big.Rat {
		var roots [2]*big.Int
		for i, part := range []*big.Int{x.Num(), x.Denom()} {
			roots[i] = integerRoot(new(big.Int), part)
			if new(big.Int).Exp(roots[i], big.NewInt(n), nil).Cmp(part) != 0 {
				return nil
			}
		}
		return new(big.Rat).SetFrac(roots[0], roots[1])
	}
}

// integerCbrt relies on Cbrt being exact on cubes.
func integerCbrt(z, x *big.Int) *big.Int {
	root := interval.New(uint(x.BitLen()) + guard).SetFloat(new(big.Float).SetInt(x))
	interval.New(uint(x.BitLen())/3 + guard).Cbrt(root).Lo().Int(z)
	return z
}
