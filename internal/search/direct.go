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
	// The cells that wait count too, or one batch could send all its stuck cells.
	return b.directWork+Work(1+len(b.stalled))*b.shape.directWork <= share*(b.work-b.firstWork)
}

// needsPoints reports whether sampling is unlikely to find a point of the domain.
func (b *box) needsPoints() bool {
	return b.best == nil || b.prover != nil && len(b.problem.Constraints) > 0 && b.prover().HasEquation()
}

// directJob bounds directly the whole box, once the search is seen not to be short, and then the
// cells that rounding keeps open. A claim may be a tie along a whole ridge, whose cells never get
// that small, so now and then the most urgent cell is tried too.
func (b *box) directJob() *job {
	if b.whole == nil && !b.partial && b.prover != nil && (len(b.stalled) > 0 || b.canAffordDirect()) {
		b.whole = &direct.Bound{Upper: infinity()}
		return b.boundDirectly(b.wholePlace(), func(bound direct.Bound, _ Work) { b.whole = &bound })
	}
	if (b.goal.hasClaim() || b.needsPoints()) && len(b.stalled) == 0 && b.canAffordDirect() {
		if t := b.mostUrgent(); t != nil {
			b.stalled = append(b.stalled, t.withdraw())
		}
	}
	for _, c := range b.stalled {
		if resume := c.resume; resume != nil {
			c.resume = nil
			return b.boundDirectly(c.place, func(bound direct.Bound, work Work) { b.settle(c, resume, bound, work) })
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
	if b.whole == nil || b.closedWhole || !b.goal.suffices(b.best, *b.whole) {
		return b.closedWhole
	}
	b.closed, b.tied, b.closedWhole = negativeInfinity(), false, true
	b.closeDirectly(*b.whole, b.root)
	return true
}

// settle closes a stalled cell by its direct bound, which took that much work, or else resumes it.
func (b *box) settle(c *stalledCell, resume func(), bound direct.Bound, work Work) {
	b.stalled = slices.DeleteFunc(b.stalled, func(other *stalledCell) bool { return other == c })
	if b.closedWhole {
		return
	}
	if !b.goal.suffices(b.best, bound) {
		resume()
		return
	}
	// A success earns another try, as the cell's neighbours are likely to be like it.
	b.directWork -= 2 * work
	b.closeDirectly(bound, c.node)
}

// suffices reports whether a direct bound closes its cell.
func (g *Goal) suffices(best *witness, bound direct.Bound) bool {
	return bound.Outside || !bound.Upper.IsInf() && g.accepts(best, bound.Upper) || g.closesInTie(best, bound)
}

// closesInTie reports whether a bound shows the claim, and nothing more is asked of its cell.
func (g *Goal) closesInTie(best *witness, bound direct.Bound) bool {
	isWithin := g.AtMost != nil && best != nil && bound.Exact != nil && bound.Exact.Cmp(g.AtMost) <= 0
	if holds := g.Holds && bound.Holds; !holds && !isWithin {
		return false
	}
	marginAlone := Goal{Margin: g.Margin}
	return g.Margin == nil || best != nil && bound.Upper.Cmp(marginAlone.threshold(best, bound.Upper.Prec())) <= 0
}

func (b *box) closeDirectly(bound direct.Bound, node nodeID) {
	switch {
	case bound.Outside:
	case b.goal.closesInTie(b.best, bound) && !b.goal.allows(bound.Upper):
		b.tied = true
	default:
		b.closed = number.Max(b.closed, bound.Upper)
	}
	b.record.close(node)
}

// boundDirectly also tries the cell's notable points, if it stays open.
func (b *box) boundDirectly(at place, use func(direct.Bound, Work)) *job {
	// A margin needs no exact bound, and a linear program is dear.
	wantsExact := b.goal.hasClaim() || b.needsPoints()
	triesPoints := wantsExact || len(b.stalled) > 0
	best, cell := b.best, direct.Cell{Sides: b.sides, Place: at}
	var bound direct.Bound
	var found []*witness
	var work Work
	compute := func(int) {
		bound = b.prover().Bound(b.ctx, cell, func(plain direct.Bound) bool {
			return !wantsExact || b.goal.suffices(best, plain)
		})
		if triesPoints && !b.goal.suffices(best, bound) {
			found, work = b.tryNotablePoints(cell, bound)
		}
		work += Work(bound.Operations * operationWork)
	}
	commit := func() {
		for _, w := range found {
			b.commitWitness(w)
		}
		b.work += work
		b.directWork += work
		use(bound, work)
	}
	return &job{compute: compute, commit: commit, load: 1}
}

// tryNotablePoints looks for witnesses that are exact, or that lie on an equation.
func (b *box) tryNotablePoints(cell direct.Cell, bound direct.Bound) (found []*witness, work Work) {
	try := func(points ...[]expr.Const) {
		for _, point := range points {
			if point != nil && !slices.ContainsFunc(found, b.goal.isEndedBy) && b.prover().Admits(b.ctx, point) {
				found = append(found, b.witnessAt(b.ctx, point).known())
				work += b.shape.directWork
			}
		}
	}
	if try(bound.Peak, bound.Counterexample); len(found) > 0 {
		return found, work
	}
	points := b.notablePoints(cell)
	if try(points...); b.options.PointsOnly || !b.prover().HasEquation() {
		return found, work
	}
	steps := 3 * (int(b.goal.bits()) + 16) / 2
	from, to := b.prover().Bracket(b.ctx, points, steps, b.goal.bits()+256)
	if from == nil {
		return found, work
	}
	if e, ok := b.prover().Between(b.ctx, from, to); ok && b.holds(from) && b.holds(to) {
		witness := b.witnessOf(from, e)
		witness.End = to
		found = append(found, witness.known())
	}
	return found, work + Work(steps)*b.shape.directWork/4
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
