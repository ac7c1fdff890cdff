package number

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestExactFormats(t *testing.T) {
	for _, c := range []struct{ value, asRat, asDecimal string }{
		{"0", "0", "0"},
		{"-1200", "-1200", "-1200"},
		{"1/10", "0.1", "0.1"},
		{"-1/2", "-0.5", "-0.5"},
		{"9/80", "9/80", "0.1125"},
		{"1/3", "1/3", "1/3"},
		{"1.5e-7", "0.00000015", "1.5e-7"},
		{"1e25", "10000000000000000000000000", "1e25"},
		{"1/18446744073709551616", "1/18446744073709551616", "1/18446744073709551616"},
	} {
		assert.Equal(t, c.asRat, FormatRat(rat(c.value)))
		assert.Equal(t, c.asDecimal, FormatDecimal(rat(c.value)))
	}
}

func TestDirectedFormats(t *testing.T) {
	for _, c := range []struct {
		x        float64
		digits   int
		down, up string
	}{
		{0, 3, "0", "0"},
		{0.125, 3, "0.125", "0.125"},
		{0.125, 2, "0.12", "0.13"},
		{-0.125, 2, "-0.13", "-0.12"},
		{999.5, 3, "999", "1000"},
		{1e22, 1, "1e22", "1e22"},
		{5e-324, 3, "4.94e-324", "4.95e-324"},
		{math.MaxFloat64, 4, "1.797e308", "1.798e308"},
		{math.Inf(1), 3, "inf", "inf"},
		{math.Inf(-1), 3, "-inf", "-inf"},
	} {
		assert.Equal(t, c.down, FormatDown(big.NewFloat(c.x), c.digits))
		assert.Equal(t, c.up, FormatUp(big.NewFloat(c.x), c.digits))
	}
}

// The expected digits are 10 to the fractional part of n*log10(2).
func TestDirectedFormatsAtTheEndsOfTheExponentRange(t *testing.T) {
	huge := new(big.Float).SetMantExp(big.NewFloat(0.5), big.MaxExp)
	assert.Equal(t, "4.40403e646456992", FormatDown(huge, 6))
	assert.Equal(t, "4.40404e646456992", FormatUp(huge, 6))
	tiny := new(big.Float).SetMantExp(big.NewFloat(0.5), big.MinExp)
	assert.Equal(t, "2.8383e-646456994", FormatDown(tiny, 6))
	assert.Equal(t, "2.83831e-646456994", FormatUp(tiny, 6))
}

func TestDirectedFormatsAreTheNeighbouringDecimals(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 3000 {
		x := new(big.Float).SetInt64((random.Int64() - math.MaxInt64/2) >> random.IntN(62))
		x.SetMantExp(x, (random.IntN(4001)-2000)>>random.IntN(12))
		digits := 1 + random.IntN(30)
		exact, _ := x.Rat(nil)
		downText, upText := FormatDown(x, digits), FormatUp(x, digits)
		down, up := rat(downText), rat(upText)
		require.LessOrEqual(t, down.Cmp(exact), 0, downText)
		require.GreaterOrEqual(t, up.Cmp(exact), 0, upText)

		nearest := rat(x.Text('e', digits-1))
		require.True(t, nearest.Cmp(down) == 0 || nearest.Cmp(up) == 0, "%s %s", downText, upText)
		require.Equal(t, nearest.Cmp(exact) == 0, downText == upText)
		for _, text := range []string{downText, upText} {
			mantissa, _, _ := strings.Cut(strings.Replace(text, ".", "", 1), "e")
			require.LessOrEqual(t, len(strings.Trim(mantissa, "-0")), digits, text)
		}
	}
}
