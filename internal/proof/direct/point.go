package direct

import (
	"context"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/interval"
)

// Prover bounds one problem directly. It may be shared among goroutines.
type Prover struct {
	problem *graph.Problem
	// goal and constraints have the problem's outputs, but compute only those that they need.
	goal, constraints *graph.Graph
	equation          *equation
}

// New returns a prover. What it shows of the goal speaks of the points where that is defined.
func New(p *graph.Problem) *Prover {
	return &Prover{p, neededBy(p.Graph, p.Goal), neededBy(p.Graph, p.Constraints...), equationOf(p)}
}

// neededBy puts the first input in the place of each output that no condition reads.
func neededBy(g *graph.Graph, conditions ...graph.Condition) *graph.Graph {
	results := make([]graph.Entry, g.Outputs())
	for _, c := range conditions {
		for atom := range c.Atoms() {
			results[atom.Output] = g.Results[atom.Output]
		}
	}
	return g.Select(results...)
}

// Excess encloses the goal's excess at a point, or on a box.
type Excess struct {
	// Lower and Upper may be infinite.
	Lower, Upper *big.Float
	// Exact is the excess, if it is known to be this rational.
	Exact *big.Rat
	// Holds and Fails say that the goal certainly does so, strictness included.
	Holds, Fails bool
}

func unknown() Excess {
	return Excess{Lower: new(big.Float).SetInf(true), Upper: new(big.Float).SetInf(false)}
}

// excessOf takes an output that may be undefined for the whole line.
func (p *Prover) excessOf(outputs []expr.Value) Excess {
	holds, certain := p.problem.Goal.Holds(outputs)
	for k, v := range outputs {
		if !v.Enclosure.Defined() || v.Enclosure.IsEmpty() {
			outputs[k] = expr.Value{Enclosure: interval.New(v.Enclosure.Prec()).SetEntire()}
		}
	}
	v := p.problem.Goal.Excess(outputs)
	return Excess{v.Enclosure.Lo(), v.Enclosure.Hi(), v.Exact, certain && holds, certain && !holds}
}

// At encloses the excess at a point. From a little over the given bits, it raises the precision
// until the enclosure is good enough, the limit is reached or ctx ends.
func (p *Prover) At(ctx context.Context, point []expr.Const, bits uint, enough func(Excess) bool) Excess {
	const guard = 80
	e := unknown()
	for prec := min(bits+guard, interval.MaxPrec); ; prec = min(3*prec, interval.MaxPrec) {
		outputs, err := p.goal.ValuesAt(ctx, point, prec)
		if err != nil {
			return e
		}
		if e = p.excessOf(outputs); e.Exact != nil || prec == interval.MaxPrec || enough(e) {
			return e
		}
	}
}

// AtWitness is [Prover.At] or, if there is an end, [Prover.Between]. It reports whether the witness is
// shown to be in the domain.
func (p *Prover) AtWitness(
	ctx context.Context, point, end []expr.Const, bits uint, enough func(Excess) bool,
) (Excess, bool) {
	if !p.HasWitness(ctx, point, end) {
		return unknown(), false
	}
	if end != nil {
		return p.Between(ctx, point, end)
	}
	return p.At(ctx, point, bits, enough), true
}

// HasWitness reports whether the domain is shown to hold a point or, if there is an end, some point of
// the segment between them.
func (p *Prover) HasWitness(ctx context.Context, point, end []expr.Const) bool {
	isInBox := func(point []expr.Const) bool { return slices.EqualFunc(p.problem.Sides, point, expr.Side.Contains) }
	if end == nil {
		return isInBox(point) && p.Admits(ctx, point)
	}
	if !isInBox(point) || !isInBox(end) {
		return false
	}
	_, crosses := p.Between(ctx, point, end)
	return crosses
}

// Admits reports whether a point certainly meets the constraints. That is exact for rational data.
func (p *Prover) Admits(ctx context.Context, point []expr.Const) bool {
	if len(p.problem.Constraints) == 0 {
		return true
	}
	region := graph.AllOf(p.problem.Constraints...)
	for prec := uint(64); prec <= 1024; prec *= 4 {
		outputs, err := p.constraints.ValuesAt(ctx, point, prec)
		if err != nil {
			return false
		}
		if holds, certain := region.Holds(outputs); certain {
			return holds
		}
	}
	return false
}
