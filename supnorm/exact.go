package supnorm

import (
	"context"
	"math/big"

	"github.com/minwidth/minwidth/exact"
	"github.com/minwidth/minwidth/expr"
)

// exactResult is the result when the sup is known, and attained at the witness.
func exactResult(g goal, sup *big.Rat, witness []expr.Const, method string) *Result {
	result := &Result{Verdict: Enclosed, Exact: sup, Witness: witness, Method: method}
	result.Lower, result.Upper = down(g.bits()+128).SetRat(sup), up(g.bits()+128).SetRat(sup)
	if g.eps != nil {
		result.Verdict = Proved
		if sup.Cmp(g.eps) > 0 {
			result.Verdict = Refuted
		}
	}
	return result
}

// solveExactly answers a piecewise-linear problem with one input, or returns nil.
func solveExactly(ctx context.Context, p Problem, g goal) *Result {
	answer, ok := exact.Sup(ctx, p.Network, p.Target, p.Domain, g.eps)
	if !ok {
		return nil
	}
	result := exactResult(g, answer.AtWitness, []expr.Const{expr.FromRat(answer.Witness)}, "exact piecewise-linear arithmetic")
	if answer.Sup == nil {
		result.Exact, result.Upper, result.Unbounded = nil, infinity(), true
	}
	return result
}

// solveAtPoint answers a problem whose box is a single point.
func solveAtPoint(ctx context.Context, p Problem, g goal) (*Result, error) {
	point := make([]expr.Const, len(p.Domain.Sides))
	for i, side := range p.Domain.Sides {
		point[i] = *side.Lo
	}
	const method = "evaluation at the domain's only point"
	if !p.Domain.Contains(point) {
		if breaksConstraint(p.Domain, point) {
			return nil, ErrEmptyDomain
		}
		return &Result{Verdict: Undecided, Lower: new(big.Float), Upper: p.plainBound(), Method: method, Reason: reasonNoPoint}, nil
	}
	settled := func(e pointError) bool {
		decided := g.eps == nil || g.exceedsEps(e.lower) || !g.exceedsEps(e.upper)
		return decided && (!g.wantsTolerance() || g.isTight(e.lower, e.upper))
	}
	e := p.errorAt(ctx, point, g.bits(), settled)
	if e.exact == nil && !settled(e) {
		e.exact = constantError(ctx, p)
	}
	if e.exact != nil {
		return exactResult(g, e.exact, point, method), nil
	}
	result := &Result{Lower: e.lower, Upper: e.upper, Witness: point, Method: method}
	result.Verdict = g.verdict(e.lower, e.upper, !g.exceedsEps(e.upper))
	if !settled(e) {
		result.Reason = reasonOf(ctx, reasonPrecision)
	}
	return result, nil
}

// breaksConstraint reports whether the point surely fails one of the domain's constraints.
func breaksConstraint(domain *expr.Domain, point []expr.Const) bool {
	if domain.Where == nil {
		return false
	}
	for k, value := range domain.Where.At(point, 1024) {
		if sign, certain := value.Sign(); certain && (sign > 0 || sign == 0 && domain.Strict[k]) {
			return true
		}
	}
	return false
}

// constantError returns the error if algebra shows that it is the same everywhere, or nil.
func constantError(ctx context.Context, p Problem) *big.Rat {
	differences, ok := exact.ConstantDifference(ctx, p.Network, p.Target, p.Domain)
	if !ok {
		return nil
	}
	return largestMagnitude(differences)
}

func largestMagnitude(values []*big.Rat) *big.Rat {
	largest := new(big.Rat)
	for _, value := range values {
		if size := new(big.Rat).Abs(value); size.Cmp(largest) > 0 {
			largest = size
		}
	}
	return largest
}
