package supnorm

import (
	"context"
	"errors"

	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/internal/proof/defined"
	"github.com/minwidth/minwidth/internal/search"
	"github.com/minwidth/minwidth/internal/vector"
	"github.com/minwidth/minwidth/taylor"
)

// ErrEmptyDomain reports that no point meets the constraints.
var ErrEmptyDomain = errors.New("the domain is empty: no point of the box meets every constraint")

// Certify encloses the sup. When ctx ends it returns the bounds reached so far, not an
// error. An error means that the problem is ill-posed: its sizes disagree, the domain is
// empty, the target is undefined somewhere on it, or a certificate to resume does not fit.
func Certify(ctx context.Context, problem Problem, options Options) (*Result, error) {
	if err := errors.Join(problem.validate(), options.validate()); err != nil {
		return nil, err
	}
	switch {
	case options.Float32:
		return certifyFloat32(ctx, problem, options)
	case problem.Against != nil:
		return certifyPair(ctx, problem, options)
	}
	return certifyDifference(ctx, problem, options)
}

// certifyDifference encloses the error as that of one function against a target.
func certifyDifference(ctx context.Context, asked Problem, options Options) (*Result, error) {
	direct := asked.direct()
	if asked.Against != nil {
		if err := direct.Validate(); err != nil {
			return nil, err
		}
	}
	problem := Problem{Network: direct.Network, Target: direct.Target, Domain: direct.Domain}
	if options.Record == nil {
		return solve(ctx, problem, options, nil)
	}
	rec, err := newRecorder(asked, options)
	if err != nil {
		return nil, err
	}
	result := nothingProved()
	if rec.past == nil || rec.past.checkLower(ctx) {
		result, err = solve(ctx, problem, options, rec)
	} else {
		result.Reason = cutoff.Why(ctx.Err(), "")
	}
	if errors.Is(err, search.ErrInconsistent) && rec.trustsPast {
		return nil, errFalsePast
	} else if err != nil {
		return nil, err
	}
	if rec.past != nil && ctx.Err() != nil {
		if err := rec.restore(result); err != nil {
			return nil, err
		}
	}
	return rec.certify(result), nil
}

// solve takes the first route that applies. The recorder may be nil.
func solve(ctx context.Context, problem Problem, options Options, rec *recorder) (*Result, error) {
	goal := goal{eps: options.Eps, tol: options.Tol}
	if result := solveExactly(ctx, problem, goal); result != nil {
		return result, nil
	}
	chained, final := solveChain(ctx, problem, options)
	if final {
		return chained, nil
	}
	arithmetic := vector.New(vector.Best())
	if err := defined.Distance(ctx, arithmetic, problem.Network, problem.Target, problem.Domain); err != nil {
		if _, unknown := errors.AsType[*defined.UnknownError](err); !unknown {
			return nil, err
		}
		return refuteOnly(ctx, problem, options, Reason(err.Error()))
	}
	if problem.Domain.Bounded() && len(taylor.Varying(problem.Domain.Sides)) == 0 {
		return solveAtPoint(ctx, problem, goal)
	}
	r := newRun(ctx, problem, options, rec)
	defer r.reportProgress()()
	if chained != nil {
		r.offerCeiling(ceiling{chained.Upper, chained.Verdict == Proved, chained.proof.Method})
		r.search.Offer(search.Witness{Lower: chained.Lower, Point: chained.Witness})
	}
	if rec != nil {
		r.recallWitness()
		defer r.saveAtIntervals()()
	}
	if problem.Domain.Bounded() {
		r.searchBox()
	} else {
		r.searchLine()
	}
	return r.result(ctx)
}

// refuteOnly is for when network or target may be undefined somewhere: nothing bounds it from
// above, but a point at which it is defined can still refute a claim.
func refuteOnly(ctx context.Context, problem Problem, options Options, reason Reason) (*Result, error) {
	r := newRun(ctx, problem, options, nil)
	r.mayBeUndefined = true
	defer r.reportProgress()()
	if problem.Domain.Bounded() && len(taylor.Varying(problem.Domain.Sides)) > 0 {
		r.search.Explore(r.ctx)
	}
	r.stop(reason)
	return r.result(ctx)
}

func (o Options) validate() error {
	switch {
	case o.Eps != nil && o.Eps.Sign() < 0:
		return errors.New("eps must not be negative")
	case o.Tol != nil && o.Tol.Sign() <= 0:
		return errors.New("the tolerance must be positive")
	case o.Threads < 0:
		return errors.New("the number of threads must not be negative")
	case o.QueueBytes < 0:
		return errors.New("the size of the queue must not be negative")
	}
	return nil
}
