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

// below rounds a rational down, to as many bits as show whether it exceeds eps.
func (g goal) below(x *big.Rat) *big.Float {
	for prec := g.bits() + 128; ; prec *= 2 {
		if lower := down(prec).SetRat(x); g.eps == nil || x.Cmp(g.eps) <= 0 || g.exceedsEps(lower) {
			return lower
		}
	}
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

func (g goal) question() certificate.Question { return certificate.Question{Eps: g.eps, Tol: g.tol} }

// isTight reports whether upper - lower ≤ tol·upper.
func (g goal) isTight(lower, upper *big.Float) bool {
	return g.question().IsTight(certificate.Bounds{Lower: certificate.FloatBound(lower), Upper: certificate.FloatBound(upper)})
}

// judge gives a result its verdict. withinEps says that the sup is known to be at most eps, though
// the rounded bound may not show it.
func (g goal) judge(result *Result, withinEps bool) {
	bounds := certificate.Bounds{
		Lower: certificate.FloatBound(result.Lower), Upper: certificate.FloatBound(result.Upper),
		Unbounded: result.Unbounded, MayBeEmpty: result.Witness == nil,
	}
	switch {
	case result.Exact != nil:
		bounds.Lower, bounds.Upper = certificate.RatBound(result.Exact), certificate.RatBound(result.Exact)
	case withinEps && g.exceedsEps(result.Upper):
		bounds.Upper, result.atMost = certificate.RatBound(g.eps), g.eps
	}
	result.Verdict = g.question().Verdict(bounds)
}
