package vector

import (
	"math"
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/minwidth/minwidth/internal/vector/ieee"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/taylor"
)

// Sampling cannot meet the worst case of every rounding at once. These tests redo the sums
// of the proofs from the constants in use, so that a constant which is too small fails.

// series is Σ term(i) zⁱ, evaluated by Horner's rule for |z| up to reach, where it is at least least.
type series struct {
	coefficients []float64
	term         func(i int64) *big.Rat
	reach, least float64
	// roundings is how many more each term has than the one before.
	roundings float64
}

// errors checks the coefficients, and returns in units of u the relative inner error, remainder
// and two last roundings together.
func (s series) errors(t *testing.T) float64 {
	var sum float64
	for i := range len(s.coefficients) + 30 {
		c, _ := s.term(int64(i)).Float64()
		size := math.Abs(c) * math.Pow(s.reach, float64(i))
		if i >= len(s.coefficients) {
			sum += size / ieee.U
			continue
		}
		assert.Equal(t, c, s.coefficients[i])
		if i > 0 {
			sum += size * (s.roundings*float64(i) + 1)
		}
	}
	return sum/s.least + 2
}

func overFactorial(numerator, n int64) *big.Rat {
	return new(big.Rat).SetFrac(big.NewInt(numerator), new(big.Int).MulRange(1, n))
}

func alternating(i int64) int64 { return 1 - 2*(i%2) }

func TestErrorBoundsCoverTheirProofs(t *testing.T) {
	const expReach, logReach, sinReach, atanReach = 0.3466, 0.1716, 1.5709, 0.4143
	p := 1.19 + series{
		expm1Series[1:], func(i int64) *big.Rat { return overFactorial(1, i+1) },
		expReach, -math.Expm1(-expReach) / expReach, 2,
	}.errors(t)
	expm1 := 1.415*p + 1
	assert.Less(t, math.Exp(expLowest[0]), 0x1p-577)
	log := 2.07 + 2 + series{
		logSeries, func(i int64) *big.Rat { return big.NewRat(2, 2*i+1) }, logReach * logReach, 2, 3,
	}.errors(t)
	sin := 3.01 + series{
		sinSeries, func(i int64) *big.Rat { return overFactorial(alternating(i), 2*i+1) },
		sinReach * sinReach, math.Sin(sinReach) / sinReach, 3,
	}.errors(t)
	atan := 3 + 0.72 + 1 + 1/atanHighest[0]/ieee.U + series{
		atanSeries, func(i int64) *big.Rat { return big.NewRat(alternating(i), 2*i+1) },
		atanReach * atanReach, math.Atan(atanReach) / atanReach, 3,
	}.errors(t)

	const h = 0.5 / erfNodesPerUnit
	erfRemainder := 1.129 * 1.087 * math.Sqrt(math.Pow(2, erfDegree)*math.Gamma(erfDegree+1)) /
		math.Gamma(erfDegree+2) * math.Pow(h, erfDegree) / 1.126 / ieee.U
	var erfInner float64
	for node, coefficients := range erfTable() {
		// The ratio to the result is greatest at the far left, or for node 0 the far right.
		var sum float64
		for i, c := range coefficients {
			sum += math.Abs(c) * math.Pow(h, float64(i)) * float64(2*i+1)
		}
		erfInner = max(erfInner, sum/math.Erf(math.Abs(float64(node)/erfNodesPerUnit-h)))
	}

	for f, proved := range map[taylor.Function]float64{
		taylor.Exp:   0.4143*p + 1,
		taylor.Expm1: expm1,
		taylor.Tanh:  expm1 + 2 + 2*math.Exp(-2*tanhHighest[0])/ieee.U,
		taylor.Log:   log,
		taylor.Log1p: log + 2/math.Ln2,
		taylor.Sin:   sin,
		taylor.Cos:   sin,
		taylor.Atan:  atan,
		taylor.Erf:   erfInner + erfRemainder + 1 + math.Erfc(erfHighest)/ieee.U,
	} {
		assert.Less(t, proved+0.01, relativeError[f][0]/ieee.U, f)
	}
}

func TestPeriodsAreSplitAsProved(t *testing.T) {
	for _, c := range []struct {
		period       []float64
		truth        *interval.Interval
		multipleBits uint
	}{
		{expPeriod, interval.New(oraclePrec).SetLn2(), 11},
		{sinPeriod, interval.New(oraclePrec).SetPi(), 32},
		{cosPeriod, interval.New(oraclePrec).SetPi(), 32},
	} {
		for _, part := range c.period[2:] {
			c.truth.Sub(c.truth, interval.New(oraclePrec).SetFloat64(part))
		}
		assert.Negative(t, c.truth.Mag().Cmp(big.NewFloat(0x1p-93)))
		assert.Less(t, math.Abs(c.period[4]), 0x1p-40)
		for _, part := range c.period[2:4] {
			assert.LessOrEqual(t, big.NewFloat(part).MinPrec()+c.multipleBits, uint(53))
		}
	}
	assert.Less(t, 2*(waveLimit[0]/math.Pi+1), 0x1p32)
	assert.Greater(t, reductionError[0], 2*ieee.U*0x1p-40)
}

func TestInflationsCoverTheirRoundings(t *testing.T) {
	survives := func(factor float64, roundings int) *big.Rat {
		r := exact(factor)
		for range roundings {
			r.Mul(r, exact(1-ieee.U))
		}
		return r
	}
	assert.Positive(t, survives(ieee.Growth, 4).Cmp(exact(1)))
	assert.Positive(t, survives(ieee.Margin, 3).Cmp(exact(2*ieee.U)))
	assert.Positive(t, survives(ieee.Pad, 4).Cmp(floor))
}
