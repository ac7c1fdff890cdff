package activation

import (
	"math/big"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/internal/itf1788"
	"github.com/minwidth/minwidth/interval"
)

func TestValuesAndDerivativesAreThoseOfMpmath(t *testing.T) {
	text, err := os.ReadFile("testdata/mpmath.txt")
	require.NoError(t, err)
	decimal := func(text string) *interval.Interval {
		r, ok := new(big.Rat).SetString(text)
		require.True(t, ok, text)
		return interval.New(testPrec).SetRat(r)
	}
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")[1:]
	require.NotEmpty(t, lines)
	for _, line := range lines {
		fields := strings.Fields(line)
		for order, digits := range fields[2:] {
			got := function(t, fields[0]+strings.Repeat("'", order)).Enclose(interval.New(testPrec), decimal(fields[1]))
			want := decimal(digits)
			allowed := want.Mag()
			assert.True(t, got.Defined(), line)
			assert.LessOrEqual(t, got.Sub(got, want).Mag().Cmp(allowed.Mul(allowed, big.NewFloat(1e-24))), 0, "%d: %s", order, line)
		}
	}
}

func TestRationalValues(t *testing.T) {
	for call, want := range map[string]string{
		"log2 1/1024": "-10", "log10 1000": "3", "log10 1": "0", "log10 20": "", "log2 3/4": "", "log2 0": "", "log10 1/2": "",
		"cbrt -27/1000": "-3/10", "cbrt 2": "", "cbrt 0": "0", "sqrt 9/4": "3/2", "sqrt -1": "", "acos 1": "0", "acos 2": "",
		"acosh 1": "0", "atanh 1": "", "cosh 0": "1", "sinc 0": "1", "sinc'' 0": "-1/3", "erfc 0": "1", "reciprocal 0": "",
		"hardswish 1": "2/3", "softsign -3": "-3/4", "softsign'' 1": "-1/4", "silu' 0": "1/2", "mish 0": "0", "sqrt' 0": "",
		"cbrt' 0": "", "log' 4": "1/4",
	} {
		name, point, _ := strings.Cut(call, " ")
		x, _ := new(big.Rat).SetString(point)
		got := ""
		if y, ok := function(t, name).At(x); ok {
			got = y.RatString()
		}
		assert.Equal(t, want, got, call)
	}
}

func TestIEEE1788Vectors(t *testing.T) {
	checked := map[string]int{}
	for _, v := range itf1788.Elementary(t, IsName) {
		x := nothing(53)
		if ends := v.Operands[0]; !ends.IsEmpty() {
			x = between(ends.Lo, ends.Hi)
		}
		v.Check(t, function(t, v.Name).Enclose(interval.New(53), x))
		checked[v.Name]++
	}
	for name := range strings.FieldsSeq("sinh cosh asin acos asinh acosh atanh log2 log10") {
		assert.Greater(t, checked[name], 10, name)
	}
}
