package interval

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Some error terms are far below the slack in the others, so no ordinary value shows their loss.
// These tests single each one out.

// No argument meets the worst case of every rounding, so this redoes the sums of the proofs, for
// arguments that leave one term of the polynomial.
func TestRadiiCoverTheirProofs(t *testing.T) {
	table, s, z := tableFor(64), new(workspace), New(512)
	const (
		polynomial = 4 + 2 + 1 // a step of Horner's rule, the omitted terms and the last product
		logs       = levels * constantError
	)
	units := func(exp int) int64 {
		_, rad := z.MidRad()
		n, _ := rad.SetMantExp(rad, table.w-exp).Int64()
		return n
	}
	_, radius, _ := s.exp(table, zero)
	assert.GreaterOrEqual(t, radius, int64(3*(2*(1+logs)+polynomial)+1), "exp")
	logReduced(z, big.NewFloat(0x1p9), table)
	assert.GreaterOrEqual(t, units(0), int64(10*constantError+logs+2*(3+1)+polynomial), "log")
	table.expm1.encloseSmall(z, big.NewFloat(0x1p-301), s)
	assert.GreaterOrEqual(t, units(-300), int64(polynomial+1+2), "expm1")
}

func TestSeriesThatMagnifyOneRounding(t *testing.T) {
	for name, c := range map[string]struct {
		u      string
		ratios [][2]int64
	}{
		"argument":  {"1/3", [][2]int64{{1 << 20, 1}}},
		"term":      {"1", [][2]int64{{1, 3}, {1 << 20, 1}}},
		"remainder": {"0x6p-64", [][2]int64{{1, 1}}},
	} {
		u, _ := new(big.Rat).SetString(c.u)
		term, want := big.NewRat(1, 1), big.NewRat(1, 1)
		for _, ratio := range c.ratios {
			want.Add(want, term.Mul(term.Mul(term, u), big.NewRat(ratio[0], ratio[1])))
		}
		f := series{false, func(k int64) (int64, int64) {
			if int(k) > len(c.ratios) {
				return 0, 1
			}
			return c.ratios[k-1][0], c.ratios[k-1][1]
		}}
		assert.True(t, f.sum(New(64), New(200).SetRat(u)).ContainsRat(want), name)
	}
}

func TestRoughQuotientIsNeverLow(t *testing.T) {
	rng := seeded()
	for i := range 10 * trials {
		// A divisor of 53 bits is not truncated, which would add slack.
		a, b := randomFloat(rng, []uint{53, 100}[i%2], 0), randomFloat(rng, 53, 0)
		z := New(64).Hi()
		roughQuoUp(z, a.Abs(a), b.Abs(b))
		require.GreaterOrEqual(t, new(big.Float).SetPrec(200).Mul(z, b).Cmp(a), 0)
	}
}

func TestRootJustAboveASquare(t *testing.T) {
	x := New(400).SetFloat64(0x1p-300)
	assert.Positive(t, New(64).Sqrt(x.shift(x, one)).Hi().Cmp(one))
}

func TestContinuedFractionWithoutGuardBits(t *testing.T) {
	for _, x := range []float64{1, 3, 10} {
		assert.True(t, erfcTail(big.NewFloat(x), 8).Contains(New(700).Erfc(span(x, x))), x)
	}
}
