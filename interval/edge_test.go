package interval

import (
	"math"
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var inf = math.Inf(1)

func TestExactCases(t *testing.T) {
	for _, c := range []struct {
		name    string
		x, want *Interval
	}{
		{"exp", span(0, 0), span(1, 1)}, {"exp", span(-inf, 0), span(0, 1)},
		{"expm1", span(-inf, 0), span(-1, 0)}, {"expm1", span(0, inf), span(0, inf)},
		{"log", span(1, 1), span(0, 0)}, {"log1p", span(0, inf), span(0, inf)},
		{"sqrt", span(4, 6.25), span(2, 2.5)}, {"sqr", span(-3, 2), span(0, 9)},
		{"sin", span(0, 0), span(0, 0)}, {"cos", span(0, 0), span(1, 1)}, {"tan", span(0, 0), span(0, 0)},
		{"sin", span(1, 5), span(-1, 1)}, {"atan", span(0, 0), span(0, 0)},
		{"tanh", span(-inf, 0), span(-1, 0)}, {"tanh", span(-1e300, 1e300), span(-1, 1)},
		{"erf", span(0, inf), span(0, 1)}, {"erfc", span(-inf, inf), span(0, 2)}, {"erfc", span(0, 0), span(1, 1)},
		{"pow7", span(-2, 3), span(-128, 2187)}, {"pow-4", span(-4, -2), span(1.0/256, 1.0/16)},
	} {
		assert.Equal(t, show(c.want), show(unaryOps[c.name](New(53), c.x)), c.name)
	}
	assert.Equal(t, show(span(8, 27)), show(New(53).Pow(span(4, 9), span(1.5, 1.5))))
	assert.Equal(t, show(span(0, 0)), show(New(53).Mul(span(0, 0), span(-inf, inf))))
	assert.Equal(t, show(span(1, 1)), show(New(53).PowInt(span(-1, -1), math.MinInt64)))
	assert.Equal(t, show(span(2, 3)), show(New(53).Intersect(span(1, 3), span(2, 4))))
}

func TestUndefinedPointsAreRemembered(t *testing.T) {
	root := New(53).Sqrt(span(-5, 25))
	assert.True(t, root.Contains(span(0, 5)) && span(0, 5).Contains(root))
	thin := New(53).Add(New(53).Mul(root, span(0, 0)), decimal(t, 53, "1/3"))
	for _, x := range []*Interval{
		root, thin, New(53).Log1p(span(-1, 0)), New(53).Log(span(-2, 0)), New(53).Tan(span(1, 2)),
		New(53).SetFloat64(math.NaN()), New(53).SetBounds(two, one), New(53).Pow(span(0, 1), span(0, 1)),
	} {
		for name, op := range unaryOps {
			assert.False(t, op(New(53), x).Defined(), name)
		}
		for name, op := range binaryOps {
			assert.False(t, op(New(53), x, span(2, 2)).Defined(), name)
			assert.False(t, op(New(53), span(2, 2), x).Defined(), name)
		}
		assert.False(t, New(53).PowInt(x, 0).Defined())
		assert.True(t, x.SetPi().Defined(), "a reused receiver starts afresh")
	}
}

func TestExtremeOperands(t *testing.T) {
	ends := []*big.Float{zero}
	for _, exp := range []int{-maxExp, -maxExp / 2, -1000, 0, 28, 29, 1000, maxExp / 2, maxExp - 1} {
		ends = append(ends, setPow2(new(big.Float), 1, exp), setPow2(new(big.Float), -1, exp))
	}
	var operands []*Interval
	for _, end := range ends {
		operands = append(operands, New(64).SetFloat(end), widened(New(64).SetFloat(end), 1),
			New(64).SetBounds(end, infinity), New(64).SetBounds(new(big.Float).SetInf(true), end))
	}
	for _, x := range operands {
		for name, op := range unaryOps {
			requireTight(t, op(New(200), x), op(New(64), x), name+show(x))
		}
		for _, y := range operands {
			for name, op := range binaryOps {
				require.True(t, op(New(64), x, y).Contains(op(New(200), x, y)), name)
			}
		}
	}
}

func TestOverflowAndUnderflowRoundOutward(t *testing.T) {
	tiny, huge := New(53).Exp(span(-1e300, -1e300)), New(53).Exp(span(1e300, 1e300))
	for _, x := range []*Interval{
		tiny, New(53).Sqr(tiny), New(53).Quo(tiny, huge), New(53).Scale2(span(1, 1), math.MinInt),
		New(53).Erfc(span(1e9, 1e9)), New(53).PowInt(span(0.5, 0.5), math.MaxInt64),
		New(53).SetFloat(setPow2(new(big.Float), 1, big.MinExp)),
	} {
		assert.True(t, x.Lo().Sign() == 0 && x.Hi().Sign() > 0 && x.Hi().MantExp(nil) < -1e8, show(x))
	}
	for _, x := range []*Interval{
		huge, New(53).Sqr(huge), New(53).Add(huge, huge), New(53).Scale2(span(1, 1), math.MaxInt),
		New(53).Expm1(span(5e8, 5e8)), New(53).SetFloat(infinity),
	} {
		assert.True(t, x.Hi().IsInf() && x.Lo().MantExp(nil) > 1e8, show(x))
	}
	assert.False(t, tiny.ContainsRat(big.NewRat(1, 3)))
	assert.Equal(t, show(span(math.MaxFloat64, inf)), show(New(53).SetFloat64(inf)))
	assert.Equal(t, show(span(-1, 1)), show(New(53).Sin(New(53).Scale2(span(1, 1), 1e8))))
}

func TestQueries(t *testing.T) {
	x := span(-3, 2)
	assert.Equal(t, []string{"3", "0", "2"}, []string{x.Mag().String(), x.Mig().String(), span(-5, -2).Mig().String()})
	assert.True(t, x.IsBounded() && x.ContainsZero() && !x.IsPoint() && x.ContainsRat(big.NewRat(-3, 1)))
	assert.False(t, x.ContainsRat(big.NewRat(2e18+1, 1e18)))

	empty := New(53).Intersect(x, span(4, 5))
	assert.True(t, empty.IsEmpty() && empty.Mag().IsInf() && empty.Mig().Sign() == 0 && x.Contains(empty))
	assert.False(t, empty.IsPoint() || empty.IsBounded() || empty.ContainsZero() || empty.ContainsRat(new(big.Rat)))
	assert.Equal(t, show(x), show(New(53).Hull(empty, x)))
	_, rad := span(0, inf).MidRad()
	assert.True(t, rad.IsInf())

	var unset Interval
	assert.Equal(t, show(span(1, 1)), show(unset.Exp(&unset)))
	assert.EqualValues(t, 64, unset.Prec())

	rng := seeded()
	for range trials {
		x := randomInterval(rng, randomPrec(rng))
		mid, rad := x.MidRad()
		ball := New(5000).SetBounds(new(big.Float).Neg(rad), rad)
		require.True(t, ball.Add(ball, New(5000).SetFloat(mid)).Contains(x), show(x))
	}
}
