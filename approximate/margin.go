package approximate

import (
	"math/big"

	"github.com/minwidth/minwidth/approximate/internal/sample"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/number"
)

// monotoneMargin returns a number, or nil, such that no monotone function of one input is closer
// to the target. One that never falls misses by half of any fall of the target, and one that
// never rises by half of any rise.
func (j *job) monotoneMargin() *big.Rat {
	trace := j.trace(max(j.eps, j.size/1e4))
	fall, rise := j.provedFall(trace, 1), j.provedFall(trace, -1)
	if fall == nil || rise == nil {
		return nil
	}
	if rise.Cmp(fall) < 0 {
		fall = rise
	}
	margin := fall.Quo(fall, big.NewRat(2, 1))
	return number.Simplest(new(big.Rat).Mul(margin, big.NewRat(999_999, 1_000_000)), margin)
}

// provedFall returns a positive lower bound on the deepest fall of sign times the target, or nil.
func (j *job) provedFall(trace []sample.Point, sign float64) *big.Rat {
	const prec = 128
	var peak, from, to int
	for i, p := range trace {
		if sign*p.Y[0] > sign*trace[peak].Y[0] {
			peak = i
		}
		if sign*(trace[peak].Y[0]-p.Y[0]) > sign*(trace[from].Y[0]-trace[to].Y[0]) {
			from, to = peak, i
		}
	}
	var places [2]expr.Const
	var values [2]*interval.Interval
	for k, i := range [2]int{from, to} {
		switch side := j.Domain.Sides[0]; trace[i].U[0] {
		case -1:
			places[k] = *side.Lo
		case 1:
			places[k] = *side.Hi
		default:
			places[k] = expr.FromFloat64(j.target.Place(trace[i].U)[0])
		}
		if values[k] = j.Target.At(places[k:k+1], prec)[0].Enclosure; !j.Domain.Contains(places[k : k+1]) {
			return nil
		}
	}
	fall := interval.New(prec).Sub(values[0], values[1])
	if sign < 0 {
		fall.Neg(fall)
	}
	if order, certain := places[0].Cmp(places[1]); !certain || order >= 0 || !fall.Defined() || !fall.IsBounded() || fall.Lo().Sign() <= 0 {
		return nil
	}
	lower, _ := fall.Lo().Rat(nil)
	return lower
}
