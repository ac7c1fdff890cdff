package train

import (
	"context"
	"errors"
	"time"

	"github.com/minwidth/minwidth/defined"
	"github.com/minwidth/minwidth/supnorm"
)

const (
	// mostReserve caps the fifth of the time limit that is kept for the certifier.
	mostReserve = 30 * time.Second
	// grace is what the certifier gets after an interruption, so that its bounds say something.
	grace = 500 * time.Millisecond
)

// Fit trains a network and encloses its sup error. Training stops early enough before the
// deadline of ctx to leave time for that. When ctx ends, Fit returns the best network so far,
// not an error. An error means that the request is ill-posed or past a limit.
func Fit(ctx context.Context, request Request) (*Result, error) {
	if err := request.complete(); err != nil {
		return nil, err
	}
	patient, release := withGrace(ctx)
	defer release()
	if err := defined.Check(patient, request.Target, request.Domain); err != nil {
		// The certifier has the last word on a target that is shown neither defined nor undefined.
		if _, unknown := errors.AsType[*defined.UnknownError](err); !unknown {
			return nil, err
		}
	}
	p, err := newProblem(ctx, request)
	if err != nil {
		return nil, err
	}
	training, cancel := withReserve(ctx)
	defer cancel()
	s := &search{problem: p, proving: ctx}
	best, err := s.run(training)
	if err != nil {
		return nil, err
	}

	result := p.report(best)
	result.Attempts = s.attempts()
	proof := best.proof
	if proof == nil || result.Found && request.Tol != nil {
		options := supnorm.Options{Tol: request.Tol, Threads: request.Threads}
		if result.Found {
			options.Eps = request.Eps
		}
		closer, err := p.certify(patient, result.Network, options)
		if err != nil {
			return nil, err
		}
		if proof == nil || closer.Verdict == supnorm.Proved {
			proof = closer
		}
	}
	result.Result = *proof
	if !result.Found {
		result.Verdict, result.Reason = supnorm.Undecided, "not found "+whyStopped(training, request.Optimizer)
	}
	return result, nil
}

func whyStopped(training context.Context, optimizer Optimizer) string {
	switch {
	case errors.Is(training.Err(), context.DeadlineExceeded):
		return "within the time limit"
	case training.Err() != nil:
		return "before the interruption"
	case optimizer == Adam:
		return "in the steps allowed"
	}
	return "in the starts allowed"
}

// withReserve returns a context whose deadline, if any, comes earlier.
func withReserve(ctx context.Context) (context.Context, context.CancelFunc) {
	deadline, ok := ctx.Deadline()
	if !ok {
		return context.WithCancel(ctx)
	}
	return context.WithDeadline(ctx, deadline.Add(-min(time.Until(deadline)/5, mostReserve)))
}

// withGrace returns a context that ends a little after ctx.
func withGrace(ctx context.Context) (context.Context, context.CancelFunc) {
	patient, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(grace, func() { cancel(context.Cause(ctx)) }) })
	return patient, func() {
		stop()
		cancel(nil)
	}
}
