package exact

import (
	"math/big"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/piecewise"
)

// Spans only say where values can lie, so they may be widened to keep their ends short.
const (
	spanPrec = 128
	spanBits = 2 * spanPrec
)

// enclose returns an interval around s.
func enclose(s piecewise.Span) *interval.Interval {
	lo, hi := new(big.Float).SetInf(true), new(big.Float).SetInf(false)
	if s.Lo != nil {
		lo = interval.New(spanPrec).SetRat(s.Lo).Lo()
	}
	if s.Hi != nil {
		hi = interval.New(spanPrec).SetRat(s.Hi).Hi()
	}
	return interval.New(spanPrec).SetBounds(lo, hi)
}

// spanAround returns a span around x whose ends have at most spanBits bits.
func spanAround(x *interval.Interval) piecewise.Span {
	if x.IsEmpty() {
		return piecewise.Span{}
	}
	return piecewise.Span{Lo: shortEnd(x.Lo(), -1), Hi: shortEnd(x.Hi(), 1)}
}

// shortEnd moves end in the direction of outward, if its exponent is far from zero.
func shortEnd(end *big.Float, outward int) *big.Rat {
	const maxExp = spanBits - spanPrec - 1
	switch exp, away := end.MantExp(nil), end.Sign() == outward; {
	case end.IsInf(), exp > maxExp && away:
		return nil
	case exp < -maxExp && !away:
		return new(big.Rat)
	case exp > maxExp || exp < -maxExp:
		end = new(big.Float).SetMantExp(big.NewFloat(float64(end.Sign())), min(max(exp, -maxExp), maxExp)-1)
	}
	r, _ := end.Rat(nil)
	return r
}

// shorten widens the ends of s that are longer than spanBits.
func shorten(s piecewise.Span) piecewise.Span {
	if bitsOf(s.Lo) > spanBits {
		s.Lo = spanAround(enclose(piecewise.Span{Lo: s.Lo})).Lo
	}
	if bitsOf(s.Hi) > spanBits {
		s.Hi = spanAround(enclose(piecewise.Span{Hi: s.Hi})).Hi
	}
	return s
}

// bracket returns rationals on either side of c, which are c itself if it is rational.
func bracket(c *expr.Const) piecewise.Span {
	if c == nil {
		return piecewise.Span{}
	}
	if r, ok := c.Rat(); ok {
		return piecewise.Span{Lo: r, Hi: r}
	}
	return spanAround(c.Enclose(interval.New(spanPrec)))
}

// cover returns a span around side.
func cover(side expr.Side) piecewise.Span {
	return piecewise.Span{Lo: bracket(side.Lo).Lo, Hi: bracket(side.Hi).Hi}
}

func addSpans(s, t piecewise.Span) piecewise.Span {
	add := func(x, y *big.Rat) *big.Rat {
		if x == nil || y == nil {
			return nil
		}
		return new(big.Rat).Add(x, y)
	}
	return shorten(piecewise.Span{Lo: add(s.Lo, t.Lo), Hi: add(s.Hi, t.Hi)})
}

func scaleSpan(s piecewise.Span, factor *big.Rat) piecewise.Span {
	return shorten(piecewise.Affine(factor, new(big.Rat)).Range(s))
}
