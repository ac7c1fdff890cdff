package search

import (
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/proof/direct"
	"github.com/minwidth/minwidth/number"
)

const (
	// operationWork is the work of one operation on long numbers.
	operationWork = 100
	// Direct bounds that close nothing may take this share of the work, or the greater one while
	// the search looks like a tie.
	directShare, directShareInTie = 1.0 / 64, 1.0 / 2
	// quickWork is too little to notice.
	quickWork = 2e6
	// maxCornerVariables is the most variables for which every corner of a cell is tried.
	maxCornerVariables = 3
)

// stalledCell is a cell that is out of the queues, for a direct bound.
type stalledCell struct {
	place place
	upper *big.Float
	trace
	// resume puts the cell back, if it stays open. It is nil while a worker has the cell.
	resume func()
}

// canAffordDirect reports whether direct bounds are within their share of the work.
func (b *box) canAffordDirect() bool {
	if b.prover == nil {
		return false
	}
	share := Work(directShare)
	if b.patience.looksTied || b.needsPoints() {
		share = directShareInTie
	} else if b.relaxed {
		return false // short of a tie, a direct bound rarely beats the relaxation, and its rationals grow long
	}
	return b.directWork+b.shape.directWork <= share*(b.work-b.firstWork)
}

// needsPoints reports whether sampling is unlikely to find a point of the domain.
func (b *box) needsPoints() bool {
	return b.best == nil || b.prover != nil && len(b.problem.Constraints) > 0 && b.prover().HasEquation()
}

// directJob bounds directly the whole box, once the search is seen not to be short, and then the
// cells that rounding keeps open. A claim may be a tie along a whole ridge, whose cells never get
// that small, so now and then the most urgent cell is tried too.
func (b *box) directJob() func(int) {
	if b.whole == nil && !b.partial && b.prover != nil && (len(b.stalled) > 0 || b.canAffordDirect()) {
		b.whole = &direct.Bound{Upper: infinity()}
		return func(int) { b.whole = new(b.boundDirectly(b.wholePlace())) }
	}
	if (b.goal.hasClaim() || b.needsPoints()) && len(b.stalled) == 0 && b.canAffordDirect() {
		if t := b.mostUrgent(); t != nil {
			b.stalled = append(b.stalled, t.withdraw())
		}
	}
	for _, c := range b.stalled {
		if resume := c.resume; resume != nil {
			c.resume = nil
			return func(int) { b.boundStalled(c, resume) }
		}
	}
	return nil
}

func (b *box) wholePlace() place {
	whole, _ := (*certificate.Cell)(nil).Within(nil, b.variables)
	return whole
}

// closesWhole reports whether the direct bound of the whole box is good enough by now.
func (b *box) closesWhole() bool {
	if b.whole == nil || b.closedWhole || !b.suffices(*b.whole) {
		return b.closedWhole
	}
	b.closed, b.tied, b.closedWhole = negativeInfinity(), false, true
	b.closeDirectly(*b.whole, b.root)
	return true
}

func (b *box) boundStalled(c *stalledCell, resume func()) {
	before := b.directWork
	bound := b.boundDirectly(c.place)
	b.stalled = slices.DeleteFunc(b.stalled, func(other *stalledCell) bool { return other == c })
	if b.closedWhole {
		return
	}
	if !b.suffices(bound) {
		resume()
		return
	}
	// A success earns another try, as the cell's neighbours are likely to be like it.
	b.directWork = before - (b.directWork - before)
	b.closeDirectly(bound, c.node)
}

// suffices reports whether a direct bound closes its cell.
func (b *box) suffices(bound direct.Bound) bool {
	return bound.Outside || !bound.Upper.IsInf() && b.accepts(bound.Upper) || b.closesInTie(bound)
}

// closesInTie reports whether a bound shows the claim, and nothing more is asked of its cell.
func (b *box) closesInTie(bound direct.Bound) bool {
	g := &b.goal
	isWithin := g.AtMost != nil && b.best != nil && bound.Exact != nil && bound.Exact.Cmp(g.AtMost) <= 0
	if holds := g.Holds && bound.Holds; !holds && !isWithin {
		return false
	}
	return g.Margin == nil || b.best != nil && bound.Upper.Cmp((&Goal{Margin: g.Margin}).threshold(b.best, bound.Upper.Prec())) <= 0
}

func (b *box) closeDirectly(bound direct.Bound, node nodeID) {
	switch {
	case bound.Outside:
	case b.closesInTie(bound) && !b.goal.allows(bound.Upper):
		b.tied = true
	default:
		b.closed = number.Max(b.closed, bound.Upper)
	}
	b.record.close(node)
}

// boundDirectly also tries the cell's notable points, if it stays open. It lets go of the lock while
// it computes.
func (b *box) boundDirectly(at place) direct.Bound {
	suffices := func(bound direct.Bound) bool {
		b.mu.Lock()
		defer b.mu.Unlock()
		return b.suffices(bound)
	}
	// A margin needs no exact bound, and a linear program is dear.
	wantsExact := b.goal.hasClaim() || b.needsPoints()
	triesPoints := wantsExact || len(b.stalled) > 0 || !b.options.Brisk
	b.mu.Unlock()
	cell := direct.Cell{Sides: b.sides, Place: at}
	bound := b.prover().Bound(b.ctx, cell, func(plain direct.Bound) bool { return !wantsExact || suffices(plain) })
	work := Work(bound.Operations * operationWork)
	if triesPoints && !suffices(bound) {
		work += b.tryNotablePoints(cell, bound)
	}
	b.mu.Lock()
	b.work += work
	b.directWork += work
	return bound
}

// tryNotablePoints looks for a witness that is exact, or that lies on an equation.
func (b *box) tryNotablePoints(cell direct.Cell, bound direct.Bound) (work Work) {
	try := func(points ...[]expr.Const) (found bool) {
		for _, point := range points {
			if point != nil && b.prover().Admits(b.ctx, point) {
				b.Try(b.ctx, point)
				work, found = work+b.shape.directWork, true
			}
		}
		return found
	}
	if try(bound.Peak, bound.Counterexample) {
		return work
	}
	points := b.notablePoints(cell)
	if try(points...); b.options.PointsOnly || !b.prover().HasEquation() {
		return work
	}
	steps := 3 * (int(b.goal.bits()) + 16) / 2
	from, to := b.prover().Bracket(b.ctx, points, steps, b.goal.bits()+256)
	if from == nil {
		return work
	}
	if e, ok := b.prover().Between(b.ctx, from, to); ok && b.holds(from) && b.holds(to) {
		witness := b.witnessOf(from, e)
		witness.End = to
		b.Offer(witness)
	}
	return work + Work(steps)*b.shape.directWork/4
}

func (b *box) holds(point []expr.Const) bool {
	return slices.EqualFunc(b.sides, point, expr.Side.Contains)
}

// notablePoints are where an exact tie is likely: the cell's centre, its simplest point and its corners.
func (b *box) notablePoints(cell direct.Cell) (points [][]expr.Const) {
	lows, highs := cell.Ends()
	simplest := make([]expr.Const, len(lows))
	for i, side := range b.sides {
		if simplest[i] = *side.Lo; lows[i].Exact != nil && highs[i].Exact != nil {
			simplest[i] = expr.FromRat(number.Simplest(lows[i].Exact, highs[i].Exact))
		}
	}
	points = append(points, pointAt(b.sides, cell.Place[:b.variables], 0), simplest)
	corners := []uint{0, ^uint(0)}
	for corner := uint(1); b.variables <= maxCornerVariables && corner < 1<<b.variables-1; corner++ {
		corners = append(corners, corner)
	}
	for _, corner := range corners {
		at := make([]*big.Float, b.variables)
		for v := range at {
			center, radius := cell.Place[v], cell.Place[b.variables+v]
			if corner>>min(v, maxCornerVariables)&1 == 0 {
				radius = new(big.Float).Neg(radius)
			}
			at[v] = new(big.Float).SetPrec(max(center.Prec(), 64)).Add(center, radius)
		}
		points = append(points, pointAt(b.sides, at, 0))
	}
	return slices.DeleteFunc(points, func(point []expr.Const) bool { return point == nil })
}
