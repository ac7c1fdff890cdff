package number

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func rat(s string) *big.Rat {
	r, _ := new(big.Rat).SetString(s)
	return r
}

func TestParseRatReadsWhatPeopleType(t *testing.T) {
	for text, want := range map[string]string{
		"0.1": "1/10", "1/3": "1/3", "1e-9": "1/1000000000", "+.5": "1/2", "5.": "5", "010/3": "10/3", "010": "10",
		"-0": "0", "0.000": "0", " −2.5E+1\r\n": "-25", "1 / -4": "-1/4", "0.5/1.5": "1/3", "1e−002": "1/100",
		"0.0000000000000000008": "1/1250000000000000000", "9999999999999999999e-19": "9999999999999999999/10000000000000000000",
	} {
		got, err := ParseRat(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, got.RatString(), text)
	}
}

func TestParseRatAgreesWithMathBigInLowestTerms(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		text := fmt.Sprintf("%d.%de%d", random.Int64()>>random.IntN(64), random.Int64()>>random.IntN(64), random.IntN(40)-25)
		got, err := ParseRat(text)
		require.NoError(t, err)
		require.Equal(t, rat(text).String(), got.String(), text)
	}
}

func TestParseRatRefuses(t *testing.T) {
	for _, text := range []string{"", ".", "-", "e5", "1e", "1e+", "1,5", "0x10", "1_000", "NaN", "inf", "1/2/3", "--1", "1 2", "1.2.3", "1p3", "/2"} {
		_, err := ParseRat(text)
		assert.ErrorIs(t, err, ErrSyntax, text)
	}
	for text, cause := range map[string]string{
		"1/0.0": "divides by zero", "1e10001": "exponent", "1e-99999999999999999999": "exponent",
		strings.Repeat("7", MaxDigits+1): "digits",
	} {
		_, err := ParseRat(text)
		require.ErrorContains(t, err, cause)
		assert.Less(t, len(err.Error()), 120)
	}
	_, err := ParseRat("1e-10000")
	assert.NoError(t, err)
}

func TestInfinity(t *testing.T) {
	for text, want := range map[string]int{"inf": 1, " +INF": 1, "-Infinity": -1, "−∞": -1, "1e308": 0, "infinite": 0, "": 0} {
		assert.Equal(t, want, Infinity(text), text)
	}
}
