package main

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/supnorm"
)

func rational(t *testing.T, text string) *big.Rat {
	t.Helper()
	value, ok := new(big.Rat).SetString(text)
	require.True(t, ok, text)
	return value
}

func TestPrintedBoundsStillShowTheVerdict(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	one := big.NewRat(1, 1)
	// A fraction below 1 of any size down to 2^-150, or now and then 0, which makes a tie.
	sliver := func() *big.Rat {
		return new(big.Rat).SetFrac(big.NewInt(random.Int64N(7)), new(big.Int).Lsh(big.NewInt(7), random.UintN(150)))
	}
	below := func(x *big.Rat) *big.Rat { return new(big.Rat).Mul(x, new(big.Rat).Sub(one, sliver())) }
	above := func(x *big.Rat) *big.Rat { return new(big.Rat).Mul(x, new(big.Rat).Add(one, sliver())) }
	for range 3000 {
		result := &supnorm.Result{Upper: new(big.Float).SetMantExp(big.NewFloat(1+random.Float64()), random.IntN(600)-300)}
		upper, _ := result.Upper.Rat(nil)
		result.Lower = new(big.Float).SetPrec(200).SetMode(big.ToZero).SetRat(below(upper))
		lower, _ := result.Lower.Rat(nil)
		tol := above(new(big.Rat).Sub(one, new(big.Rat).Quo(lower, upper)))
		if tol.Sign() == 0 || tol.Cmp(one) >= 0 || random.IntN(4) == 0 {
			tol = nil
		}
		eps := above(upper)
		result.Verdict = supnorm.Proved
		if smaller := below(lower); smaller.Cmp(lower) < 0 && random.IntN(2) == 0 {
			eps, result.Verdict = smaller, supnorm.Refuted
		}

		printed := supEnclosure(result, eps, tol)
		low, high := rational(t, printed.Lower), rational(t, printed.Upper)
		require.LessOrEqual(t, low.Cmp(lower), 0)
		require.GreaterOrEqual(t, high.Cmp(upper), 0)
		if tol != nil {
			require.LessOrEqual(t, new(big.Rat).Sub(high, low).Cmp(new(big.Rat).Mul(tol, high)), 0, "%+v at %v", printed, tol)
		}
		if result.Verdict == supnorm.Proved {
			require.LessOrEqual(t, high.Cmp(eps), 0)
		} else {
			require.Positive(t, low.Cmp(eps))
		}
	}
}

func TestPrintedForms(t *testing.T) {
	f, inf := big.NewFloat, new(big.Float).SetInf(false)
	for _, c := range []struct {
		name     string
		result   supnorm.Result
		eps, tol *big.Rat
		want     string
	}{
		{"wide bounds get few digits", supnorm.Result{Lower: f(0.123456789), Upper: f(7.654321)}, nil, big.NewRat(1, 1e9), "0.1234 <= sup <= 7.655"},
		{"digits stop past the tolerance", supnorm.Result{Lower: f(1.0 / 3), Upper: f(1.0 / 3)}, nil, big.NewRat(1, 1000), "0.333333 <= sup <= 0.333334"},
		{"no upper bound", supnorm.Result{Lower: f(0), Upper: inf}, nil, big.NewRat(1, 1000), "0 <= sup <= inf"},
		{"a tie with eps", supnorm.Result{Verdict: supnorm.Proved, Lower: f(0.0625), Upper: f(0.1)}, big.NewRat(1, 10), nil, "0.0625 <= sup <= 0.1"},
		{"eps of zero", supnorm.Result{Verdict: supnorm.Refuted, Lower: f(0.5), Upper: f(1)}, new(big.Rat), nil, "0.5 <= sup <= 1"},
		{"a fraction", supnorm.Result{Exact: big.NewRat(9, 80)}, nil, nil, "sup = 9/80 exactly (about 0.1125)"},
		{"zero", supnorm.Result{Exact: new(big.Rat)}, nil, nil, "sup = 0 exactly"},
		{"unbounded", supnorm.Result{Unbounded: true, Lower: f(2), Upper: inf}, nil, nil, "sup is infinite"},
	} {
		assert.Equal(t, c.want, supEnclosure(&c.result, c.eps, c.tol).statement("sup"), c.name)
	}
}

func TestHugeExponentsPrintAtOnce(t *testing.T) {
	huge := func(mantissa float64) *big.Float { return new(big.Float).SetMantExp(big.NewFloat(mantissa), 1e9) }
	printed := supEnclosure(&supnorm.Result{Verdict: supnorm.Refuted, Lower: huge(1), Upper: huge(2)}, big.NewRat(1, 2), big.NewRat(1, 1000))
	// 2^1000000000 = 4.6129760011690693931e301029995
	assert.Regexp(t, `^4\.61\d*e\+?301029995$`, printed.Lower)
	assert.Regexp(t, `^9\.22\d*e\+?301029995$`, printed.Upper)
}
