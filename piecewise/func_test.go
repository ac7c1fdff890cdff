package piecewise_test

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/piecewise"
)

// Coarse numbers make knots coincide and pieces lie level, which is where mistakes hide.
func coarse(rng *rand.Rand) *big.Rat { return big.NewRat(rng.Int64N(9)-4, 2) }

func randomFunc(t *testing.T, rng *rand.Rand) *piecewise.Func {
	t.Helper()
	var knots []piecewise.Point
	for x := rng.Int64N(6) - 6; len(knots) == 0 || rng.IntN(4) > 0; x += 1 + rng.Int64N(2) {
		knots = append(knots, piecewise.Point{X: big.NewRat(x, 2), Y: coarse(rng)})
	}
	left, right := big.NewRat(rng.Int64N(3)-1, 1), big.NewRat(rng.Int64N(3)-1, 1)
	f, err := piecewise.New(left, knots, right)
	require.NoError(t, err)
	for _, knot := range knots {
		require.Zero(t, knot.Y.Cmp(f.At(knot.X)))
	}
	require.Zero(t, left.Cmp(f.LeftSlope()))
	require.Zero(t, right.Cmp(f.RightSlope()))
	return f
}

func randomSpan(rng *rand.Rand) piecewise.Span {
	s := piecewise.Span{Lo: coarse(rng), Hi: coarse(rng)}
	if s.Lo.Cmp(s.Hi) > 0 {
		s.Lo, s.Hi = s.Hi, s.Lo
	}
	if rng.IntN(3) == 0 {
		s.Lo = nil
	}
	if rng.IntN(3) == 0 {
		s.Hi = nil
	}
	return s
}

func holds(s piecewise.Span, x *big.Rat) bool {
	return (s.Lo == nil || s.Lo.Cmp(x) <= 0) && (s.Hi == nil || x.Cmp(s.Hi) <= 0)
}

// probes holds every knot that randomFunc can draw near the origin, and two far points.
func probes(f *piecewise.Func) []*big.Rat {
	xs := []*big.Rat{big.NewRat(-1e6, 1), big.NewRat(1e6, 1)}
	for n := int64(-20); n <= 20; n++ {
		xs = append(xs, big.NewRat(n, 6))
	}
	for _, knot := range f.Knots() {
		xs = append(xs, knot.X)
	}
	return xs
}

func requireCanonical(t *testing.T, f *piecewise.Func) {
	t.Helper()
	knots := f.Knots()
	require.Len(t, knots, f.Pieces()-1)
	for i, knot := range knots {
		before, _ := f.Piece(i)
		after, intercept := f.Piece(i + 1)
		require.NotZero(t, before.Cmp(after), "redundant knot")
		require.Zero(t, knot.Y.Cmp(intercept.Add(intercept, after.Mul(after, knot.X))), "jump")
		require.True(t, i == 0 || knots[i-1].X.Cmp(knot.X) < 0, "knots out of order")
	}
}

func TestOperationsAgreeWithPointwiseEvaluation(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for range 400 {
		f, g, c := randomFunc(t, rng), randomFunc(t, rng), coarse(rng)
		if rng.IntN(4) == 0 {
			c.SetFrac(new(big.Int).Lsh(big.NewInt(1), 90), big.NewInt(7))
			g = g.Scale(c)
		}
		check := func(name string, h *piecewise.Func, want func(a, b *big.Rat) *big.Rat) {
			requireCanonical(t, h)
			for _, x := range probes(h) {
				require.Zero(t, want(f.At(x), g.At(x)).Cmp(h.At(x)), "%s at %s", name, x)
			}
		}
		check("add", f.Add(g), new(big.Rat).Add)
		check("sub", f.Sub(g), new(big.Rat).Sub)
		check("scale", f.Scale(c), func(a, _ *big.Rat) *big.Rat { return a.Mul(a, c) })
		check("abs", f.Abs(), func(a, _ *big.Rat) *big.Rat { return a.Abs(a) })
		check("max", f.Max(g), func(a, b *big.Rat) *big.Rat { return slices.MaxFunc([]*big.Rat{a, b}, (*big.Rat).Cmp) })
		check("min", f.Min(g), func(a, b *big.Rat) *big.Rat { return slices.MinFunc([]*big.Rat{a, b}, (*big.Rat).Cmp) })
		check("compose", f.Compose(g), func(_, b *big.Rat) *big.Rat { return f.At(b) })
		require.GreaterOrEqual(t, f.ComposedPieces(g), int64(f.Compose(g).Pieces()))
		require.True(t, f.Add(g).Sub(g).Equal(f))
		require.False(t, f.Add(piecewise.Constant(big.NewRat(1, 3))).Equal(f))
	}
}

func TestQuestionsAboutSpansAgreeWithPointwiseEvaluation(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for range 1500 {
		f, s := randomFunc(t, rng), randomSpan(rng)
		restricted, values, nonPositive := f.Restrict(s), f.Range(s), f.NonPositive(s)
		for _, knot := range restricted.Knots() {
			require.True(t, holds(s, knot.X))
		}
		largest := new(big.Rat)
		for _, x := range probes(f) {
			y, count := f.At(x), 0
			for _, part := range nonPositive {
				if holds(part, x) {
					count++
				}
			}
			require.LessOrEqual(t, count, 1)
			require.Equal(t, holds(s, x) && y.Sign() <= 0, count == 1)
			if holds(s, x) {
				require.Zero(t, y.Cmp(restricted.At(x)))
				require.True(t, holds(values, y))
				if y.Abs(y).Cmp(largest) > 0 {
					largest = y
				}
			}
		}
		sup, at := f.SupAbs(s)
		require.Equal(t, largest.Cmp(big.NewRat(1000, 1)) > 0, sup == nil)
		if sup != nil {
			require.Zero(t, largest.Cmp(sup))
			require.True(t, holds(s, at))
			require.Zero(t, sup.Cmp(new(big.Rat).Abs(f.At(at))))
		}
	}
}

func TestNewRefusesBadKnots(t *testing.T) {
	one := big.NewRat(1, 1)
	for cause, knots := range map[string][]piecewise.Point{
		"needs a knot": nil,
		"increasing x": {{X: one, Y: one}, {X: one, Y: one}},
		"is nil":       {{X: one}},
	} {
		_, err := piecewise.New(one, knots, one)
		assert.ErrorContains(t, err, cause)
	}
}

func TestFuncSharesNoMemoryWithItsCaller(t *testing.T) {
	long := new(big.Rat).SetInt(new(big.Int).Lsh(big.NewInt(1), 100))
	want := long.String()
	f := piecewise.Affine(long, long)
	long.SetInt64(1)
	f.LeftSlope().SetInt64(2)
	f.At(new(big.Rat)).SetInt64(3)
	assert.Equal(t, want, f.RightSlope().String())
	assert.Equal(t, want, f.At(new(big.Rat)).String())
	assert.Equal(t, 101, f.Bits())
}
