package chain

import (
	"math"
	"math/big"

	"github.com/minwidth/minwidth/interval"
)

// precision makes fresh intervals, so that formulas can be written as expressions.
type precision uint

// precisionFor returns whole words with room for the roundings of a long evaluation.
func precisionFor(bits int) precision { return precision((bits + 24 + 63) / 64 * 64) }

func (p precision) new() *interval.Interval                        { return interval.New(uint(p)) }
func (p precision) rat(r *big.Rat) *interval.Interval              { return p.new().SetRat(r) }
func (p precision) point(x *big.Float) *interval.Interval          { return p.new().SetFloat(x) }
func (p precision) add(x, y *interval.Interval) *interval.Interval { return p.new().Add(x, y) }
func (p precision) sub(x, y *interval.Interval) *interval.Interval { return p.new().Sub(x, y) }
func (p precision) mul(x, y *interval.Interval) *interval.Interval { return p.new().Mul(x, y) }
func (p precision) quo(x, y *interval.Interval) *interval.Interval { return p.new().Quo(x, y) }

func infinity() *big.Float { return new(big.Float).SetInf(false) }

// The rest steers the work, and no bound depends on it.

// log2 estimates log₂|x| whatever the exponent.
func log2(x *big.Float) float64 {
	var mantissa big.Float
	exponent := x.MantExp(&mantissa)
	m, _ := mantissa.Float64()
	return float64(exponent) + math.Log2(math.Abs(m))
}

func log2Rat(r *big.Rat) float64 { return log2(new(big.Float).SetPrec(64).SetRat(r)) }

// log2Width estimates log₂ of the width of x.
func log2Width(x *interval.Interval) float64 {
	if !x.IsBounded() {
		return math.Inf(1)
	}
	return log2(interval.SubRounded(new(big.Float).SetPrec(32), x.Hi(), x.Lo()))
}

// isNear reports whether upper exceeds lower by at most about 2^-bits of itself.
func isNear(upper, lower *big.Float, bits int) bool {
	excess := interval.SubRounded(new(big.Float).SetPrec(32), upper, lower)
	return excess.Sign() <= 0 || !upper.IsInf() && log2(excess) <= log2(upper)-float64(bits)
}
