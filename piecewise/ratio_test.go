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
		return n
	}
	draw := func() *big.Rat {
		den := integer()
		r := new(big.Rat).SetFrac(integer(), den.Add(den, big.NewInt(1)))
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
	}
}
