package activation

import (
	"errors"
	"io/fs"
	"math"
	"math/big"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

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

func vectorInterval(t *testing.T, text string) *interval.Interval {
	switch text {
	case "empty":
		return nothing(53)
	case "entire":
		return interval.New(53).SetEntire()
	}
	var ends []float64
	for end := range strings.SplitSeq(text, ",") {
		f, err := strconv.ParseFloat(strings.TrimSpace(end), 64)
		require.NoError(t, err)
		ends = append(ends, f)
	}
	return between(ends[0], ends[len(ends)-1])
}

// outward rounds an end into float64's narrower range, towards the infinity given.
func outward(end *big.Float, towards float64) float64 {
	f, accuracy := end.Float64()
	if accuracy != big.Exact && (accuracy == big.Below) == (towards > 0) {
		return math.Nextafter(f, towards)
	}
	return f
}

func TestIEEE1788Vectors(t *testing.T) {
	text, err := os.ReadFile("../../shared/samples/itf1788/libieeep1788_elem.itl")
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip("the ITF1788 vectors are not in ../shared beside the checkout")
	}
	require.NoError(t, err)
	vectors := regexp.MustCompile(`(?m)^\s*(\w+) \[([^\]]*)\](_\w+)?\s*=\s*\[([^\]]*)\](_\w+)?;`).FindAllStringSubmatch(string(text), -1)
	checked := map[string]int{}
	for _, match := range vectors {
		line, name := strings.TrimSpace(match[0]), match[1]
		if !IsName(name) || strings.Contains(line, "nai") {
			continue
		}
		checked[name]++
		got, want := function(t, name).Enclose(interval.New(53), vectorInterval(t, match[2])), vectorInterval(t, match[4])
		// The decoration trv says "perhaps undefined", and is also inherited from an operand.
		if match[5] != "" && match[3] != "_trv" {
			assert.Equal(t, match[5] != "_trv", got.Defined(), line)
		}
		if want.IsEmpty() || got.IsEmpty() {
			assert.Equal(t, want.IsEmpty(), got.IsEmpty(), line)
			continue
		}
		for towards, ends := range map[float64][2]*big.Float{math.Inf(-1): {want.Lo(), got.Lo()}, math.Inf(1): {want.Hi(), got.Hi()}} {
			tightest := outward(ends[0], towards)
			assert.Contains(t, []float64{tightest, math.Nextafter(tightest, towards)}, outward(ends[1], towards), line)
		}
	}
	t.Log(checked)
	for name := range strings.FieldsSeq("sinh cosh asin acos asinh acosh atanh log2 log10") {
		assert.Greater(t, checked[name], 10, name)
	}
}
