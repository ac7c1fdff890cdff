package search

import (
	"math"
	"math/big"

	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/interval"
)

const (
	// Patience is the unit of work that is spent on a goal that looks out of reach. No search can
	// prove every tie, or enclose zero to a relative tolerance, and none can tell those from a near miss.
	Patience Work = 2e9
	// Resolution is the binary exponent of the least relative difference that float64 settles.
	Resolution = -44
)

// patience is what seems to put the goal out of reach, as judged for one witness.
type patience struct {
	judged    bool
	best      *witness
	looksTied bool
	reason    cutoff.Reason
	// allowance, unless it is 0, is the work after since at which the search gives up.
	since, allowance Work
}

// spendPatience gives up if the goal has looked out of reach for long enough, and no job that is under way
// can change that. It needs the lock.
func (b *box) spendPatience() {
	p := &b.patience
	if !p.judged || p.best != b.best {
		if p.allowance == 0 {
			p.since = b.work
		}
		p.judged, p.best, p.looksTied = true, b.best, b.looksTied()
		p.reason, p.allowance = b.obstacle()
	}
	if b.isOutOfPatience() && len(b.jobs) == 0 && !b.closesWhole() && !b.isDone() {
		b.stop(p.reason)
	}
}

func (b *box) isOutOfPatience() bool {
	p := &b.patience
	return p.judged && p.allowance > 0 && b.work-p.since >= p.allowance && !cutoff.IsUnhurried(b.ctx)
}

func (b *box) obstacle() (cutoff.Reason, Work) {
	switch {
	case b.best == nil:
		return cutoff.NoPoint, 3 * Patience
	case b.patience.looksTied && (b.goal.Holds || b.goal.AtMost.Sign() != 0 || b.goal.Hopeless == nil):
		return cutoff.Tie, 2 * Patience
	case b.goal.Hopeless != nil:
		return b.goal.Hopeless(b.best.lower)
	}
	return "", 0
}

// looksTied reports whether the best witness is as close to the claim as rounding can tell.
func (b *box) looksTied() bool {
	if b.best == nil || b.best.lower.IsInf() || !b.goal.hasClaim() || b.goal.isRefutedBy(b.best) {
		return false
	}
	limit := b.goal.limit(b.best.lower.Prec() + 64)
	gap := log2(interval.SubRounded(up(64), limit, b.best.lower))
	if b.goal.Holds || limit.Sign() == 0 {
		return gap <= b.best.noise+suspicion || math.IsInf(gap, -1)
	}
	return gap <= log2(new(big.Float).Abs(limit))+Resolution
}
