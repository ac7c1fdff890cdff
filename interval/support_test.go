package interval

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

type (
	unaryOp  = func(z, x *Interval) *Interval
	binaryOp = func(z, x, y *Interval) *Interval
)

func powerOf(n int64) unaryOp { return func(z, x *Interval) *Interval { return z.PowInt(x, n) } }

var unaryOps = map[string]unaryOp{
	"pos": (*Interval).Set, "neg": (*Interval).Neg, "abs": (*Interval).Abs, "sqr": (*Interval).Sqr,
	"recip": (*Interval).reciprocal, "sqrt": (*Interval).Sqrt, "cbrt": (*Interval).Cbrt,
	"exp": (*Interval).Exp, "expm1": (*Interval).Expm1, "log": (*Interval).Log, "log1p": (*Interval).Log1p,
	"sin": (*Interval).Sin, "cos": (*Interval).Cos, "tan": (*Interval).Tan, "atan": (*Interval).Atan,
	"tanh": (*Interval).Tanh, "erf": (*Interval).Erf, "erfc": (*Interval).Erfc,
	"pow7": powerOf(7), "pow-4": powerOf(-4), "pow-3": powerOf(-3), "pow1000": powerOf(1000),
	"scale": func(z, x *Interval) *Interval { return z.Scale2(x, -70) },
}

var binaryOps = map[string]binaryOp{
	"add": (*Interval).Add, "sub": (*Interval).Sub, "mul": (*Interval).Mul, "div": (*Interval).Quo,
	"min": (*Interval).Min, "max": (*Interval).Max, "pow": (*Interval).Pow, "hull": (*Interval).Hull,
	"atan2": (*Interval).Atan2,
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(17, 88)) }

// randomFloat has prec random bits, either sign, and the given exponent.
func randomFloat(rng *rand.Rand, prec uint, exp int) *big.Float {
	n := big.NewInt(1)
	for uint(n.BitLen()) < prec {
		n.Lsh(n, 64).Add(n, new(big.Int).SetUint64(rng.Uint64()))
	}
	if rng.IntN(2) == 0 {
		n.Neg(n)
	}
	f := new(big.Float).SetPrec(prec).SetInt(n)
	return f.SetMantExp(f, exp-f.MantExp(nil))
}

// randomNumber favours the places where functions change method or bits cancel.
func randomNumber(rng *rand.Rand, prec uint) *big.Float {
	switch rng.IntN(8) {
	case 0:
		return randomFloat(rng, prec, -rng.IntN(2*int(prec)+60))
	case 1:
		return randomFloat(rng, prec, rng.IntN(40))
	case 2:
		return randomFloat(rng, prec, -reducedBits-2+rng.IntN(5))
	case 3:
		f := randomFloat(rng, prec, -rng.IntN(int(prec)))
		return f.Add(f, big.NewFloat(float64(rng.IntN(3)-1)))
	case 4:
		f := New(prec).SetPi().Lo()
		return f.Mul(f, big.NewFloat(float64(rng.IntN(21)-10)/2))
	}
	return randomFloat(rng, prec, rng.IntN(9)-3)
}

// randomInterval is a point, thin or wide.
func randomInterval(rng *rand.Rand, prec uint) *Interval {
	a := randomNumber(rng, prec)
	b := new(big.Float).Set(a)
	switch rng.IntN(3) {
	case 0:
		b = randomNumber(rng, prec)
	case 1:
		b.Add(a, randomFloat(rng, prec, a.MantExp(nil)-int(prec)+rng.IntN(40)))
	}
	return New(prec).SetBounds(lesser(a, b), greater(a, b))
}

func randomPrec(rng *rand.Rand) uint {
	choices := []uint{2, 16, 24, 53, 64, 80, 128, 144, 256, 400}
	return choices[rng.IntN(len(choices))]
}

// samples returns the ends of x and a point between them.
func samples(x *Interval) []*Interval {
	mid, _ := x.MidRad()
	return []*Interval{New(x.Prec()).SetFloat(x.Lo()), New(x.Prec()).SetFloat(x.Hi()), New(x.Prec()).SetFloat(mid)}
}

func span(lo, hi float64) *Interval { return New(53).SetBounds(big.NewFloat(lo), big.NewFloat(hi)) }

func decimal(t testing.TB, prec uint, text string) *Interval {
	r, ok := new(big.Rat).SetString(text)
	require.True(t, ok, text)
	return New(prec).SetRat(r)
}

// show is exact, and quick for any exponent.
func show(x *Interval) string {
	return fmt.Sprintf("[%s, %s] defined=%v", x.lo.Text('p', 0), x.hi.Text('p', 0), x.Defined())
}

// widened moves each finite end of x outward by n steps.
func widened(x *Interval, n int) *Interval {
	z, nudge := New(x.Prec()).Set(x), new(big.Float)
	for range n {
		SubRounded(&z.lo, &z.lo, setPow2(nudge, 1, big.MinExp))
		AddRounded(&z.hi, &z.hi, nudge)
	}
	return z
}

// requireTight checks that got contains want and is within two steps of its outward rounding.
func requireTight(t *testing.T, want, got *Interval, context string) {
	t.Helper()
	if !got.Contains(want) || !widened(New(got.Prec()).Set(want), 2).Contains(got) {
		require.Failf(t, "not a tight enclosure", "%s\nwant %s\ngot  %s", context, show(want), show(got))
	}
}
