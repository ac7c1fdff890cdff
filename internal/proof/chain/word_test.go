package chain

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/interval"
)

// randomWord often has a mantissa that carries, or that leaves a result exact.
func randomWord(r *rand.Rand) word {
	mantissas := []uint64{r.Uint64(), r.Uint64(), r.Uint64() << 40, math.MaxUint64 - r.Uint64N(3), r.Uint64N(3)}
	if r.IntN(20) == 0 {
		return word{}
	}
	return word{mantissas[r.IntN(len(mantissas))] | 1<<63, r.IntN(1+r.IntN(140)) - 70}
}

func TestWordsRoundAsBigFloatsDo(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for i := range 20_000 {
		side, x, y, n := rounding{isUp: i%2 == 0}, randomWord(r), randomWord(r), 1+r.Uint64N(50)
		want := func() *big.Float { return side.prepare(new(big.Float), 64) }
		for name, pair := range map[string]struct {
			got  word
			want *big.Float
		}{
			"plus":   {x.plus(y, side.isUp), want().Add(x.float(), y.float())},
			"times":  {x.times(y, side.isUp), want().Mul(x.float(), y.float())},
			"over":   {x.over(n, side.isUp), want().Quo(x.float(), new(big.Float).SetUint64(n))},
			"wordOf": {wordOf(x.float()), x.float()},
		} {
			if isNormal := pair.got.mantissa == 0 || pair.got.mantissa >= 1<<63; !isNormal || pair.got.float().Cmp(pair.want) != 0 {
				require.Failf(t, name, "%x, %x, %d, up %v", x, y, n, side.isUp)
			}
		}
	}
}

// At a low accuracy the terms left out are far larger than the roundings.
func TestExpm1OfWords(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 2000 {
		x, accuracy := word{r.Uint64() | 1<<63, -1 - r.IntN(1+r.IntN(80))}, 1+r.IntN(58)
		got := interval.New(64).SetBounds(x.expm1(accuracy, false).float(), x.expm1(accuracy, true).float())
		truth := interval.New(256).Expm1(interval.New(64).SetFloat(x.float()))
		require.True(t, got.Contains(truth), "%x to %d bits", x, accuracy)
		require.Less(t, log2Width(got), log2(truth.Lo())-float64(accuracy)+1)
	}
}
