package doubledouble

import (
	"math"
	"math/big"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/vector"
	"github.com/minwidth/minwidth/internal/vector/ieee"
	"github.com/minwidth/minwidth/taylor"
)

const lanes = 8192

// operation is a lane-wise method. Its truth is nil where it is undefined.
type operation struct {
	apply func(d *Arithmetic, dst, a, b, c []Number)
	truth func(a, b, c *big.Float) *big.Float
}

func ofTwo(method func(d *Arithmetic, dst, a, b []Number), truth func(z, a, b *big.Float) *big.Float) operation {
	return operation{
		func(d *Arithmetic, dst, a, b, _ []Number) { method(d, dst, a, b) },
		func(a, b, _ *big.Float) *big.Float { return truth(exact(), a, b) },
	}
}

func quotient(z, a, b *big.Float) *big.Float {
	if b.Sign() == 0 {
		return nil
	}
	return z.SetPrec(400).Quo(a, b)
}

func size(x *big.Float) *big.Float { return exact().Abs(x) }

var rounded = map[string]operation{
	"Add": ofTwo((*Arithmetic).Add, (*big.Float).Add),
	"Sub": ofTwo((*Arithmetic).Sub, (*big.Float).Sub),
	"Mul": ofTwo((*Arithmetic).Mul, (*big.Float).Mul),
	"Div": ofTwo((*Arithmetic).Div, quotient),
	"Sqrt": ofTwo(func(d *Arithmetic, dst, a, _ []Number) { d.Sqrt(dst, a) }, func(z, a, _ *big.Float) *big.Float {
		if a.Sign() < 0 {
			return nil
		}
		return z.SetPrec(400).Sqrt(a)
	}),
}

var sumsUp = map[string]operation{
	"AddUp": ofTwo((*Arithmetic).AddUp, (*big.Float).Add),
	"SubUp": ofTwo((*Arithmetic).SubUp, (*big.Float).Sub),
	"SubDown, negated": ofTwo(func(d *Arithmetic, dst, a, b []Number) {
		d.SubDown(dst, b, a)
		d.Neg(dst, dst)
	}, (*big.Float).Sub),
}

var magnitudesUp = map[string]operation{
	"AbsMulUp": ofTwo((*Arithmetic).AbsMulUp, func(z, a, b *big.Float) *big.Float { return z.Mul(size(a), size(b)) }),
	"AbsDivUp": ofTwo((*Arithmetic).AbsDivUp, func(z, a, b *big.Float) *big.Float { return quotient(z, size(a), size(b)) }),
	"AbsMulAddUp": {(*Arithmetic).AbsMulAddUp, func(a, b, c *big.Float) *big.Float {
		return exact().Add(size(exact().Mul(a, b)), size(c))
	}},
	"AbsSumUp": {
		func(d *Arithmetic, dst, a, b, c []Number) { d.AbsSumUp(dst, slices.Concat(a, b, c)) },
		func(a, b, c *big.Float) *big.Float { return exact().Add(exact().Add(size(a), size(b)), size(c)) },
	},
}

// eachResult checks that every level agrees with the portable kernels, and that a lane is lost where it is undefined,
// and otherwise only near overflow. It hands the rest to check.
func eachResult(t *testing.T, operations map[string]operation, check func(got, truth *big.Float, context ...any)) {
	a, b, c := newSource().operands(lanes)
	for name, op := range operations {
		got, other := make([]Number, lanes), make([]Number, lanes)
		op.apply(New(vector.Portable), got, a, b, c)
		for _, level := range vector.Available() {
			op.apply(New(level), other, a, b, c)
			require.True(t, slices.EqualFunc(got, other, same), "%s at %v", name, level)
		}
		for i, x := range got {
			requireNormal(t, x)
			switch truth := op.truth(value(a[i]), value(b[i]), value(c[i])); {
			case truth == nil:
				require.True(t, isLost(x), "%s %x", name, []Number{a[i], b[i]})
			case isLost(x):
				requireAtMost(t, pow2(1023), exact().Add(size(truth), size(value(a[i]))), name, a[i], b[i])
			default:
				check(value(x), truth, name, a[i], b[i], c[i])
			}
		}
	}
}

func same(a, b Number) bool { return a == b || isLost(a) && isLost(b) }

// allowance is 2^relative·|x| + 2^absolute.
func allowance(x *big.Float, relative, absolute int) *big.Float {
	return exact().Add(exact().Mul(size(x), pow2(relative)), pow2(absolute))
}

func TestRoundedOperationsErrAsProved(t *testing.T) {
	eachResult(t, rounded, func(got, truth *big.Float, context ...any) {
		requireAtMost(t, distance(got, truth), allowance(truth, -102, -1071), context...)
	})
}

func TestDirectedOperationsOvershootALittle(t *testing.T) {
	for relative, operations := range map[int]map[string]operation{-100: sumsUp, -48: magnitudesUp} {
		eachResult(t, operations, func(got, truth *big.Float, context ...any) {
			overshoot := exact().Sub(got, truth)
			requireAtMost(t, pow2(ieee.DoubleFloor), overshoot, context...)
			requireAtMost(t, overshoot, allowance(truth, relative, ieee.DoubleFloor+2), context...)
		})
	}
}

func TestFloorCoversUnderflow(t *testing.T) {
	const underflow = -1071
	floor := New(vector.Portable).Floor()
	require.LessOrEqual(t, floor, -2*Precision)
	require.GreaterOrEqual(t, 2*floor, 20+underflow+Precision)
}

func TestLostOperandsLoseTheResult(t *testing.T) {
	greatest := repeat(Number{Hi: math.MaxFloat64})
	for _, level := range vector.Available() {
		d, got := New(level), make([]Number, block)
		for _, x := range []Number{{Hi: math.NaN()}, {Hi: math.Inf(1)}, {math.Inf(-1), math.NaN()}} {
			lost := repeat(x)
			for _, operations := range []map[string]operation{rounded, sumsUp, magnitudesUp} {
				for name, op := range operations {
					op.apply(d, got, lost[:], one[:], one[:])
					require.True(t, isLost(got[0]) && !math.IsInf(got[0].Hi, -1) || rounded[name].apply != nil && isLost(got[0]), name)
				}
			}
		}
		d.Neg(got, greatest[:])
		d.SubUp(got, got, greatest[:])
		require.True(t, math.IsNaN(got[0].Hi), "an upper bound may not overflow downward")

		undefined := repeat(Number{Hi: math.NaN()})
		for _, extremum := range []func(dst, a, b []Number){d.Max, d.Min} {
			extremum(got, undefined[:], one[:])
			require.True(t, isLost(got[0]))
			extremum(got, one[:], undefined[:])
			require.True(t, isLost(got[0]))
		}
	}
}

func TestComparisonsAreExact(t *testing.T) {
	d, got := New(vector.Best()), make([]Number, lanes)
	a, b, _ := newSource().operands(lanes)
	var exceeding []int32
	lesser, greater := slices.Clone(a), slices.Clone(b)
	for i := range a {
		if value(a[i]).Cmp(value(b[i])) > 0 {
			exceeding, lesser[i], greater[i] = append(exceeding, int32(i)), b[i], a[i]
		}
	}
	require.Equal(t, exceeding, d.Exceeding(nil, a, b))
	require.True(t, d.AllLessEqual(lesser, greater))
	require.False(t, d.AllLessEqual(a, b))
	d.Min(got, a, b)
	require.True(t, slices.Equal(lesser, got))
	d.Max(got, a, b)
	require.True(t, slices.Equal(greater, got))
	d.Select(got, a, b, a, b)
	require.True(t, slices.Equal(lesser, got))
	d.Abs(got, a)
	for i := range a {
		require.Zero(t, size(value(a[i])).Cmp(value(got[i])))
	}
}

func TestOperandsRepeatAndMayBeTheResult(t *testing.T) {
	a, b, c := newSource().operands(3 * block)
	for _, level := range vector.Available() {
		got := slices.Clone(c)
		New(level).MulAdd(got, a[:block], b, got)
		for i := range got {
			require.True(t, same(add(mul(a[i%block], b[i]), c[i]), got[i]))
		}
		require.Panics(t, func() { New(level).Add(got, a[:2*block], b) })
	}
}

func TestSumsOfProducts(t *testing.T) {
	whole := func(values ...float64) (v []Number) {
		for _, x := range values {
			v = append(v, slices.Repeat([]Number{{Hi: x}}, block)...)
		}
		return v
	}
	d, got := New(vector.Best()), make([]Number, 4*block)
	d.MatMul(got, []Number{{Hi: 1}, {Hi: 2}, {Hi: 3}, {Hi: 4}}, whole(5, 6, 7, 8), 2, 2, block)
	require.Equal(t, whole(17, 39, 23, 53), got)
	var plan taylor.Plan
	plan.AddRow(taylor.Pair{A: 1, B: 0})
	plan.AddRow(taylor.Pair{A: 0, B: 1}, taylor.Pair{A: 1, B: 1})
	d.Convolve(got, whole(2, 3), whole(5, 7), block, &plan)
	require.Equal(t, whole(15, 35), got[:2*block])
}

// The search's cells rest on this.
func TestShortDyadicsStayExact(t *testing.T) {
	s := newSource()
	for range 200 {
		center, truth := Number{}, exact()
		for depth := 1; depth <= Precision; depth++ {
			step := math.Ldexp(float64(1-2*s.IntN(2)), -depth)
			center, truth = Sum(center, Number{Hi: step}), truth.Add(truth, big.NewFloat(step))
		}
		require.Zero(t, truth.Cmp(value(center)))
		require.Equal(t, center, nearest(truth))
		require.Zero(t, exact().SetMantExp(truth, 7).Cmp(value(div(center, Number{Hi: 0x1p-7}))))
	}
}

// The search takes center + radius·t for a point of its box, though rounding is not monotone. Only the cell at an end
// lacks room for the error. If its centre is a float64, one sum is rounded, and not past 1 - high. Otherwise high
// is 1, and middle is exact where it cancels, so the rest keeps its sign.
func TestPointsOfTheLastCellStayInTheBox(t *testing.T) {
	s := newSource()
	for i := range 20_000 {
		radius := Number{Hi: math.Ldexp(1, -i%(Precision-1))}
		place := s.completed(1 - float64(s.IntN(4))*0x1p-53)
		if !atMost(place, one[0]) {
			place.Lo = -place.Lo / 2
		}
		if point := mulAdd(place, radius, sub(one[0], radius)); !atMost(point, one[0]) {
			require.Failf(t, "outside", "%x of %x", place, radius)
		}
	}
}

func TestConversions(t *testing.T) {
	d := New(vector.Best())
	a, b, _ := newSource().operands(1024)
	for i, x := range a {
		require.Zero(t, value(x).Cmp(d.Big(&x)))
		require.Equal(t, 0, value(x).Cmp(value(mul(x, Number{Hi: 1}))))
		product := exact().Mul(value(x), value(b[i]))
		var got Number
		if d.SetBig(&got, product); !isLost(got) {
			requireNormal(t, got)
			requireAtMost(t, distance(value(got), product), allowance(product, -105, -1074), x, b[i])
		}
	}
	for text, isExact := range map[string]bool{"0": true, "3/8": true, "1/3": false, "-1e300": false, "1e-320": false, "1e-999": false} {
		r, _ := new(big.Rat).SetString(text)
		var mid, rad Number
		d.Constant(&mid, &rad, expr.FromRat(r))
		requireAtMost(t, distance(value(mid), exact().SetRat(r)), value(rad), text)
		requireAtMost(t, value(rad), allowance(value(mid), -105, -1073), text)
		require.Equal(t, isExact, rad.Hi == 0, text)
	}
}
