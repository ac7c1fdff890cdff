package interval

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func rounding(prec uint, mode big.RoundingMode) *big.Float {
	return new(big.Float).SetPrec(prec).SetMode(mode)
}

func TestRoundedSumsMatchExactOnes(t *testing.T) {
	rng := seeded()
	for i := range 20 * trials {
		prec, mode := randomPrec(rng), big.RoundingMode(rng.IntN(6))
		x, y := randomFloat(rng, prec+uint(rng.IntN(3)*rng.IntN(100)), rng.IntN(1200)-600), randomFloat(rng, randomPrec(rng), 0)
		switch i % 8 {
		case 0:
			x.SetInt64(0)
		case 1:
			setPow2(x, x.Sign(), x.MantExp(nil))
		}
		for _, op := range [][2]func(z, x, y *big.Float) *big.Float{{AddRounded, (*big.Float).Add}, {SubRounded, (*big.Float).Sub}} {
			want := rounding(prec, mode).Set(op[1](rounding(3000, mode), x, y))
			got := op[0](rounding(prec, mode), x, y)
			require.Zero(t, want.Cmp(got))
			require.Equal(t, want.Acc(), got.Acc())

			want = rounding(y.Prec(), mode).Set(op[1](rounding(3000, mode), x, y))
			got = rounding(y.Prec(), mode).Set(y)
			require.Zero(t, want.Cmp(op[0](got, x, got)))
		}
	}
}

func TestRoundedSumsAtTheEdgeOfTheRange(t *testing.T) {
	up, down := rounding(53, big.ToPositiveInf), rounding(53, big.ToNegativeInf)
	least := setPow2(new(big.Float), 1, big.MinExp)
	assert.Zero(t, AddRounded(up, one, least).Cmp(big.NewFloat(1+0x1p-52)))
	assert.Equal(t, big.Above, AddRounded(up, up, least).Acc())
	assert.Zero(t, SubRounded(down, one, least).Cmp(big.NewFloat(1-0x1p-53)))

	next := new(big.Float).SetMantExp(big.NewFloat(1.125), big.MinExp)
	assert.Equal(t, +1, SubRounded(up, next, least).Sign())
	assert.Equal(t, -1, SubRounded(down, least, next).Sign())

	greatest := setPow2(new(big.Float), 1, big.MaxExp-1)
	assert.Zero(t, AddRounded(down, greatest, greatest).Cmp(new(big.Float).SetMantExp(big.NewFloat(1-0x1p-53), big.MaxExp)))
	assert.Equal(t, "+Inf", AddRounded(up, greatest, greatest).String())
	assert.Equal(t, "-Inf", SubRounded(down, infinity, infinity).String())
	assert.Equal(t, "+Inf", SubRounded(up, infinity, infinity).String())
}

func TestSetRatRoundsAsBigFloatDoes(t *testing.T) {
	rng := seeded()
	for range 2000 {
		whole := func() *big.Int {
			n, _ := randomFloat(rng, 1+rng.UintN(200), 1+rng.IntN(600)).Int(nil)
			return n
		}
		r, prec := new(big.Rat).SetFrac(whole(), whole()), randomPrec(rng)
		got, want := New(prec).SetRat(r), New(prec)
		want.lo.SetRat(r)
		want.hi.SetRat(r)
		require.Equal(t, show(want), show(got), r)
	}
}
