package interval

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/require"
)

// Guard bits would hide a missing error term, so these tests keep every bit of a kernel's
// enclosure, and compare it with a slow sum that shares none of its code.

// slowExpm1 is the Taylor series at x/2^h, doubled h times by m → m(m+2).
func slowExpm1(x *big.Float, prec uint) *big.Float {
	halvings := max(0, x.MantExp(nil)+16)
	r := new(big.Float).SetMantExp(x, -halvings)
	sum, term := new(big.Float).SetPrec(prec), big.NewFloat(1).SetPrec(prec)
	for k := 1; k <= int(prec)/16+1; k++ {
		AddRounded(sum, sum, term.Quo(term.Mul(term, r), big.NewFloat(float64(k))))
	}
	for range halvings {
		sum.Mul(sum, AddRounded(term, sum, two))
	}
	return sum
}

func slowExp(x *big.Float, prec uint) *big.Float {
	power := slowExpm1(new(big.Float).Abs(x), prec)
	AddRounded(power, power, one)
	if x.Sign() < 0 {
		power.Quo(one, power)
	}
	return power
}

func TestKernelRadii(t *testing.T) {
	rng := seeded()
	s := new(workspace)
	for range trials {
		table := tableFor(randomPrec(rng))
		prec := uint(table.w) + 128
		z := New(prec)
		requireBetween := func(name string, lo, value, hi *big.Float) {
			require.True(t, lo.Cmp(value) <= 0 && value.Cmp(hi) <= 0, "%s with %d bits", name, table.w)
		}

		x := randomFloat(rng, prec, rng.IntN(56)-28)
		k, radius, ok := s.exp(table, x)
		require.True(t, ok)
		s.enclose(z, radius, k-table.w)
		requireBetween("exp", z.Lo(), slowExp(x, prec), z.Hi())

		x = randomFloat(rng, prec, (rng.IntN(7)-3)<<rng.IntN(20))
		logReduced(z, x.Abs(x), table)
		require.True(t, z.IsBounded())
		requireBetween("log", slowExp(z.Lo(), prec), x, slowExp(z.Hi(), prec))

		x = randomFloat(rng, prec, -reducedBits-rng.IntN(1<<rng.IntN(10)))
		table.expm1.encloseSmall(z, x, s)
		requireBetween("expm1", z.Lo(), slowExpm1(x, prec), z.Hi())
		table.log1p.encloseSmall(z, x, s)
		requireBetween("log1p", slowExpm1(z.Lo(), prec), x, slowExpm1(z.Hi(), prec))
	}
}

func TestEveryTableEntry(t *testing.T) {
	table := tableFor(64)
	for level := range levels {
		for j := range lastIndex + 1 {
			z := New(256).setConstant(table.log(level, j), table.w)
			factor := big.NewFloat(1 + float64(j)/float64(int(1)<<(levelBits*(level+1))))
			require.True(t, slowExp(z.Lo(), 256).Cmp(factor) < 0 && slowExp(z.Hi(), 256).Cmp(factor) > 0)
		}
	}
}

func TestSeriesWithoutGuardBits(t *testing.T) {
	rng := seeded()
	for _, c := range []struct {
		series
		maxExp int
	}{{sinSeries, 0}, {cosSeries, 0}, {atanSeries, -2}, {erfSeries, 6}} {
		for range trials {
			u := New(100).SetFloat(randomFloat(rng, 100, c.maxExp-rng.IntN(8)))
			u.Abs(u)
			require.True(t, c.sum(New(64), u).Contains(c.sum(New(200), u)), show(u))
		}
	}
}
