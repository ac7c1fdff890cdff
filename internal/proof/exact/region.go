package exact

import (
	"math/big"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/piecewise"
)

// region is a domain of one input, seen from outside and from inside. The sup over the spans
// is at least the sup over the domain, and equals it once a point of the domain attains it.
type region struct {
	// spans cover the domain, and are disjoint and ordered. They admit equality in strict
	// constraints, and reach past irrational ends: past a huge one, to infinity.
	spans []piecewise.Span
	// A point of the spans is in the domain if it is in core, and strict is negative there. An end
	// of core is infinite only if that of the domain is.
	core   piecewise.Span
	strict *piecewise.Func
}

// region returns false if the domain is empty or its constraints are not piecewise linear.
func (b *budget) region(domain *expr.Domain) (*region, bool) {
	side := domain.Sides[0]
	span, core := cover(side), piecewise.Span{Lo: bracket(side.Lo).Hi, Hi: bracket(side.Hi).Lo}
	if _, ok := core.Intersect(span); !ok || side.Lo != nil && core.Lo == nil || side.Hi != nil && core.Hi == nil {
		return nil, false
	}
	all := piecewise.Constant(big.NewRat(-1, 1))
	strict := all
	if domain.Where != nil {
		for i, constraint := range b.outputs(graph.FromProgram(domain.Where), span) {
			all = b.max(all, constraint, span)
			if domain.Strict[i] {
				strict = b.max(strict, constraint, span)
			}
		}
	}
	spans := all.NonPositive(span)
	return &region{spans, core, strict}, len(spans) > 0 && !b.failed
}

func (r *region) hull() piecewise.Span {
	return piecewise.Span{Lo: r.spans[0].Lo, Hi: r.spans[len(r.spans)-1].Hi}
}

// pointWhere returns a point of the domain where f ≤ 0, or nil.
func (r *region) pointWhere(f *piecewise.Func) *big.Rat {
	for _, span := range r.spans {
		span, ok := span.Intersect(r.core)
		if !ok {
			continue
		}
		for _, part := range f.NonPositive(span) {
			// strict is at least -1, so it has a lowest point.
			if lowest, _ := r.strict.Lowest(part); lowest.Y.Sign() < 0 {
				return lowest.X
			}
		}
	}
	return nil
}

// farPoint takes an f that is unbounded above on span. It returns a point where f > level, if
// a whole half-line on which f is unbounded lies in the domain, and otherwise nil.
func (r *region) farPoint(f *piecewise.Func, span piecewise.Span, level *big.Rat) *big.Rat {
	if level == nil {
		level = new(big.Rat)
	}
	// strict is bounded on the spans, so on an infinite end it is level: its tail is its intercept.
	_, left := r.strict.Piece(0)
	_, right := r.strict.Piece(r.strict.Pieces() - 1)
	towardsRight := r.core.Hi == nil && span.Hi == nil && f.RightSlope().Sign() > 0 && right.Sign() < 0
	towardsLeft := r.core.Lo == nil && span.Lo == nil && f.LeftSlope().Sign() < 0 && left.Sign() < 0
	if !towardsRight && !towardsLeft {
		return nil
	}
	goal := new(big.Rat).Abs(level)
	goal.Add(goal, goal).Add(goal, big.NewRat(1, 1))
	return r.pointWhere(piecewise.Constant(goal).Sub(f))
}
