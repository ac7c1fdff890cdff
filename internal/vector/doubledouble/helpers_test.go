package doubledouble

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

// exactBits hold any sum or product of Numbers.
const exactBits = 4400

func exact() *big.Float { return new(big.Float).SetPrec(exactBits) }

func value(x Number) *big.Float { return exact().Add(big.NewFloat(x.Hi), big.NewFloat(x.Lo)) }

func pow2(exponent int) *big.Float { return exact().SetMantExp(big.NewFloat(1), exponent) }

func distance(x, y *big.Float) *big.Float {
	d := exact().Sub(x, y)
	return d.Abs(d)
}

// source draws the numbers on which rounding is at its worst.
type source struct{ *rand.Rand }

func newSource() source { return source{rand.New(rand.NewPCG(1, 2))} }

// mantissa is in ±[1,2), and often close to an end.
func (s source) mantissa() float64 {
	m := 1 + s.Float64()
	switch near := float64(s.IntN(4)) * 0x1p-52; s.IntN(4) {
	case 0:
		m = 1 + near
	case 1:
		m = 2 - 0x1p-52 - near
	}
	return m * float64(1-2*s.IntN(2))
}

// completed gives high a low part, which is often as large as it can be.
func (s source) completed(high float64) Number {
	_, exponent := math.Frexp(high)
	low := math.Ldexp(s.mantissa(), exponent-[]int{55, 55, 55, 56, 60, 110, 3000}[s.IntN(7)])
	if high+low != high {
		low = 0
	}
	return Number{high, low}
}

// number is mostly moderate, and otherwise anywhere in the range, or at an end of it.
func (s source) number() Number {
	exponent := s.IntN(9) - 4
	switch s.IntN(12) {
	case 0:
		exponent = s.IntN(2098) - 1074
	case 1:
		exponent = s.IntN(150) - 1074
	case 2:
		exponent = 1023 - s.IntN(2)
	case 3:
		exponent = s.IntN(240) - 120
	case 4:
		return Number{Hi: float64(s.IntN(3) - 1)}
	}
	return s.completed(math.Ldexp(s.mantissa(), exponent))
}

// operands returns three vectors. In a third of the lanes the first two nearly cancel, or are nearly equal.
func (s source) operands(lanes int) (a, b, c []Number) {
	for i := range lanes {
		a, b, c = append(a, s.number()), append(b, s.number()), append(c, s.number())
		if near := a[i].Hi * (1 - float64(s.IntN(4))*0x1p-53); s.IntN(3) == 0 {
			b[i] = s.completed(near * float64(1-2*s.IntN(2)))
		}
	}
	return a, b, c
}

// requireNormal fails unless x is lost, or its high part is its rounding.
func requireNormal(t *testing.T, x Number) {
	t.Helper()
	if !isLost(x) && x.Hi+x.Lo != x.Hi {
		require.Failf(t, "not normal", "%x", x)
	}
}

func requireAtMost(t *testing.T, x, y *big.Float, context ...any) {
	t.Helper()
	if x.Cmp(y) > 0 {
		require.Failf(t, "false bound", "%.5g > %.5g: %x", x, y, context)
	}
}
