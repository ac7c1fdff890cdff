package vector

import (
	"math"
	"math/big"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/taylor"
)

func TestLevels(t *testing.T) {
	levels := Available()
	assert.Equal(t, Portable, levels[0])
	assert.Equal(t, Best(), levels[len(levels)-1])
	assert.Panics(t, func() { New(Best() + 1) })
}

// The generator would quietly spill into these registers, which only AVX-512 has.
func TestAVX2KernelsKeepToSixteenRegisters(t *testing.T) {
	assembly, err := os.ReadFile("kernels_amd64.s")
	require.NoError(t, err)
	assert.NotRegexp(t, `\bY(1[6-9]|[23]\d)\b`, string(assembly))
}

func TestScalars(t *testing.T) {
	v := New(Portable)
	var mid, rad float64
	third := big.NewRat(1, 3)
	v.Constant(&mid, &rad, expr.FromRat(third))
	miss := new(big.Rat).Sub(third, exact(mid))
	assert.LessOrEqual(t, miss.Abs(miss).Cmp(exact(rad)), 0)
	assert.Less(t, rad, 1e-15)

	v.SetBig(&mid, new(big.Float).SetPrec(200).SetMode(big.ToZero).SetRat(big.NewRat(1, 10)))
	v.Set(&rad, &mid)
	assert.Equal(t, 0.1, rad)

	for _, x := range edges {
		if math.IsNaN(x) || math.IsInf(x, 0) {
			assert.Nil(t, v.Big(&x))
			continue
		}
		back, _ := v.Big(&x).Rat(nil)
		assert.Zero(t, back.Cmp(exact(x)), x)
	}
}

func TestWrongLengthsPanic(t *testing.T) {
	const message = "vector: the lengths of the operands do not agree"
	n := func(lanes int) []float64 { return make([]float64, lanes) }
	eachLevel(t, func(t *testing.T, v *Arithmetic, _ *rand.Rand) {
		for name, m := range methods {
			for _, lanes := range []int{0, 12} {
				operands := slices.Repeat([][]float64{n(lanes)}, m.arity)
				assert.PanicsWithValue(t, message, func() { m.call(v, n(lanes), operands) }, name)
			}
			for short := range m.arity {
				operands := slices.Repeat([][]float64{n(24)}, m.arity)
				operands[short] = n(16)
				assert.PanicsWithValue(t, message, func() { m.call(v, n(24), operands) }, name)
			}
		}
		var plan taylor.Plan
		plan.AddRow(taylor.Pair{A: 1, B: 2})
		for i, call := range []func(){
			func() { v.AllLessEqual(n(16), n(24)) },
			func() { v.AllLessEqual(n(8), n(12)) },
			func() { v.AbsSumUp(n(16), n(24)) },
			func() { v.AbsSumUp(n(16), nil) },
			func() { v.Enclose(taylor.Exp, n(8), n(16), n(16)) },
			func() { v.Enclose(taylor.Exp, n(16), n(8), n(16)) },
			func() { v.MatMul(n(16), n(5), n(24), 2, 3, 8) },
			func() { v.MatMul(n(16), n(6), n(48), 2, 3, 8) },
			func() { v.MatMul(n(16), n(6), n(32), 2, 3, 8) },
			func() { v.MatMul(n(8), n(6), n(12), 2, 3, 4) },
			func() { v.MatMul(n(8), n(1), n(8), math.MaxInt, math.MaxInt, 8) },
			func() { v.Convolve(n(8), n(8), n(24), 8, &plan) },
			func() { v.Convolve(n(8), n(16), n(16), 8, &plan) },
			func() { v.Convolve(nil, n(16), n(24), 8, &plan) },
		} {
			assert.PanicsWithValue(t, message, call, i)
		}
	})
}
