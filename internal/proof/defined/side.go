package defined

import (
	"math/big"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/number"
)

// basePrec is the precision of a cell that has not been split.
const basePrec = 128

// side is the range of one input in a cell. Its ends are exact, so a proof can evaluate at them.
type side struct {
	expr.Side
	splits int         // how many splits led to it
	middle *expr.Const // caches centre
}

func pinned(x expr.Const) *side { return &side{Side: expr.Side{Lo: &x, Hi: &x}, middle: &x} }

// prec grows twice as fast as the side shrinks, which keeps a double root resolved.
func (s *side) prec() uint { return basePrec + 2*uint(s.splits) }

func (s *side) enclose(prec uint) *interval.Interval {
	lo, hi := new(big.Float).SetInf(true), new(big.Float).SetInf(false)
	if s.Lo != nil {
		lo = s.Lo.Enclose(interval.New(prec)).Lo()
	}
	if s.Hi != nil {
		hi = s.Hi.Enclose(interval.New(prec)).Hi()
	}
	return interval.New(prec).SetBounds(lo, hi)
}

// inner returns the rational ends of a bounded part of the side: all or nearly all of a bounded side,
// and of an unbounded one a stretch that grows with the finite end. If lo > hi, none was found.
func (s *side) inner() (lo, hi *big.Rat) {
	inward := func(end *expr.Const, bound func(*interval.Interval) *big.Float) *big.Rat {
		if end == nil {
			return nil
		}
		value := end.Value(s.prec())
		if value.Exact == nil {
			value.Exact, _ = bound(value.Enclosure).Rat(nil)
		}
		return value.Exact
	}
	lo, hi = inward(s.Lo, (*interval.Interval).Hi), inward(s.Hi, (*interval.Interval).Lo)
	switch {
	case lo == nil && hi == nil:
		return big.NewRat(-1, 1), big.NewRat(1, 1)
	case lo == nil:
		return stride(hi, -1), hi
	case hi == nil:
		return lo, stride(lo, 1)
	}
	return lo, hi
}

// stride returns a point some way from x in a direction; repeated, it crosses magnitudes quickly.
func stride(x *big.Rat, direction int64) *big.Rat {
	r := new(big.Rat).Abs(x)
	r.Mul(r.Add(r, big.NewRat(1, 1)), big.NewRat(16*direction, 1))
	return r.Add(r, x)
}

// choose returns the point of the side that pick takes from its inner part.
func (s *side) choose(pick func(lo, hi *big.Rat) *big.Rat) expr.Const {
	lo, hi := s.inner()
	if lo.Cmp(hi) > 0 {
		return *s.Lo
	}
	return expr.FromRat(pick(lo, hi))
}

// centre returns the simplest number near the middle, or within a stride of the smaller end. Splitting
// there soon turns a root at a simple number into an end, where monotonicity can deal with it.
func (s *side) centre() expr.Const {
	if s.middle == nil {
		middle := s.choose(func(lo, hi *big.Rat) *big.Rat {
			if far := stride(lo, 1); lo.Sign() >= 0 && far.Cmp(hi) < 0 {
				hi = far
			}
			if far := stride(hi, -1); hi.Sign() <= 0 && far.Cmp(lo) > 0 {
				lo = far
			}
			margin := new(big.Rat).Sub(hi, lo)
			margin.Quo(margin, big.NewRat(4, 1))
			return number.Simplest(new(big.Rat).Add(lo, margin), new(big.Rat).Sub(hi, margin))
		})
		s.middle = &middle
	}
	return *s.middle
}

// end returns the end in a direction, or the centre if that end is infinite.
func (s *side) end(upper bool) expr.Const {
	switch {
	case upper && s.Hi != nil:
		return *s.Hi
	case !upper && s.Lo != nil:
		return *s.Lo
	}
	return s.centre()
}

// nearPi returns a simple nonzero multiple of π in the side, or the centre if there is none.
func (s *side) nearPi() expr.Const {
	const maxDenominator = 12
	turns := s.enclose(s.prec())
	if turns.Quo(turns, interval.New(s.prec()).SetPi()).IsBounded() && !turns.ContainsZero() {
		lo, _ := turns.Lo().Rat(nil)
		hi, _ := turns.Hi().Rat(nil)
		if ratio := number.Simplest(lo, hi); ratio.Denom().Cmp(big.NewInt(maxDenominator)) <= 0 {
			text := ratio.Num().String() + "*pi"
			if ratio.Num().Cmp(big.NewInt(1)) == 0 {
				text = "pi"
			}
			if !ratio.IsInt() {
				text += "/" + ratio.Denom().String()
			}
			if x, err := expr.ParseConst(text); err == nil && s.Contains(x) {
				return x
			}
		}
	}
	return s.centre()
}

func (s *side) halves() [2]*side {
	middle := s.centre()
	return [2]*side{
		{Side: expr.Side{Lo: s.Lo, Hi: &middle}, splits: s.splits + 1},
		{Side: expr.Side{Lo: &middle, Hi: s.Hi}, splits: s.splits + 1},
	}
}
