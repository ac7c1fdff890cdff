package direct

import (
	"context"
	"math/big"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/interval"
)

// Cell is a part of a bounded box.
type Cell struct {
	Sides []expr.Side
	// Place has the centres and then the radii of the sides that are not flat, in coordinates that
	// map each onto [-1,1].
	Place []*big.Float
}

// Bound is what is shown of the points of a cell that meet the constraints.
type Bound struct {
	// Outside says that there are none, and Holds that the goal holds at all of them.
	Outside, Holds bool
	// Upper bounds their excess, and may be +Inf. So does Exact, if it is set.
	Upper *big.Float
	Exact *big.Rat
	// Peak and Counterexample, which may be nil, are hints: points at which the excess seems
	// greatest, and at which the goal seems to fail.
	Peak, Counterexample []expr.Const
	// Operations is about how many operations on long numbers were spent.
	Operations int
}

// fractions returns how far along a side, from 0 to 1, the cell starts and ends in a variable.
func (c Cell) fractions(v int) (from, to *big.Rat) {
	center, _ := c.Place[v].Rat(nil)
	radius, _ := c.Place[len(c.Place)/2+v].Rat(nil)
	center.Add(center, big.NewRat(1, 1))
	from, to = new(big.Rat).Sub(center, radius), new(big.Rat).Add(center, radius)
	return from.Mul(from, big.NewRat(1, 2)), to.Mul(to, big.NewRat(1, 2))
}

// precision leaves 128 bits beyond those that the cell's ends take.
func (c Cell) precision() uint {
	halvings := 0
	for _, radius := range c.Place[len(c.Place)/2:] {
		halvings = max(halvings, 1-radius.MantExp(nil))
	}
	return uint(min(128+halvings, interval.MaxPrec))
}

// Ends returns the ends of each side of the cell.
func (c Cell) Ends() (lows, highs []expr.Value) {
	prec, v := c.precision(), 0
	for _, side := range c.Sides {
		low, high := side.Lo.Value(prec), side.Hi.Value(prec)
		if !side.IsFlat() {
			from, to := c.fractions(v)
			low, high, v = between(low, high, from, prec), between(low, high, to, prec), v+1
		}
		lows, highs = append(lows, low), append(highs, high)
	}
	return lows, highs
}

// between returns (1-f)·a + f·b, which is a itself at 0 and b at 1.
func between(a, b expr.Value, f *big.Rat, prec uint) expr.Value {
	times := func(r *big.Rat, x expr.Value) expr.Value {
		return expr.Node{Op: expr.OpMul}.At(expr.Value{Exact: r, Enclosure: interval.New(prec).SetRat(r)}, x, prec)
	}
	return expr.Node{Op: expr.OpAdd}.At(times(new(big.Rat).Sub(big.NewRat(1, 1), f), a), times(f, b), prec)
}

// ByIntervals bounds a cell by plain interval arithmetic. The problem must be defined on its domain.
func (p *Prover) ByIntervals(ctx context.Context, c Cell) Bound {
	prec := c.precision()
	lows, highs := c.Ends()
	box := make([]*interval.Interval, len(lows))
	for i := range box {
		box[i] = interval.New(prec).Hull(lows[i].Enclosure, highs[i].Enclosure)
	}
	b := Bound{Upper: unknown().Upper, Operations: Operations(p.problem.Graph)}
	outputs, err := p.problem.Graph.ValuesOn(ctx, box, prec)
	if err != nil {
		return b
	}
	// An enclosure holds the values wherever they are defined. That includes every point of the domain,
	// and every kink at which a derivative exists, so the points that it has dropped do not matter.
	for k, v := range outputs {
		if x := v.Enclosure; !x.Defined() && !x.IsEmpty() {
			outputs[k].Enclosure = interval.New(prec).SetBounds(x.Lo(), x.Hi())
		}
	}
	for _, constraint := range p.problem.Constraints {
		holds, certain := constraint.Holds(outputs)
		b.Outside = b.Outside || certain && !holds
	}
	e := p.excessOf(outputs)
	b.Upper, b.Holds = e.Upper, e.Holds
	return b
}

// Operations is about how many operations on long numbers one evaluation of a graph takes.
func Operations(g *graph.Graph) int {
	const perWeight, perEntry, overhead = 6, 30, 100
	count := overhead + perWeight*g.Parameters()
	for i := range g.Nodes {
		count += perEntry * g.Nodes[i].Size
	}
	return count
}

// Bound tries each direct way in turn, until one gives a bound that is good enough.
func (p *Prover) Bound(ctx context.Context, c Cell, enough func(Bound) bool) Bound {
	plain := p.ByIntervals(ctx, c)
	if enough(plain) {
		return plain
	}
	exact, ok := p.Exactly(ctx, c)
	if ok {
		exact.Operations += plain.Operations
		return exact
	}
	plain.Operations += exact.Operations
	// Signs bound nothing, so they are tried only if it would be enough that the goal holds.
	if enough(Bound{Holds: true, Upper: plain.Upper}) {
		holds, operations := p.bySigns(ctx, c)
		plain.Holds, plain.Operations = holds, plain.Operations+operations
	}
	return plain
}
