package taylor

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

// The oracle is rational arithmetic. Some operands nearly cancel, and some are zero or far apart.
func TestSumsInWordsAreRoundedOnce(t *testing.T) {
	random, b := rand.New(rand.NewPCG(3, 4)), NewBig(wordPrecision)
	for range 3000 {
		n, spread := 2+random.IntN(6), 1<<random.IntN(9)
		x, y, plan := make([]big.Float, n), make([]big.Float, n), new(Plan)
		var pairs []Pair
		truth, size := new(big.Rat), new(big.Rat)
		for i := range n {
			for _, f := range []*big.Float{&x[i], &y[i]} {
				f.SetUint64([]uint64{0, 1<<64 - 1, 1 << 63, random.Uint64(), random.Uint64()}[random.IntN(5)])
				if f.SetMantExp(f, random.IntN(spread)-100); random.IntN(2) == 0 {
					f.Neg(f)
				}
			}
			if i == 1 && random.IntN(2) == 0 {
				x[1].Neg(&x[0])
				y[1].Set(&y[0])
			}
			p, _ := x[i].Rat(nil)
			q, _ := y[i].Rat(nil)
			truth.Add(truth, p.Mul(p, q))
			size.Add(size, p.Abs(p))
			pairs = append(pairs, Pair{int32(i), int32(i)})
		}
		plan.AddRow(pairs...)
		sums := make([]big.Float, 2)
		require.True(t, b.matMulInWords(sums[:1], x, y, 1, n, 1))
		require.True(t, b.convolveInWords(sums[1:], x, y, 1, plan))

		over := func(r *big.Rat, bits uint) *big.Rat {
			return new(big.Rat).Quo(r, new(big.Rat).SetInt(new(big.Int).Lsh(big.NewInt(1), bits)))
		}
		allowed := over(new(big.Rat).Abs(truth), 64)
		allowed.Add(allowed, over(size, 100))
		for i := range sums {
			got, _ := sums[i].Rat(nil)
			require.LessOrEqual(t, got.Abs(got.Sub(got, truth)).Cmp(allowed), 0, "%v %v", x, y)
		}
	}
}

func TestSumsInWordsKeepALostLane(t *testing.T) {
	x, y, sum := make([]big.Float, 2), make([]big.Float, 2), make([]big.Float, 1)
	x[0].SetInf(true)
	NewBig(wordPrecision).MatMul(sum, x, y, 1, 2, 1)
	require.True(t, sum[0].IsInf())
}
