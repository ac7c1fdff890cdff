package composed

import (
	"math/big"

	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/piecewise"
)

// Span returns a span with rational ends that contains z.
func Span(z *interval.Interval) piecewise.Span {
	return piecewise.Span{Lo: ratBeyond(z.Lo(), -1, z.Prec()), Hi: ratBeyond(z.Hi(), +1, z.Prec())}
}

// ratBeyond returns x as a rational. If that would be very long it moves x in the direction
// given: a tiny number to 0 or a power of two, a huge one to a power of two or to infinity, nil.
func ratBeyond(x *big.Float, direction int, prec uint) *big.Rat {
	power := func(exponent int) *big.Float {
		return new(big.Float).SetMantExp(big.NewFloat(float64(x.Sign())), exponent)
	}
	const most = 4 * interval.MaxPrec
	least, isOutward := -4*int(prec), x.Sign() == direction
	switch exponent := x.MantExp(nil); {
	case x.IsInf() || exponent > most:
		if isOutward {
			return nil
		}
		x = power(most)
	case exponent < least && isOutward:
		x = power(least)
	case exponent < least:
		return new(big.Rat)
	}
	r, _ := x.Rat(nil)
	return r
}
