package supnorm

import (
	"context"
	"errors"
	"math/big"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/internal/proof/chain"
	"github.com/minwidth/minwidth/internal/proof/exact"
)

// solveChain answers for a width-1 chain of convex pieces against a piecewise-linear target,
// or returns nil. Such a chain can have a near-equal peak for every layer, which would cost
// the general search the square of the depth. An answer that ran out of precision is not final.
func solveChain(ctx context.Context, p Problem, options Options) (result *Result, final bool) {
	if p.Network.Inputs() != 1 || p.Network.Outputs() != 1 || p.Network.Width() != 1 || p.Domain.Where != nil {
		return nil, false
	}
	target, ok := exact.Piecewise(ctx, p.Target)
	if !ok {
		return nil, false
	}
	g := goal{eps: options.Eps, tol: options.Tol}
	chainOptions := chain.Options{Eps: g.eps, Tol: new(big.Rat).Mul(g.tolerance(), searchShare), Threads: options.Threads}
	if options.Progress != nil {
		chainOptions.Progress = func(lower, upper *big.Float, done, open int64) {
			options.Progress(Progress{Lower: lower, Upper: upper, Boxes: done, Open: open})
		}
	}
	bounds, ok := chain.Certify(ctx, p.Network, target, p.Domain.Sides[0], chainOptions)
	if !ok {
		return nil, false
	}
	result = &Result{
		Lower: bounds.Lower, Upper: bounds.Upper,
		Exact: bounds.Exact, Witness: []expr.Const{bounds.Witness}, Boxes: bounds.Pieces,
	}
	result.provedBy(certificate.Convexity)
	g.judge(result, bounds.Within)
	if bounds.Stopped != nil {
		result.Reason = cutoff.Why(ctx.Err(), ReasonPrecision)
	}
	return result, !errors.Is(bounds.Stopped, chain.ErrPrecision)
}
