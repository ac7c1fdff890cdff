package picture

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/interval"
)

// finePrec holds a point of the domain, or a constant, more closely than any sample needs.
const finePrec = interval.MaxPrec

// point has a nil coordinate where there is nothing to draw.
type point struct{ x, y *big.Float }

// fromFloat returns nil for what is not finite.
func fromFloat(x float64) *big.Float {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return nil
	}
	return big.NewFloat(x)
}

func fromRat(r *big.Rat) *big.Float { return new(big.Float).SetPrec(finePrec).SetRat(r) }

func fromConst(c expr.Const) *big.Float {
	mid, _ := c.Enclose(interval.New(finePrec)).MidRad()
	return mid
}

func toFloat(x *big.Float) float64 {
	f, _ := x.Float64()
	return f
}

func sum(x, y *big.Float) *big.Float {
	return interval.AddRounded(new(big.Float).SetPrec(max(x.Prec(), y.Prec(), 64)), x, y)
}

func difference(x, y *big.Float) *big.Float {
	return interval.SubRounded(new(big.Float).SetPrec(max(x.Prec(), y.Prec(), 64)), x, y)
}

func times(x *big.Float, factor float64) *big.Float {
	return new(big.Float).Mul(x, big.NewFloat(factor))
}

func abs(x *big.Float) *big.Float { return new(big.Float).Abs(x) }

// span is the range of some numbers. Its ends are nil until it has one.
type span struct{ lo, hi *big.Float }

func (s *span) include(x *big.Float) {
	if s.lo == nil || x.Cmp(s.lo) < 0 {
		s.lo = x
	}
	if s.hi == nil || x.Cmp(s.hi) > 0 {
		s.hi = x
	}
}

func (s span) length() *big.Float { return difference(s.hi, s.lo) }

// at maps [-1,1] onto the span, and unit maps it back.
func (s span) at(u *big.Float) *big.Float {
	return sum(s.lo, new(big.Float).Mul(times(s.length(), 0.5), sum(u, big.NewFloat(1))))
}

func (s span) unit(x *big.Float) *big.Float {
	if s.length().Sign() == 0 {
		return new(big.Float)
	}
	return difference(new(big.Float).Quo(times(difference(x, s.lo), 2), s.length()), big.NewFloat(1))
}

// log10 is the decimal logarithm of the size of x ≠ 0.
func log10(x *big.Float) float64 {
	var mantissa big.Float
	exponent := x.MantExp(&mantissa)
	return math.Log10(math.Abs(toFloat(&mantissa))) + float64(exponent)*math.Log10(2)
}

// shifted returns x/10^exponent.
func shifted(x *big.Float, exponent int) float64 {
	if x.Sign() == 0 {
		return 0
	}
	return float64(x.Sign()) * math.Pow(10, log10(x)-float64(exponent))
}

// brief writes about four digits of x.
func brief(x *big.Float) string {
	if x.Sign() == 0 || math.Abs(log10(x)) < 3.999 {
		return typeset(strconv.FormatFloat(toFloat(x), 'g', 4, 64))
	}
	exponent := int(math.Floor(log10(x) + 1e-6))
	return typeset(strconv.FormatFloat(shifted(x, exponent), 'g', 4, 64) + "e" + strconv.Itoa(exponent))
}

// typeset gives a number a true minus sign.
func typeset(number string) string { return strings.ReplaceAll(number, "-", "−") }

func outputName(k int) string { return "output " + strconv.Itoa(k+1) }
