package number

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSimplestAgreesWithSearch(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 2000 {
		a, b, d := random.Int64N(300)+1, random.Int64N(12), random.Int64N(200)+1
		lo, hi := big.NewRat(a, d), big.NewRat(a+b, d)
		var want *big.Rat
		for q := int64(1); want == nil || want.Cmp(hi) > 0; q++ {
			want = big.NewRat((a*q+d-1)/d, q)
		}
		require.Equal(t, want.String(), Simplest(lo, hi).String(), "[%v, %v]", lo, hi)
		require.Equal(t, want.Neg(want).String(), Simplest(hi.Neg(hi), lo.Neg(lo)).String())
	}
}

func TestShortestDecimal(t *testing.T) {
	for _, c := range [][3]string{
		{"-3", "5", "0"},
		{"1/3", "1/3", "1/3"},
		{"0.123", "0.2", "0.2"},
		{"0.12", "0.199", "0.12"},
		{"-0.1299", "-0.1201", "-0.121"},
		{"0.95", "7", "1"},
		{"1234", "1399", "1300"},
		{"1/3", "0.33333333333333333334", "0.33333333333333333334"},
		{"0.99e-9000", "1.01e-9000", "1e-9000"},
		{"1e-300", "5e300", "1e300"},
	} {
		assert.Equal(t, rat(c[2]).String(), ShortestDecimal(rat(c[0]), rat(c[1])).String(), c)
	}
}
