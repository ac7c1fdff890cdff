package supnorm

import (
	"context"
	"math/big"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/internal/proof/exact"
)

// exactResult is the result when the sup is known, and attained at the witness.
func exactResult(g goal, sup *big.Rat, witness []expr.Const, method certificate.Method) *Result {
	result := &Result{Lower: g.below(sup), Upper: up(g.bits() + 128).SetRat(sup), Exact: sup, Witness: witness}
	result.provedBy(method)
	g.judge(result, false)
	return result
}

// solveExactly answers a piecewise-linear problem with one input, or returns nil.
func solveExactly(ctx context.Context, p Problem, g goal) *Result {
	answer, ok := exact.Sup(ctx, p.Network, p.Target, p.Domain, g.eps)
	if !ok {
		return nil
	}
	witness := []expr.Const{expr.FromRat(answer.Witness)}
	if answer.Sup != nil {
		return exactResult(g, answer.AtWitness, witness, certificate.Exact)
	}
	result := &Result{Lower: g.below(answer.AtWitness), Upper: infinity(), Unbounded: true, Witness: witness}
	result.provedBy(certificate.Exact)
	g.judge(result, false)
	return result
}

// solveAtPoint answers a problem whose box is a single point.
func solveAtPoint(ctx context.Context, p Problem, g goal) (*Result, error) {
	point := make([]expr.Const, len(p.Domain.Sides))
	for i, side := range p.Domain.Sides {
		point[i] = *side.Lo
	}
	if !p.Domain.Contains(point) {
		if breaksConstraint(p.Domain, point) {
			return nil, ErrEmptyDomain
		}
		result := &Result{Lower: new(big.Float), Upper: p.direct().PlainBound(), Reason: ReasonNoPoint}
		result.provedBy(certificate.Intervals)
		g.judge(result, false)
		return result, nil
	}
	settled := func(e certificate.PointError) bool {
		decided := g.eps == nil || g.exceedsEps(e.Lower) || !g.exceedsEps(e.Upper)
		return decided && (!g.wantsTolerance() || g.isTight(e.Lower, e.Upper))
	}
	e := p.direct().ErrorAt(ctx, point, g.bits(), settled)
	if e.Exact != nil {
		return exactResult(g, e.Exact, point, certificate.Point), nil
	}
	if !settled(e) {
		if constant := p.direct().ConstantError(ctx); constant != nil {
			return exactResult(g, constant, point, certificate.Constant), nil
		}
	}
	result := &Result{Lower: e.Lower, Upper: e.Upper, Witness: point}
	result.provedBy(certificate.Point)
	g.judge(result, false)
	if !settled(e) {
		result.Reason = cutoff.Why(ctx.Err(), ReasonPrecision)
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
