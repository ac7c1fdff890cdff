package chain

import (
	"math/big"

	"github.com/minwidth/minwidth/number"
)

// judge turns bounds on Φ's error into bounds on the network's, and weighs them.
type judge struct {
	Options
	unit    *big.Rat // the size of the output weight
	ceiling *big.Rat // nil, or an exact bound on Φ's error
}

func (j judge) bounds(s *search) *Bounds {
	p := precision(max(s.lower.Prec(), s.upper.Prec(), 64))
	sup := p.mul(p.new().SetBounds(s.lower, s.upper), p.rat(j.unit))
	b := &Bounds{Lower: sup.Lo(), Upper: sup.Hi(), Witness: s.witness, Pieces: s.done.Load()}
	if j.ceiling != nil {
		ceiling := new(big.Rat).Mul(j.ceiling, j.unit)
		b.Upper = number.Min(b.Upper, p.rat(ceiling).Hi())
		b.Within = j.Eps != nil && ceiling.Cmp(j.Eps) <= 0
	}
	if b.Lower.Cmp(b.Upper) == 0 {
		b.Exact, _ = b.Lower.Rat(nil)
	}
	if j.Eps != nil {
		// A number of this precision is at most Eps exactly if it is at most Eps rounded down.
		below := new(big.Float).SetPrec(uint(p)).SetMode(big.ToNegativeInf).SetRat(j.Eps)
		b.Within = b.Within || b.Upper.Cmp(below) <= 0
		b.Exceeds = b.Lower.Cmp(below) > 0
	}
	return b
}

func (j judge) isTight(b *Bounds) bool {
	if b.Upper.IsInf() {
		return false
	}
	p := precision(max(b.Upper.Prec(), 64))
	upper := p.point(b.Upper)
	return p.sub(upper, p.point(b.Lower)).Hi().Cmp(p.mul(upper, p.rat(j.Tol)).Lo()) <= 0
}
