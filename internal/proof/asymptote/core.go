package asymptote

import (
	"cmp"
	"context"
	"math/big"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/interval"
)

// reaches are the binary exponents of the distances at which a half-line is tried. A certificate's
// tree is for the core that they give.
var reaches = []uint{0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 64}

const corePrec = 128

// Core returns a problem like p on a bounded part of its one side, outside which the goal is proved to
// hold wherever the constraints do. It reports false if it finds none. The problem must be defined on its domain.
func Core(ctx context.Context, p *graph.Problem) (*graph.Problem, bool) {
	if len(p.Sides) != 1 {
		return nil, false
	}
	end := func(own *expr.Const, direction int) *expr.Const {
		for i := 0; own == nil && i < len(reaches) && ctx.Err() == nil; i++ {
			if start := startAt(p.Sides[0], direction, reaches[i]); holdsBeyond(p, start, direction) {
				own = new(expr.FromRat(start))
			}
		}
		return own
	}
	core := *p
	core.Sides = []expr.Side{{Lo: end(p.Sides[0].Lo, -1), Hi: end(p.Sides[0].Hi, +1)}}
	lo, hi := core.Sides[0].Lo, core.Sides[0].Hi
	return &core, lo != nil && hi != nil && p.Sides[0].Contains(*lo) && p.Sides[0].Contains(*hi)
}

// Cut moves each infinite end of a side to 2^reach beyond 0 and the other end.
func Cut(side expr.Side, reach uint) expr.Side {
	cut := side
	if side.Lo == nil {
		cut.Lo = new(expr.FromRat(startAt(side, -1, reach)))
	}
	if side.Hi == nil {
		cut.Hi = new(expr.FromRat(startAt(side, +1, reach)))
	}
	return cut
}

// startAt returns a whole number that is at least 2^reach from 0, and from any finite end, in a direction.
func startAt(side expr.Side, direction int, reach uint) *big.Rat {
	distance := new(big.Int).Lsh(big.NewInt(1), reach)
	if end := cmp.Or(side.Lo, side.Hi); end != nil {
		x := end.Enclose(interval.New(corePrec))
		if direction < 0 {
			x.Neg(x)
		}
		if whole, _ := x.Hi().Int(nil); whole != nil && x.Hi().Sign() > 0 {
			distance.Add(distance, whole.Add(whole, big.NewInt(1)))
		}
	}
	return new(big.Rat).SetInt(distance.Mul(distance, big.NewInt(int64(direction))))
}

// holdsBeyond reports whether the goal holds at every point of a half-line that meets the constraints.
func holdsBeyond(p *graph.Problem, start *big.Rat, direction int) bool {
	h, x := newHalfLine(start, direction, corePrec)
	values := graph.NewLazy[expansion](p.Graph, walker{h}, []expansion{x})
	holds := func(c graph.Condition) bool {
		atom := func(atom graph.Condition) bool {
			excess := values.At(p.Graph.Results[atom.Output])
			if atom.Negated {
				excess = h.neg(excess)
			}
			return h.isBelowZero(excess, atom.Strict)
		}
		return graph.Fold(c, atom, func(a, b bool) bool { return a && b }, func(a, b bool) bool { return a || b })
	}
	// An expansion needs its function defined on the whole half-line, as each is once the constraints
	// before it hold throughout.
	for _, constraint := range p.Conjuncts() {
		if holds(constraint.Not()) {
			return true
		}
		if !holds(constraint) && p.Graph.Partial() {
			return false
		}
	}
	return holds(p.Goal)
}

// isBelowZero reports whether f ≤ 0 throughout, or f < 0 if strict.
func (h *halfLine) isBelowZero(f expansion, strict bool) bool {
	passes := func(x *interval.Interval) bool {
		return !x.IsEmpty() && (x.Hi().Sign() < 0 || x.Hi().Sign() == 0 && !strict)
	}
	// Every order is positive, even one that tends to 0.
	return passes(h.values(f)) || len(f) > 0 && passes(h.overLeading(f))
}
