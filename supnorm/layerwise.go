package supnorm

import (
	"context"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/internal/proof/twin"
	"github.com/minwidth/minwidth/internal/search"
	"github.com/minwidth/minwidth/internal/vector"
	"github.com/minwidth/minwidth/taylor"
)

const (
	// manyInputs is a number of varying inputs past which halving them all is out of reach.
	manyInputs = 16
	// mostCoordinates limits the memory that the cells of a layer-by-layer bound take.
	mostCoordinates = 1 << 22
)

// layerwise is a layer-by-layer bound, which the search refines in turns. It runs on one thread, so
// that the same work always gives the same bound.
type layerwise struct {
	cells *twinCells
	// search is nil if there is nothing to refine.
	search *search.Search
	// upper is the least bound so far.
	upper float64
}

// newLayerwise bounds the whole domain, even a little after ctx has ended. The network only guides the
// choice of sides. If atPoints is set, the search also seeks the point with the greatest bound.
func newLayerwise(ctx context.Context, prover *twin.Prover[float64], net graph.Function, domain *expr.Domain, atPoints bool) *layerwise {
	first, cancel := cutoff.Grace(ctx)
	defer cancel()
	c := &twinCells{ctx: first, prover: prover, net: net, sides: domain.Sides, varying: taylor.Varying(domain.Sides), atPoints: atPoints}
	c.whole = c.bound([]taylor.Cell{twin.Whole(len(domain.Sides))})[0]
	c.ctx = ctx
	l := &layerwise{cells: c, upper: c.whole}
	if len(c.varying) > 0 {
		method := &taylor.Method[float64]{
			New:   func(taylor.Arithmetic[float64], []expr.Side) taylor.Bounder[float64] { return c },
			Lanes: max(prover.Batch(), vector.New(vector.Best()).Block(), 2), Cost: float64(prover.Work()),
		}
		goal := search.Goal{Margin: func(lower *big.Float) *big.Float { return new(big.Float).SetMantExp(lower, -5) }}
		l.search = search.New(&graph.Problem{Sides: domain.Sides}, goal, search.Options{Threads: 1, Record: true, Float: method})
	}
	return l
}

// work is about how many multiplications the cells have taken.
func (l *layerwise) work() float64 {
	return float64(l.cells.count.Load()) * float64(l.cells.prover.Work())
}

// floor is the greatest bound at a point so far, which no refinement is likely to get below.
func (l *layerwise) floor() float64 {
	if l.search == nil || l.search.Lower() == nil {
		return 0
	}
	floor, _ := l.search.Lower().Float64()
	return floor
}

// double refines until there are twice as many cells, or the bound is at most the goal. It reports
// whether calling it again could help.
func (l *layerwise) double(ctx context.Context, goal func() float64) bool {
	const turns = 4
	for wanted := 2*l.cells.count.Load() + 1; l.search != nil && l.upper > goal(); {
		count := l.cells.count.Load()
		if count >= wanted {
			return true
		}
		if ctx.Err() != nil || int(count)*(len(l.cells.sides)+8) > mostCoordinates || l.floor() >= hopeless {
			return false
		}
		done := l.search.Run(ctx, search.Work(l.work()/turns))
		upper, _ := l.search.Bounds().Upper.Float64()
		if l.upper = min(l.upper, upper); done {
			return false
		}
	}
	return false
}

// bound is a little above the least one so far, so that another arithmetic, which rounds differently,
// proves it too.
func (l *layerwise) bound() *big.Float { return big.NewFloat(l.upper * (1 + 0x1p-30)) }

// subdivision has the cells on which the prover gives the bound.
func (l *layerwise) subdivision() twin.Subdivision {
	if l.upper == l.cells.whole {
		return twin.Subdivision{twin.Leaf}
	}
	_, proof := l.search.Snapshot()
	return l.cells.appendTree(nil, &proof.Trees[0].Tree)
}

// appendTree takes one subtree off the front. A cell whose own bound counts becomes a leaf.
func (c *twinCells) appendTree(cells twin.Subdivision, tree *certificate.Tree) twin.Subdivision {
	switch step := tree.Next(); step.Op {
	case certificate.Model:
		return c.appendTree(cells, tree)
	case certificate.Split:
		return c.appendTree(c.appendTree(append(cells, c.varying[step.Index]), tree), tree)
	case certificate.Bounded:
		c.appendTree(nil, tree)
	case certificate.Closed, certificate.Open, certificate.Absent:
	}
	return append(cells, twin.Leaf)
}

// hopeless stands for an infinite bound at a point.
const hopeless = 1e300

// twinCells is a prover as the search sees it.
type twinCells struct {
	ctx      context.Context //nolint:containedctx // a bounder is given none
	prover   *twin.Prover[float64]
	net      graph.Function
	sides    []expr.Side
	varying  []int
	atPoints bool
	// whole is the bound on the whole box, and influence, once it is needed, weighs each variable.
	whole     float64
	influence []float64
	// count is the number of cells that were bounded, and points how many of them were points.
	count  atomic.Int64
	points int64
}

// bound returns +Inf for each cell if the time is up.
func (c *twinCells) bound(cells []taylor.Cell) []float64 {
	c.count.Add(int64(len(cells)))
	uppers := slices.Repeat([]float64{math.Inf(1)}, len(cells))
	bounds, _ := c.prover.Bound(c.ctx, cells)
	for i, bound := range bounds {
		uppers[i], _ = bound.Float64() // exactly
	}
	return uppers
}

// distinct lists the first cells of a batch, less the repeats that pad it.
func (c *twinCells) distinct(batch taylor.Cells[float64], most int) (cells []taylor.Cell) {
	for lane := range min(batch.Lanes, most) {
		cell := taylor.Cell{Center: make([]float64, len(c.sides)), Radius: make([]float64, len(c.sides))}
		for v, side := range c.varying {
			if cell.Center[side] = batch.Center[v*batch.Lanes+lane]; batch.Radius != nil {
				cell.Radius[side] = batch.Radius[v*batch.Lanes+lane]
			}
		}
		if lane > 0 && slices.Equal(cell.Center, cells[lane-1].Center) && slices.Equal(cell.Radius, cells[lane-1].Radius) {
			break
		}
		cells = append(cells, cell)
	}
	return cells
}

// Bound blames each variable for its radius times its influence.
func (c *twinCells) Bound(batch taylor.Cells[float64], _ [][]float64) taylor.Bounds[float64] {
	cells, uppers := c.distinct(batch, batch.Lanes), []float64{c.whole}
	if len(cells) > 1 || slices.Min(batch.Radius) < 1 {
		uppers = c.bound(cells)
	}
	if c.influence == nil {
		c.influence = influence(c.net, c.sides)
	}
	b := taylor.Bounds[float64]{Upper: make([]float64, batch.Lanes), Blame: make([]float64, len(batch.Radius))}
	for lane := range b.Upper {
		b.Upper[lane] = uppers[min(lane, len(uppers)-1)]
		most := math.SmallestNonzeroFloat64
		for v, weight := range c.influence {
			radius := batch.Radius[v*batch.Lanes+lane]
			if radius < twin.LeastRadius {
				b.Upper[lane] = math.Inf(1)
			}
			b.Blame[v*batch.Lanes+lane], most = radius*weight, max(most, radius*weight)
		}
		for v := range c.influence {
			b.Blame[v*batch.Lanes+lane] *= min(b.Upper[lane], hopeless) / most
		}
	}
	return b
}

func (c *twinCells) State(int) []float64 { return nil }

// Evaluate takes the bound at a point for the excess there. A point is as dear as a cell, so points
// get a third of the work, and the others are said to have 0.
func (c *twinCells) Evaluate(batch taylor.Cells[float64]) taylor.Values[float64] {
	values := taylor.Values[float64]{Lower: make([]float64, batch.Lanes), Noise: make([]float64, batch.Lanes)}
	if !c.atPoints || 3*c.points > c.count.Load() {
		return values
	}
	points := c.distinct(batch, c.prover.Batch())
	c.points += int64(len(points))
	for lane, bound := range c.bound(points) {
		values.Lower[lane] = min(bound, hopeless)
	}
	return values
}

// influence is a hint: how far the outputs move along each side that is not flat.
func influence(net graph.Function, sides []expr.Side) []float64 {
	const points, evenShare = 16, 0.1
	varying := taylor.Varying(sides)
	if len(varying) == 1 {
		return []float64{1}
	}
	low, high := floatEnds(sides)
	random := rand.New(rand.NewPCG(3, 4))
	x, weights := make([]float64, len(sides)*points), make([]float64, net.Outputs()*points)
	for i := range x {
		share := random.Float64()
		x[i] = low[i/points]*(1-share) + high[i/points]*share
	}
	for i := range weights {
		weights[i] = random.NormFloat64()
	}
	sketch := taylor.NewSketch(vector.New(vector.Best()), net, points)
	sketch.At(x)
	gradient, moves, total := sketch.Gradient(weights), make([]float64, len(varying)), 0.0
	for v, side := range varying {
		for _, slope := range gradient[side*points:][:points] {
			moves[v] += math.Abs(slope) * (high[side] - low[side])
		}
		total += moves[v]
	}
	if !(total > 0 && total < hopeless) {
		return slices.Repeat([]float64{1}, len(varying))
	}
	// A side may matter to the bound though the outputs seem not to depend on it.
	for v := range moves {
		moves[v] = moves[v]/total + evenShare/float64(len(varying))
	}
	return moves
}
