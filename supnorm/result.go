package supnorm

import (
	"cmp"
	"context"
	"fmt"
	"math/big"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/internal/search"
	"github.com/minwidth/minwidth/internal/vector/doubledouble"
)

// result ends the run.
func (r *run) result(ctx context.Context) (*Result, error) {
	r.mu.Lock()
	// An end that is not outside has stopped the run.
	finished := !r.stopped && r.ctx.Err() == nil
	r.mu.Unlock()
	r.stop("")
	if finished && !r.recorder.isPartial() && r.search.Bounds().Empty {
		return nil, ErrEmptyDomain
	}
	return r.snapshot(ctx)
}

// snapshot is the result if the run were to end now. A search must have begun.
func (r *run) snapshot(ctx context.Context) (*Result, error) {
	r.mu.Lock()
	found, boxes := r.search.Snapshot()
	upper, withinEps := r.upper(found)
	result := &Result{Lower: new(big.Float), Upper: upper, Boxes: found.Cells, Unbounded: r.unbounded != nil}
	result.Method, result.proof = r.method(found), r.proof(boxes)
	reason, constant, known := r.reason, r.constant, r.ceiling
	r.mu.Unlock()

	if err := r.addWitness(ctx, result); err != nil {
		return nil, err
	}
	if constant != nil && result.Witness != nil {
		exact := exactResult(r.goal, constant, result.Witness, certificate.Constant)
		exact.WitnessEnd = result.WitnessEnd
		return exact, nil
	}
	if r.recorder.isPartial() && upper.Cmp(result.Lower) < 0 { // the witness is in another share
		result.Upper, withinEps = result.Lower, false
	}
	lowerTo := func(c ceiling) {
		if c.upper.Cmp(result.Upper) < 0 || c.withinEps && !withinEps {
			result.Upper, withinEps = c.upper, c.withinEps
			result.provedBy(c.method)
		}
	}
	lowerTo(known)
	decided := withinEps || r.goal.exceedsEps(result.Lower) || r.goal.eps == nil && r.goal.isTight(result.Lower, result.Upper)
	if (!decided || result.Upper.IsInf()) && !r.mayBeUndefined {
		lowerTo(r.plainCeiling())
	}
	if result.Lower.Cmp(result.Upper) > 0 {
		return nil, search.ErrInconsistent
	}
	r.goal.judge(result, withinEps)
	tight := result.Unbounded || r.goal.isTight(result.Lower, result.Upper)
	if result.Verdict == Undecided || r.goal.wantsTolerance() && !tight {
		result.Reason = cmp.Or(reason, r.shortfall(result))
	}
	return result, nil
}

// addWitness gives a result the search's witness, if it has one.
func (r *run) addWitness(ctx context.Context, result *Result) error {
	grace, cancel := cutoff.Grace(ctx)
	defer cancel()
	witness, err := r.search.Witness(grace)
	// The error does not exist where any output of the target does not.
	if witness == nil || r.mayBeUndefined && !r.problem.direct().DefinedAt(grace, witness.Point) {
		return err
	}
	result.Lower, result.Witness, result.WitnessEnd = witness.Lower, witness.Point, witness.End
	if witness.Exact != nil {
		result.Lower = r.goal.below(witness.Exact)
	}
	return nil
}

// shortfall explains a search that ran to its end without meeting the goal.
func (r *run) shortfall(result *Result) Reason {
	switch {
	case result.Unbounded:
		return ReasonSlowGrowth
	case result.Witness == nil:
		return ReasonNoPoint
	case result.Lower.Sign() == 0 && !result.Upper.IsInf():
		return ReasonTooSmall
	}
	return ReasonPrecision
}

func (r *run) method(found search.Bounds) string {
	const floatPrecision = 53
	method, precision := "Taylor models", found.Precision
	if found.Relaxed {
		method = "linear relaxation"
	}
	switch {
	case precision == 0:
		method = "interval arithmetic"
	case precision == floatPrecision:
		method += " in float64 with bounded rounding"
	case r.options.BigOnly:
		method = fmt.Sprintf("Taylor models in big floats of up to %d bits", precision)
	case precision == doubledouble.Precision:
		method += " in float64, then in double-doubles"
	default:
		method += fmt.Sprintf(" in float64, then in big floats of up to %d bits", precision)
	}
	if len(r.ends) > 0 {
		method += ", and asymptotes towards infinity"
	}
	if r.recorder != nil && r.recorder.trustsPast {
		method += ", and " + methodPast
	}
	return method
}
