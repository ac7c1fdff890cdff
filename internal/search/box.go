package search

import (
	"math"
	"math/big"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/proof/direct"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/taylor"
)

// box is the branch and bound on one bounded box. Its open cells wait in tiers, one for each
// precision and order. The search's lock guards it.
type box struct {
	*Search
	sides     []expr.Side
	variables int
	root      nodeID
	// partial says that other shards have some of the box.
	partial bool

	tiers   []tier
	backlog backlog
	// closed bounds the cells that are done with, except those that only meet the claim in a tie.
	// If there are any such, tied is set.
	closed *big.Float
	tied   bool
	// whole is nil until the whole box has been bounded directly, and closedWhole says that this
	// has made its cells needless.
	whole       *direct.Bound
	closedWhole bool
	// stalled has the cells that wait for a direct bound.
	stalled []*stalledCell
	// directWork has gone into direct bounds that closed nothing, and the box was opened at firstWork.
	directWork, firstWork Work

	seeded bool
	schedule
	// bytes is about what the waiting cells take.
	bytes int
	// nextExploration is the count of cells at which to look for a better witness again.
	nextExploration int64
}

// newBox needs the lock.
func newBox(s *Search, sides []expr.Side, start Start) *box {
	b := &box{
		Search: s, sides: sides, variables: len(taylor.Varying(sides)), partial: start.Partial,
		closed: negativeInfinity(), firstWork: s.work,
	}
	if s.options.BigOnly {
		b.bigTier(need{bits: s.goal.bits() + 64, order: s.shape.floatOrder(b.variables)})
	} else {
		b.tiers = append(b.tiers, b.floatTier())
	}
	b.nextExploration = s.cells + b.explorationGap()
	b.plant(start)
	return b
}

// rereadGoal needs the lock. Between turns the goal may be changed, and so may what its functions return.
func (b *box) rereadGoal() {
	b.patience.judged = false
	for _, t := range b.tiers {
		t.rereadGoal()
	}
}

// closesAtOnce bounds one batch, and reports whether that has settled the search.
func (b *box) closesAtOnce() bool {
	b.mu.Lock()
	b.refill()
	if t := b.mostUrgent(); t != nil {
		b.runAlone(t.batch())
	}
	settled := b.stopped || b.isDone()
	b.mu.Unlock()
	return settled
}

// seed finds a first witness, so that cells can be closed from the start.
func (b *box) seed() (level bool) {
	b.mu.Lock()
	b.runAlone(b.tiers[0].exploration(&level))
	b.seeded = true
	best := b.best
	b.mu.Unlock()
	// The excess may be too small for the tier to see, and yet not zero.
	if level && b.prover != nil && best != nil && best.lower.Sign() == 0 {
		for _, digits := range []int{6, 0} {
			if point := b.pointOf(b.ctx, best, digits); point != nil {
				b.Try(b.ctx, point)
				break
			}
		}
		// Samples miss what is close to a corner, and rounding may hide the corner itself.
		if b.shape.directWork <= quickWork && b.Lower().Sign() == 0 {
			found, _ := b.tryNotablePoints(direct.Cell{Sides: b.sides, Place: b.wholePlace()}, direct.Bound{})
			for _, w := range found {
				b.offer(w)
			}
		}
	}
	return level
}

// mostUrgent breaks a tie for the higher precision. Cells only ever move up, so once the
// search goes depth first, that keeps them from piling up there.
func (b *box) mostUrgent() (best tier) {
	highest := math.Inf(-1)
	for _, t := range b.tiers {
		priority, ok := t.urgency()
		if ok && (best == nil || priority > highest || priority == highest && t.bits() > best.bits()) {
			best, highest = t, priority
		}
	}
	return best
}

func (b *box) isDone() bool { return b.closedWhole || len(b.jobs) == 0 && b.openCells() == 0 }

// closedUpper bounds all the cells that are done with.
func (b *box) closedUpper() *big.Float {
	switch {
	case !b.tied:
		return b.closed
	case b.goal.Holds:
		return number.Max(b.closed, new(big.Float))
	}
	return number.Max(b.closed, up(b.goal.bits()+128).SetRat(b.goal.AtMost))
}

// openUpper bounds the open cells.
func (b *box) openUpper() *big.Float { return b.sources(nil) }

// sources yields the node on which each open cell's bound rests, and returns the greatest of those
// bounds. It leaves out the infinite ones, unless yield is nil.
func (b *box) sources(yield func(nodeID)) *big.Float {
	if b.closedWhole {
		return negativeInfinity()
	}
	if b.whole != nil && !b.whole.Upper.IsInf() && b.whole.Upper.Cmp(b.cellSources(nil)) < 0 {
		if yield != nil {
			yield(b.root)
		}
		return b.whole.Upper
	}
	return b.cellSources(yield)
}

func (b *box) cellSources(yield func(nodeID)) *big.Float {
	upper := b.backlog.sources(yield)
	for _, t := range b.tiers {
		upper = number.Max(upper, t.sources(yield))
	}
	for _, c := range b.stalled {
		if yield == nil || !c.upper.IsInf() {
			upper = number.Max(upper, c.upper)
		}
		if yield != nil && !c.upper.IsInf() {
			yield(c.source)
		}
	}
	return upper
}

func (b *box) openCells() int64 {
	if b.closedWhole {
		return 0
	}
	cells := b.backlog.count + int64(len(b.stalled))
	for _, t := range b.tiers {
		cells += t.open()
	}
	return cells
}
