package train

import (
	"context"
	"errors"
	"time"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/internal/proof/defined"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/supnorm"
)

const (
	// mostReserve caps the fifth of the time limit that is kept for the certifier.
	mostReserve = 30 * time.Second
	// grace is the least that the certifier gets, even after an interruption, so that its bounds
	// say something.
	grace = 400 * time.Millisecond
)

// Fit trains a network and encloses its sup error. Training stops early enough before the
// deadline of ctx to leave time for that. When ctx ends, Fit returns the best network so far,
// not an error. An error means that the request is ill-posed or past a limit.
func Fit(ctx context.Context, request Request) (*Result, error) {
	if err := request.complete(); err != nil {
		return nil, err
	}
	ctx = cutoff.Graced(ctx)
	checking, cancel := withGrace(ctx)
	defer cancel()
	if err := defined.Check(checking, request.Target, request.Domain); err != nil {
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
	reason := whyStopped(training, request.Optimizer)

	result := p.report(best)
	proof, err := p.enclose(ctx, best, result.Network)
	if err != nil {
		return nil, err
	}
	result.Result, result.Attempts = *proof, s.attempts()
	if !result.Found {
		// The request has two parts: the goal, which is open, and the bounds.
		result.Verdict, result.Reason = certificate.Overall(supnorm.Undecided, proof.Verdict), reason
	}
	return result, nil
}

// enclose bounds the sup error of a candidate's network, to the tolerance if one is due.
func (p *problem) enclose(ctx context.Context, c *candidate, net *network.Network) (*supnorm.Result, error) {
	if c.proof != nil && (!c.found || p.Tol == nil) {
		return c.proof, nil
	}
	ctx, cancel := withGrace(ctx)
	defer cancel()
	options := supnorm.Options{Tol: p.Tol, Threads: p.Threads}
	if c.found {
		options.Eps = p.Eps
	}
	closer, err := p.certify(ctx, net, options)
	if err == nil && c.proof != nil && closer.Verdict != supnorm.Proved {
		return c.proof, nil
	}
	return closer, err
}

func whyStopped(training context.Context, optimizer Optimizer) supnorm.Reason {
	switch {
	case errors.Is(training.Err(), context.DeadlineExceeded):
		return ReasonTimeLimit
	case training.Err() != nil:
		return ReasonInterrupted
	case optimizer == Adam:
		return ReasonSteps
	}
	return ReasonStarts
}

// withReserve returns a context whose deadline, if any, comes earlier.
func withReserve(ctx context.Context) (context.Context, context.CancelFunc) {
	deadline, ok := ctx.Deadline()
	if !ok {
		return context.WithCancel(ctx)
	}
	return context.WithDeadline(ctx, deadline.Add(-min(time.Until(deadline)/5, mostReserve)))
}

// withGrace returns ctx or, if that has ended or is about to, a context that lasts a moment.
func withGrace(ctx context.Context) (context.Context, context.CancelFunc) {
	if deadline, ok := ctx.Deadline(); ctx.Err() != nil || ok && time.Until(deadline) < grace {
		return context.WithTimeout(context.WithoutCancel(ctx), grace)
	}
	return context.WithCancel(ctx)
}
