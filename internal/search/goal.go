package search

import (
	"math/big"

	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/interval"
)

// Goal says when a search is done. It has a claim, a Margin or both. Its functions may be called under
// the search's lock, so they must not call the search, and their answers may change only between turns.
type Goal struct {
	// AtMost, if set, claims that the sup is at most this.
	AtMost *big.Rat
	// Holds claims instead that the problem's goal holds throughout, strictness included.
	Holds bool
	// Margin, if set, is how far the upper bound may exceed a lower one, which is finite. Without
	// it, the search ends once the claim is decided.
	Margin func(lower *big.Float) *big.Float
	// Hopeless, if set, names what seems to put the goal out of reach at a lower bound, and how much
	// work to spend before giving up. It returns no work if nothing does.
	Hopeless func(lower *big.Float) (cutoff.Reason, Work)
}

func (g *Goal) hasClaim() bool { return g.Holds || g.AtMost != nil }

// exceeds compares exactly: no number of x's precision lies between the claimed bound and its
// rounding down to that precision.
func (g *Goal) exceeds(x *big.Float) bool {
	if g.Holds {
		return x.Sign() > 0
	}
	return g.AtMost != nil && x.Cmp(down(max(x.Prec(), 1)).SetRat(g.AtMost)) > 0
}

// allows reports whether an upper bound shows the claim.
func (g *Goal) allows(upper *big.Float) bool {
	return g.hasClaim() && !g.exceeds(upper) && (!g.Holds || upper.Sign() < 0)
}

// isRefutedBy reports whether a witness, which may be nil, shows that the claim is false.
func (g *Goal) isRefutedBy(w *witness) bool {
	switch {
	case w == nil:
		return false
	case g.Holds:
		return w.fails || w.lower.Sign() > 0
	case g.AtMost != nil && w.exact != nil:
		return w.exact.Cmp(g.AtMost) > 0
	}
	return g.exceeds(w.lower)
}

// isEndedBy reports whether a witness, which may be nil, leaves nothing to search for.
func (g *Goal) isEndedBy(w *witness) bool { return g.Margin == nil && g.isRefutedBy(w) }

// accepts reports whether an upper bound is good enough, given the best witness.
func (g *Goal) accepts(best *witness, upper *big.Float) bool {
	prec := upper.Prec()
	if best != nil {
		prec = max(prec, best.lower.Prec())
	}
	return upper.Cmp(g.threshold(best, prec+64)) <= 0
}

// limit is the greatest bound of that precision that is taken to show the claim.
func (g *Goal) limit(prec uint) *big.Float {
	if g.Holds {
		return down(prec).SetMantExp(big.NewFloat(-1), -16*int(prec))
	}
	return down(prec).SetRat(g.AtMost)
}

// margin is the least gain on a lower bound that matters.
func (g *Goal) margin(lower *big.Float) *big.Float {
	switch {
	case lower.IsInf():
		return new(big.Float)
	case g.Margin != nil:
		return g.Margin(lower)
	}
	size := new(big.Float).Abs(lower)
	return size.SetMantExp(size, -10)
}

// bits is about the number of leading bits that the margin asks for.
func (g *Goal) bits() uint {
	return uint(min(max(1-g.margin(big.NewFloat(1)).MantExp(nil), 1), interval.MaxPrec))
}

// threshold is the bound at or below which a cell can be closed, rounded down. Until a point of the
// domain is found no cell can, unless the goal is only that a condition holds.
func (g *Goal) threshold(best *witness, prec uint) *big.Float {
	switch {
	case g.Margin == nil && (best != nil || g.Holds):
		return g.limit(prec)
	case best == nil || best.lower.IsInf():
		return negativeInfinity()
	}
	threshold := interval.AddRounded(down(prec), best.lower, g.Margin(best.lower))
	if g.hasClaim() && !g.isRefutedBy(best) && !g.allows(threshold) {
		return g.limit(prec)
	}
	return threshold
}
