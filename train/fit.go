package train

import (
	"context"
	"errors"
	"time"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/internal/parallel"
	"github.com/minwidth/minwidth/internal/proof/defined"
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
	if err := checkDefined(ctx, request); err != nil {
		return nil, err
	}
	training, cancel := withReserve(ctx)
	defer cancel()
	p, err := newProblem(training, request)
	if err != nil {
		return nil, err
	}
	s := &search{problem: p, proving: ctx}
	best, err := s.run(training)
	if err != nil {
		return nil, err
	}
	stopped := whyStopped(training, request.Optimizer)

	ctx, cancel = withGrace(ctx)
	defer cancel()
	// The losses and the bounds share what time is left.
	var result *Result
	var proof *supnorm.Result
	parallel.For(2, 2, func(_, task int) {
		if task == 0 {
			result = p.report(ctx, best)
		} else {
			proof, err = p.enclose(ctx, best)
		}
	})
	if err != nil {
		return nil, err
	}
	best.found = best.found || proof.Verdict == supnorm.Proved
	result.Result, result.Found, result.Attempts = *proof, best.found, s.attempts()
	// The request has two parts: the network's bounds, and the goal, which is open until it is met.
	parts := []supnorm.Verdict{proof.Verdict}
	if result.Reason = proof.Reason; !result.Found {
		parts, result.Reason = append(parts, supnorm.Undecided), stopped
	}
	result.Verdict = certificate.Overall(parts...)
	return result, nil
}

// checkDefined leaves to the certifier a target that is shown neither defined nor undefined.
func checkDefined(ctx context.Context, r Request) error {
	ctx, cancel := withGrace(ctx)
	defer cancel()
	if r.Budget != nil {
		return r.Budget.CheckDefined(ctx)
	}
	err := defined.Check(ctx, r.Target, r.Domain)
	if _, unknown := errors.AsType[*defined.UnknownError](err); unknown {
		return nil
	}
	return err
}

// enclose bounds the sup error of a candidate's network, to the tolerance if one is due. It refutes nothing,
// since one network says nothing against the request.
func (p *problem) enclose(ctx context.Context, c *candidate) (*supnorm.Result, error) {
	net, _ := p.export(c)
	proof := c.proof
	if proof == nil && p.HasClaim() && c.score <= p.limit() {
		// It missed the aim, but may still meet the claim.
		last, err := p.certify(ctx, net, p.claim(ctx, net), true)
		if err != nil {
			return nil, err
		}
		if last.Verdict == supnorm.Proved {
			proof = last
		}
	}
	options := supnorm.Options{Tol: p.Tol, Threads: p.Threads}
	switch {
	case proof == nil:
		return p.certify(ctx, net, options, false)
	case proof.Verdict != supnorm.Proved || p.Tol == nil:
		return proof, nil
	}
	options.Eps, options.Float32 = p.Eps, proof.Allowance != nil
	closer, err := p.certify(ctx, net, options, true)
	if err == nil && closer.Verdict != supnorm.Proved {
		return proof, nil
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
