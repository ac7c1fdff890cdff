package vector

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

var (
	floor = exact(0x1p-500)

	// edges are the magnitudes at which float64 changes its behaviour, with either sign, and the lost values.
	edges = append(bothSigns(
		0, 5e-324, 1.5e-323, 0x1p-1022, 0x1.fffffffffffffp-1023, 1e-200, 0x1p-500, 0x1p-54, 0x1p-53, 1.0/3,
		0x1.fffffffffffffp-1, 1, 0x1.0000000000001p0, 3, 0x1p53, 1e154, 1e200, 1e308, math.MaxFloat64, math.Inf(1),
	), math.NaN())
)

func bothSigns(xs ...float64) (all []float64) {
	for _, x := range xs {
		all = append(all, x, -x)
	}
	return all
}

func eachLevel(t *testing.T, test func(t *testing.T, v *Arithmetic, random *rand.Rand)) {
	for _, level := range Available() {
		t.Run(level.String(), func(t *testing.T) { test(t, New(level), rand.New(rand.NewPCG(1, 2))) })
	}
}

func exact(x float64) *big.Rat { return new(big.Rat).SetFloat64(x) }

func generate(n int, next func() float64) []float64 {
	xs := make([]float64, n)
	for i := range xs {
		xs[i] = next()
	}
	return xs
}

// integers returns numbers so small that their sums and products are exact in any order.
func integers(random *rand.Rand, n int) []float64 {
	return fenced(generate(n, func() float64 { return float64(random.IntN(2001) - 1000) }))
}

// scattered returns a number of either sign whose binary exponent is within the spread.
func scattered(random *rand.Rand, spread int) float64 {
	return math.Ldexp(math.Copysign(1+random.Float64(), random.NormFloat64()), random.IntN(2*spread+1)-spread)
}

// padded fills the last block with ones.
func padded(xs []float64) []float64 {
	for len(xs)%block != 0 {
		xs = append(xs, 1)
	}
	return xs
}

// fenced copies xs to an odd address between NaNs, which spoil any result that reads them.
func fenced(xs []float64) []float64 {
	const before, after = block + 1, tile * block
	all := generate(before+len(xs)+after, math.NaN)
	copy(all[before:], xs)
	return all[before : before+len(xs)]
}

// output returns what fill writes to n lanes, and checks that it writes nothing around them.
func output(t *testing.T, n int, fill func(dst []float64)) []float64 {
	t.Helper()
	const fence, marker = tile * block, 0.12345
	all := generate(n+2*fence, func() float64 { return marker })
	fill(all[fence : fence+n])
	require.Equal(t, generate(fence, func() float64 { return marker }), all[:fence])
	require.Equal(t, all[:fence], all[fence+n:])
	return all[fence : fence+n]
}

// requireSame treats all NaNs as one value, and both zeros as one.
func requireSame(t *testing.T, want, got []float64, context ...any) {
	t.Helper()
	require.Len(t, got, len(want))
	for i := range want {
		if want[i] != got[i] && (!math.IsNaN(want[i]) || !math.IsNaN(got[i])) {
			require.Failf(t, "lanes differ", "lane %d of %d is %v, not %v %v", i, len(want), got[i], want[i], context)
		}
	}
}
