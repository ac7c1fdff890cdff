package supnorm

import (
	"math/big"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/interval"
)

// goal is what the caller asked for; either field may be nil.
type goal struct{ eps, tol *big.Rat }

// searchShare of the tolerance goes to the search. The rest lets the witness and the
// bounds be written with fewer digits.
var searchShare = big.NewRat(31, 32)

// wantsTolerance reports whether deciding the claim is not enough.
func (g goal) wantsTolerance() bool { return g.tol != nil || g.eps == nil }

func (g goal) tolerance() *big.Rat {
	if g.tol == nil {
		return certificate.DefaultTol()
	}
	return g.tol
}

// bits is about the number of leading bits that the tolerance asks for.
func (g goal) bits() uint {
	tol := g.tolerance()
	return uint(min(max(tol.Denom().BitLen()-tol.Num().BitLen()+1, 1), interval.MaxPrec))
}

// exceedsEps compares exactly: no number of x's precision lies between eps and eps rounded
// down to that precision.
func (g goal) exceedsEps(x *big.Float) bool {
	return g.eps != nil && x.Cmp(down(max(x.Prec(), 1)).SetRat(g.eps)) > 0
}

// margin is how far an upper bound may exceed the given lower one and meet the tolerance.
func (g goal) margin(lower *big.Float) *big.Float {
	margin := down(64).SetRat(new(big.Rat).Mul(g.tolerance(), searchShare))
	return margin.Mul(margin, lower)
}

// threshold is the greatest upper bound that meets the goal, rounded down. An error below
// floor counts as too small to be worth enclosing.
func (g goal) threshold(lower, floor *big.Float, prec uint) *big.Float {
	if !g.wantsTolerance() {
		return down(prec).SetRat(g.eps)
	}
	threshold := interval.AddRounded(down(prec), lower, g.margin(lower))
	if lower.Sign() == 0 {
		threshold.Set(floor)
	}
	if !g.exceedsEps(lower) && g.exceedsEps(threshold) {
		threshold.SetRat(g.eps)
	}
	return threshold
}

// isTight reports whether upper - lower ≤ tol·upper.
func (g goal) isTight(lower, upper *big.Float) bool {
	if upper.IsInf() {
		return false
	}
	allowed := down(64).SetRat(g.tolerance())
	return interval.SubRounded(up(64), upper, lower).Cmp(allowed.Mul(allowed, upper)) <= 0
}

// verdict judges true bounds. withinEps says that the upper one is known to be at most eps.
func (g goal) verdict(lower, upper *big.Float, withinEps bool) Verdict {
	switch {
	case g.eps == nil && g.isTight(lower, upper):
		return Enclosed
	case g.exceedsEps(lower):
		return Refuted
	case g.eps != nil && withinEps:
		return Proved
	}
	return Undecided
}
