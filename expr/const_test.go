package expr

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"runtime"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/interval"
)

func mustConst(t testing.TB, s string) Const {
	t.Helper()
	c, err := ParseConst(s)
	require.NoError(t, err)
	return c
}

func rat(t testing.TB, s string) *big.Rat {
	t.Helper()
	r, ok := new(big.Rat).SetString(s)
	require.True(t, ok, s)
	return r
}

func TestRationalConstants(t *testing.T) {
	for text, want := range map[string]string{
		"0.1": "1/10", "-0": "0", "+.5": "1/2", "5.": "5", "1E3": "1000", "1e+3": "1000", "010/3": "10/3", " −1/3\r\n": "-1/3",
		"\ufeff2": "2", "18446744073709551616": "18446744073709551616", "0.12345678901234567890123": "0.12345678901234567890123",
		"1e-10000": "1e-10000", "2^3^2": "512", "-2^2": "-4", "2^-1": "1/2", "2**-2**2": "1/16", "(-2)^3": "-8", "1-2-3": "-4",
		"12/2/3": "2", "1/2^2": "1/4", "2*-3": "-6", "--2": "2", "sqrt(4/9)": "2/3", "4^1.5": "8", "0^0": "1", "3 × 2²": "12",
		"2⁻¹": "1/2", "2¹⁰": "1024", "MAX(1,5,3)+min(2,1)": "6", "exp(0)+ln(1)": "1", "relu(-pi)": "0", "leakyrelu:1/3(-6)": "-2",
	} {
		got, ok := mustConst(t, text).Rat()
		require.True(t, ok, text)
		assert.Zero(t, got.Cmp(rat(t, want)), "%s gave %v", text, got)
	}
}

func TestBadConstants(t *testing.T) {
	for text, want := range map[string]string{
		"": "empty", ".": "unexpected", "-": "ends too early", "1e": "with *", "1,5": "a decimal takes a point", "0x10": "unexpected",
		"1/0": "divides by zero", "1/(1-1)": "1/0 is undefined", "log(0)": "log(0) is undefined", "0*sqrt(-1)": "sqrt(-1) is undefined",
		"(-8)^(1/3)": "undefined", "0^-1": "undefined", "tan(pi/2)": "too nearly", "1/sin(pi)": "too nearly",
		"NaN": "NaN is not a number", "inf": "must be finite", "x": "a constant is needed", "1;2": "list", "1e10001": "limit",
		"9^9^9^9": "too large", "9^9^9": "too large", "2^1e30": "too large", "exp(1e30)": "too large", "exp(-1e30)": "too small",
	} {
		_, err := ParseConst(text)
		assert.ErrorContains(t, err, want, text)
	}
}

func TestShortConstantsDoNotAllocate(t *testing.T) {
	assert.LessOrEqual(t, unsafe.Sizeof(Const{}), uintptr(24))
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		c, _ := ParseConst("-1.2345678901234567e-05")
		c.Float64()
		FromFloat64(0.1).Float64()
		_, _ = ParseConst("1e-9999")
	}))
}

func TestDecimalsAgreeWithBigRat(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 20_000 {
		mantissa, exponent := random.Uint64()>>random.IntN(64), random.IntN(60)-30
		switch i % 4 {
		case 0:
			exponent = random.IntN(700) - 360
		case 1:
			mantissa = uint64(random.IntN(64)) * uint64(math.Pow(5, float64(random.IntN(22))))
		}
		text := fmt.Sprintf("%s%de%d", "-"[:i%3%2], mantissa, exponent)
		want, c := rat(t, text), mustConst(t, text)
		got, _ := c.Rat()
		require.Zero(t, got.Cmp(want), text)
		require.Equal(t, want.Sign() == 0, c.IsZero(), text)

		require.Equal(t, want.String(), got.String(), text) // lowest terms
		prec := uint(1 + random.IntN(200))
		x, tightest := c.Enclose(interval.New(prec)), interval.New(prec).SetRat(want)
		require.True(t, x.Defined() && x.ContainsRat(want) && x.IsPoint() == tightest.IsPoint(), text)
		require.True(t, prec < 8 || isTight(x, prec-3), text)

		nearest, exact := want.Float64()
		mid, rad := c.Float64()
		require.True(t, mid == nearest && exact == (rad == 0), text)
		if math.IsInf(mid, 0) {
			require.True(t, math.IsInf(rad, 1), text)
			continue
		}
		gap := new(big.Rat).Sub(want, new(big.Rat).SetFloat64(mid))
		require.LessOrEqual(t, gap.Abs(gap).Cmp(new(big.Rat).SetFloat64(rad)), 0, text)
	}
}

func TestMachineNumbersAreExact(t *testing.T) {
	for _, f := range []float64{0, 0.1, -3, math.MaxFloat64, -math.SmallestNonzeroFloat64, 0x1.8p-1030, 0x1p-1022, 0x3p-1023} {
		c := FromFloat64(f)
		mid, rad := c.Float64()
		assert.Equal(t, [2]float64{f, 0}, [2]float64{mid, rad})
		exact, _ := c.Rat()
		assert.Equal(t, new(big.Rat).SetFloat64(f).String(), exact.String())
		back, _ := mustConst(t, c.String()).Rat()
		assert.Zero(t, back.Cmp(new(big.Rat).SetFloat64(f)), f)
	}
	assert.Equal(t, "-9223372036854775808", FromInt(math.MinInt64).String())
	assert.Panics(t, func() { FromFloat64(math.NaN()) })
}

func TestIrrationalConstantsSurviveCancellation(t *testing.T) {
	c := mustConst(t, "(1e100+sqrt(2))-1e100")
	x := c.Enclose(interval.New(100))
	_, rad := x.MidRad()
	assert.Less(t, rad.MantExp(nil), -95)
	assert.True(t, x.Sqr(x).ContainsRat(big.NewRat(2, 1)))

	mid, radius := c.Float64()
	assert.Equal(t, math.Sqrt2, mid)
	assert.InEpsilon(t, 9.667e-17, radius, 0.01)
}

func TestParsePoint(t *testing.T) {
	for text, want := range map[string]string{
		"1": "[1]", "0.5, −π/2": "[0.5 -pi/2]", "(1,2)": "[1 2]", "[3]": "[3]", "(1+2)*(3),max(1,2)": "[9 2]", "(1)/(2)": "[0.5]",
	} {
		point, err := ParsePoint(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, fmt.Sprint(point))
	}
	_, err := ParsePoint("1,,2")
	assert.ErrorContains(t, err, "coordinate 2")
}

func TestUnderflowIsNotExact(t *testing.T) {
	for _, text := range []string{"2^-1075", "3*2^-1076", "-2^-1100", "2^-30000", "1e-9999"} {
		_, rad := mustConst(t, text).Float64()
		assert.Equal(t, math.SmallestNonzeroFloat64, rad, text)
	}
	mid, rad := mustConst(t, "2^-1074").Float64()
	assert.Equal(t, [2]float64{math.SmallestNonzeroFloat64, 0}, [2]float64{mid, rad})
}

func TestExtremeConstantsStaySmall(t *testing.T) {
	live := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // The second one empties the pools.
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	for text, want := range map[string]string{
		"1e-9999": "1e-9999", "+1e9999": "1e9999", "1.00000000000000000001e-9999": "1.00000000000000000001e-9999",
		"1e-9999/4": "2.5e-10000", "10^-9999": "1e-9999", "pi*1e-9999": "",
	} {
		c := mustConst(t, text)
		got, rational := c.Rat()
		require.Equal(t, want != "", rational, text)
		if rational {
			assert.Zero(t, got.Cmp(rat(t, want)), text)
			assert.True(t, c.Enclose(interval.New(64)).ContainsRat(got), text)
		}
		kept := make([]Const, 100)
		before := live()
		for i := range kept {
			kept[i] = mustConst(t, text)
		}
		assert.Less(t, live()-before, int64(500*len(kept)), text)
		runtime.KeepAlive(kept)
	}
}

func BenchmarkEncloseDecimal(b *testing.B) {
	c, z := mustConst(b, "-0.12345678901234567"), interval.New(128)
	for b.Loop() {
		c.Enclose(z)
	}
}

func BenchmarkDecimalRat(b *testing.B) {
	c := mustConst(b, "-0.12345678901234567")
	for b.Loop() {
		c.Rat()
	}
}
