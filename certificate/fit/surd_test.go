package fit_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/certificate/fit"
)

func TestSurdsAgreeWithFloats(t *testing.T) {
	random := rand.New(rand.NewPCG(15, 5))
	draw := func(d int64) (fit.Surd, float64) {
		a, b, r := random.IntN(25)-12, random.IntN(25)-12, 1+random.IntN(6)
		x := fit.Int(a).Add(fit.Int(b).Mul(fit.Sqrt(big.NewInt(d)))).Quo(fit.Int(r))
		return x, (float64(a) + float64(b)*math.Sqrt(float64(d))) / float64(r)
	}
	same := func(want float64, x fit.Surd) {
		got, _ := x.Enclose(64).Lo().Float64()
		require.InDelta(t, want, got, 1e-9)
		back, err := fit.ParseSurd(x.String())
		require.NoError(t, err)
		require.Zero(t, back.Cmp(x), x.String())
	}
	for range 1000 {
		d := random.Int64N(13)
		x, u := draw(d)
		y, v := draw(d)
		same(u-v, x.Sub(y))
		same(u*v, x.Mul(y))
		if y.Sign() != 0 {
			same(u/v, x.Quo(y))
		}
		z, w := draw(random.Int64N(13))
		want := int(math.Copysign(1, u-w))
		if math.Abs(u-w) < 1e-12 {
			want = 0
		}
		require.Equal(t, want, x.Cmp(z), "%v and %v", x, z)
	}
}
