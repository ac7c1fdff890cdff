package construct

import (
	"context"
	"errors"
	"math/big"

	"github.com/minwidth/minwidth/chain"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/piecewise"
	"github.com/minwidth/minwidth/supnorm"
)

// certify encloses the error of net: as a chain of convex pieces if it is one, and
// otherwise by the general search, which is exact for piecewise-linear networks.
func (r BoundRequest) certify(ctx context.Context, net *network.Network, target *piecewise.Func) (*supnorm.Result, error) {
	options := chain.Options{Eps: r.Eps, Tol: r.Tol, Threads: r.Threads}
	if r.Progress != nil {
		options.Progress = func(lower, upper *big.Float, done, open int64) {
			r.Progress(supnorm.Progress{Lower: lower, Upper: upper, Boxes: done, Open: open})
		}
	}
	bounds, ok := chain.Certify(ctx, net, target, r.Domain.Sides[0], options)
	if !ok {
		return supnorm.Certify(ctx,
			supnorm.Problem{Network: net, Target: r.Target, Domain: r.Domain},
			supnorm.Options{Eps: r.Eps, Tol: r.Tol, Threads: r.Threads, BigOnly: true, Progress: r.Progress})
	}
	result := &supnorm.Result{
		Verdict: supnorm.Undecided, Lower: bounds.Lower, Upper: bounds.Upper, Exact: bounds.Exact,
		Witness: []expr.Const{bounds.Witness}, Boxes: bounds.Pieces, Reason: reasonOf(bounds.Stopped),
		Method: "convexity between the kinks, in big floats",
	}
	switch {
	case bounds.Within:
		result.Verdict = supnorm.Proved
	case bounds.Exceeds:
		result.Verdict = supnorm.Refuted
	}
	return result, nil
}

// reasonOf words what stopped the work, if anything did.
func reasonOf(stopped error) string {
	switch {
	case stopped == nil:
		return ""
	case errors.Is(stopped, context.DeadlineExceeded):
		return "the time limit was reached"
	case errors.Is(stopped, context.Canceled):
		return "the run was interrupted"
	}
	return stopped.Error()
}
