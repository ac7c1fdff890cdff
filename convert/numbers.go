package convert

import (
	"math"
	"math/big"

	"github.com/minwidth/minwidth/certificate/composed"
	"github.com/minwidth/minwidth/internal/proof/zonotope"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/piecewise"
)

// scaled returns x·num/den.
func scaled(x *big.Rat, num, den int64) *big.Rat { return new(big.Rat).Mul(x, big.NewRat(num, den)) }

// Sizes are planned as logarithms to base 2, since products over many layers overflow float64.

// log2 returns log₂|x|, and 0 for 0.
func log2(x *big.Rat) float64 {
	if x.Sign() == 0 {
		return 0
	}
	return log2Float(new(big.Float).SetPrec(64).SetRat(x))
}

// log2Float returns log₂|x|, which may be infinite.
func log2Float(x *big.Float) float64 {
	mantissa := new(big.Float)
	exponent := x.MantExp(mantissa)
	m, _ := mantissa.Float64()
	return float64(exponent) + math.Log2(math.Abs(m))
}

// exp2 returns a short decimal a little under 2^size, for a finite size.
func exp2(size float64) *big.Rat {
	whole := math.Floor(size)
	x, _ := new(big.Float).SetMantExp(big.NewFloat(math.Exp2(size-whole)), int(whole)).Rat(nil)
	return number.ShortestDecimal(scaled(x, 31, 32), x)
}

// isWithin reports whether x ≤ limit is certain.
func isWithin(x *big.Float, limit *big.Rat) bool {
	return x.Cmp(interval.New(x.Prec()+64).SetRat(limit).Lo()) <= 0
}

// plusOrMinus returns [-r, r].
func plusOrMinus(r *big.Rat, prec uint) *interval.Interval {
	return zonotope.Around(interval.New(prec).SetRat(r))
}

// spanAround returns a span with short ends, a little larger than z.
func spanAround(z *interval.Interval) piecewise.Span {
	span := composed.Span(z)
	outward := func(end *big.Rat, direction int64) *big.Rat {
		if end == nil {
			return nil
		}
		play := new(big.Rat).Abs(end)
		if span.Lo != nil && span.Hi != nil {
			if width := new(big.Rat).Sub(span.Hi, span.Lo); width.Cmp(play) < 0 {
				play = width
			}
		}
		far := new(big.Rat).Add(end, scaled(play, direction, 64))
		if direction < 0 {
			return number.ShortestDecimal(far, end)
		}
		return number.ShortestDecimal(end, far)
	}
	return piecewise.Span{Lo: outward(span.Lo, -1), Hi: outward(span.Hi, +1)}
}
