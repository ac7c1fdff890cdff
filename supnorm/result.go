package supnorm

import (
	"context"
	"errors"
	"fmt"
	"math/big"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/internal/cutoff"
)

// result ends the run.
func (r *run) result(ctx context.Context) (*Result, error) {
	r.mu.Lock()
	empty := !r.stopped && r.best == nil && !r.occupied // an end that is not outside has stopped the run
	r.stopLocked(r.reason)
	r.mu.Unlock()
	if empty {
		return nil, ErrEmptyDomain
	}
	return r.snapshot(ctx)
}

// snapshot is the result if the run were to end now. A search must have begun.
func (r *run) snapshot(ctx context.Context) (*Result, error) {
	r.mu.Lock()
	upper, withinEps := r.upper()
	result := &Result{Lower: new(big.Float), Upper: upper, Boxes: r.boxes, Method: r.method(), Unbounded: r.unbounded != nil, proof: r.proof()}
	best, reason, constant, known := r.best, r.reason, r.constant, r.ceiling
	r.mu.Unlock()

	if best != nil {
		grace, cancel := cutoff.Grace(ctx)
		defer cancel()
		confirmed, contradicted := best.confirm(grace, r.problem, r.goal)
		switch {
		case confirmed != nil && r.distrustTiers && !r.problem.direct().DefinedAt(grace, confirmed.confirmed):
			// The error does not exist where any output of the target does not.
		case confirmed != nil:
			result.Lower, result.Witness = confirmed.lower, confirmed.confirmed
		case contradicted:
			return nil, errInconsistent
		case !r.distrustTiers:
			if point := best.pointIn(r.problem.Domain, 0); point != nil {
				result.Lower, result.Witness = best.lower, point
			}
		}
	}
	if constant != nil && result.Witness != nil {
		return exactResult(r.goal, constant, result.Witness, certificate.Constant), nil
	}
	if r.recorder.isPartial() && upper.Cmp(result.Lower) < 0 { // the witness is in another share
		upper, withinEps, result.Upper = result.Lower, !r.goal.exceedsEps(result.Lower), result.Lower
	}
	lowerTo := func(c ceiling) {
		if c.upper.Cmp(upper) < 0 || c.withinEps && !withinEps {
			upper, withinEps, result.Upper = c.upper, c.withinEps, c.upper
			result.provedBy(c.method)
		}
		result.Verdict = r.goal.verdict(result.Lower, upper, withinEps)
	}
	lowerTo(known)
	if (result.Verdict == Undecided || upper.IsInf()) && !r.distrustTiers {
		lowerTo(r.plainCeiling())
	}
	if result.Lower.Cmp(upper) > 0 {
		return nil, errInconsistent
	}
	if result.Witness == nil {
		result.Verdict = Undecided // a mistyped constraint must not yield a proof
	}
	tight := result.Unbounded || r.goal.isTight(result.Lower, upper)
	if result.Unbounded && r.goal.eps == nil && result.Witness != nil {
		result.Verdict = Enclosed
	}
	if result.Verdict == Undecided || r.goal.wantsTolerance() && !tight {
		result.Reason = reason
		if reason == "" {
			result.Reason = r.shortfall(result)
		}
	}
	return result, nil
}

var errInconsistent = errors.New("internal error: two bounds contradict each other, so none is given; please report this problem")

// shortfall explains a search that ran to its end without meeting the goal.
func (r *run) shortfall(result *Result) Reason {
	switch {
	case result.Unbounded:
		return reasonFar
	case result.Witness == nil:
		return ReasonNoPoint
	case result.Lower.Sign() == 0 && !result.Upper.IsInf():
		return reasonZero
	}
	return reasonPrecision
}

func (r *run) method() string {
	var method string
	switch {
	case r.precision == 0:
		method = "interval arithmetic"
	case r.precision == floatPrecision:
		method = "Taylor models in float64 with bounded rounding"
	case r.options.BigOnly:
		method = fmt.Sprintf("Taylor models in big floats of up to %d bits", r.precision)
	default:
		method = fmt.Sprintf("Taylor models in float64, then in big floats of up to %d bits", r.precision)
	}
	if len(r.ends) > 0 {
		method += ", and asymptotes towards infinity"
	}
	if r.recorder != nil && r.recorder.trustsPast {
		method += ", and " + methodPast
	}
	return method
}
