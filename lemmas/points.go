package lemmas

import (
	"math/big"

	"github.com/minwidth/minwidth/certificate/fit"
	"github.com/minwidth/minwidth/number"
)

// near returns a rational that has about prec leading bits of x, and is x if that is rational.
func near(x fit.Surd, prec uint) *big.Rat {
	if a, _, d := x.Parts(); d == nil {
		return a
	}
	r, _ := x.Enclose(prec).Lo().Rat(nil)
	return r
}

// exponent returns about log₂|x|.
func exponent(x fit.Surd) int { return x.Enclose(16).Lo().MantExp(nil) }

func powerOfTwo(n int) fit.Surd {
	r, _ := new(big.Float).SetMantExp(big.NewFloat(1), n).Rat(nil)
	return fit.Rat(r)
}

// strictlyInside reports whether x is in r and is neither end.
func strictlyInside(x fit.Surd, r fit.Range) bool {
	return (r.Lo == nil || r.Lo.Cmp(x) < 0) && (r.Hi == nil || x.Cmp(*r.Hi) < 0)
}

func isPoint(r fit.Range) bool { return r.Lo != nil && r.Hi != nil && r.Lo.Cmp(*r.Hi) == 0 }

// middle returns a short number strictly inside r, which lies on one side of 0. It halves the
// range of exponents first, so that any scale is reached in few steps.
func middle(r fit.Range) fit.Surd {
	if r.Hi != nil && r.Hi.Sign() <= 0 {
		lo := r.Hi.Neg()
		if r.Lo == nil {
			return middle(fit.Range{Lo: &lo}).Neg()
		}
		hi := r.Lo.Neg()
		return middle(fit.Range{Lo: &lo, Hi: &hi}).Neg()
	}
	if r.Hi == nil {
		return powerOfTwo(2*max(exponent(*r.Lo), 0) + 1)
	}
	low, high := exponent(*r.Lo), exponent(*r.Hi)
	switch {
	case r.Lo.Sign() == 0:
		return powerOfTwo(2*min(high, 0) - 2)
	case high-low > 5:
		return powerOfTwo((low + high) / 2)
	}
	third := r.Hi.Sub(*r.Lo).Quo(fit.Int(3))
	prec := uint(high - exponent(third) + 32)
	return fit.Rat(number.Simplest(near(r.Lo.Add(third), prec), near(r.Hi.Sub(third), prec)))
}

// sameRoot rewrites x with the square root that like holds, if any, or reports that it cannot.
func sameRoot(x, like fit.Surd) (fit.Surd, bool) {
	a, b, d := x.Parts()
	_, _, e := like.Parts()
	if d == nil || e == nil {
		return x, true
	}
	product := fit.Sqrt(new(big.Int).Mul(d, e))
	if _, _, root := product.Parts(); root != nil {
		return x, false
	}
	return fit.Rat(a).Add(fit.Rat(b).Mul(product).Quo(fit.Sqrt(e))), true
}
