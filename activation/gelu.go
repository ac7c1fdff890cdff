package activation

import (
	"math/big"
	"sync"

	"github.com/minwidth/minwidth/interval"
)

// Each GELU falls from 0 to one minimum, near -0.75, and then rises.
//
// For x*Φ(x) the second derivative is φ(x)(2 - x²), so the first falls from 0
// until -√2, rises until √2 and then falls to 1: it has one zero. The tanh form
// is x*σ(g(x)), with σ the sigmoid and g an odd, increasing cubic. Its derivative
// is σ(g)(1 + x g' σ(-g)), and for x < 0 all of |x|, g' and σ(-g) grow with |x|.
//
// So the range on an interval is spanned by the ends and, if inside, the minimum.

var (
	geluMinimum     = bracket("-0.751791524693564457457904946779524039664471153423453848386539")
	geluTanhMinimum = bracket("-0.752461422071016258487954443288916090605392178037629270641773")
)

// bracket lazily encloses a number of which 60 decimal places are given.
func bracket(decimal string) func() *interval.Interval {
	return sync.OnceValue(func() *interval.Interval {
		mid, _ := new(big.Rat).SetString(decimal)
		z := interval.New(256).SetBounds(big.NewFloat(-1e-59), big.NewFloat(1e-59))
		return z.Add(z, constant(z, mid))
	})
}

func (a Activation) encloseGELU(z, x *interval.Interval) *interval.Interval {
	f, minimum := gelu, geluMinimum()
	if a.kind == GELUTanh {
		f, minimum = geluTanh, geluTanhMinimum()
	}
	if x.IsPoint() || x.Hi().Cmp(minimum.Lo()) < 0 || x.Lo().Cmp(minimum.Hi()) > 0 {
		return hullOfEnds(z, x, f)
	}
	// If the minimum m is in x, it is in near. There 0 < f'' < 1 and f'(m) = 0,
	// so f(m) >= f(c) - (m - c)² for any c in near.
	near := interval.New(max(x.Prec(), minimum.Prec())).Intersect(x, minimum)
	c := interval.New(near.Prec()).SetFloat(near.Lo())
	least := f(interval.New(z.Prec()+guard), c)
	least.Sub(least, near.Sqr(near.Sub(near, c)))
	return z.Hull(hullOfEnds(z, x, f), least)
}

// gelu uses Φ(x) = erfc(-x/√2)/2, which does not cancel for negative x.
func gelu(z, x *interval.Interval) *interval.Interval {
	t := interval.New(z.Prec() + decayGuard).SetInt64(2)
	t.Erfc(t.Neg(t.Quo(x, t.Sqrt(t))))
	return z.Mul(x, t.Scale2(t, -1))
}

// geluTanh uses (1 + tanh(u))/2 = σ(2u) for the same reason, where
// 2u = sqrt(8/π) x (1 + 0.044715 x²).
func geluTanh(z, x *interval.Interval) *interval.Interval {
	t := interval.New(z.Prec() + decayGuard)
	scale(t, t.Sqr(x), big.NewRat(44715, 1_000_000))
	t.Mul(x, t.Add(t, constant(t, one)))
	root := interval.New(t.Prec()).SetPi()
	root.Sqrt(root.Scale2(root, -3))
	return z.Mul(x, sigmoid(t, t.Quo(t, root)))
}
