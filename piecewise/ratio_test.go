package piecewise

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestRatioAgreesWithBigRatAroundOverflow(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	integer := func() *big.Int {
		n := new(big.Int).SetUint64(rng.Uint64() >> rng.IntN(65))
		if rng.IntN(3) == 0 {
			n.Lsh(big.NewInt(1), []uint{0, 31, 32, 61, 62, 63, 64}[rng.IntN(7)]).Sub(n, big.NewInt(rng.Int64N(2)))
		}
		if rng.IntN(3) == 0 { // as in the denominators of decimals
			n.SetInt64(1+rng.Int64N(3)).Lsh(n, rng.UintN(70)).Mul(n, new(big.Int).Exp(big.NewInt(5), big.NewInt(rng.Int64N(70)), nil))
		}
		return n
	}
	draw := func() *big.Rat {
		den := integer()
		if den.Sign() == 0 {
			den.SetInt64(1)
		}
		r := new(big.Rat).SetFrac(integer(), den)
		if rng.IntN(2) == 0 {
			r.Neg(r)
		}
		return r
	}
	same := func(want *big.Rat, got ratio) {
		require.Equal(t, want.String(), got.rat().String())
		require.True(t, got.equal(ratioOf(want)))
	}
	for range 20000 {
		x, y := draw(), draw()
		a, b := ratioOf(x), ratioOf(y)
		same(new(big.Rat).Add(x, y), a.add(b))
		same(new(big.Rat).Sub(x, y), a.sub(b))
		same(new(big.Rat).Mul(x, y), a.mul(b))
		same(new(big.Rat), a.sub(a))
		if y.Sign() != 0 {
			same(new(big.Rat).Quo(x, y), a.quo(b))
		}
		require.Equal(t, x.Cmp(y), a.cmp(b))
		require.Zero(t, line{a, b}.comparand(b).cmp(line{a, b}.at(b)))
	}
}
