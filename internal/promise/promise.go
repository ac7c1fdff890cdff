// Package promise decides whether a network may be handed out as ONNX or C. An eps that was promised
// must then hold for the rounded weights, as float32 runs them.
package promise

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/network/onnx"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/supnorm"
)

// BrokenError says why float32 cannot keep a promise that exact weights could.
type BrokenError string

func (e BrokenError) Error() string { return string(e) }

// ErrUnproved reports an eps that is not proved even in real arithmetic.
var ErrUnproved = errors.New("the claim is not proved in real arithmetic")

// Kept is a network with float32 weights, and what is proved of it.
type Kept struct {
	Network *network.Network
	Result  *supnorm.Result
}

// InONNX rounds problem.Network, whose error is enclosed in known, and proves options.Eps if it is set.
// The new error is enclosed to options.Tol, or its default, only if the known one was.
func InONNX(ctx context.Context, problem supnorm.Problem, known *supnorm.Result, options supnorm.Options) (Kept, error) {
	if err := refuseHopeless("ONNX", problem, known, options); err != nil {
		return Kept{}, err
	}
	net, err := network.Chain(problem.Network)
	if err != nil {
		return Kept{}, err
	}
	var kept Kept
	if kept.Network, _, err = onnx.Round(net); err != nil {
		return Kept{}, err
	}
	if kept.Result, err = prove(ctx, problem, known, kept.Network, options); err != nil {
		return Kept{}, err
	}
	return kept, nil
}

// InC is like [InONNX] for the code that package c99 writes for problem.Network. Its allowance covers
// the rounding of the weights, and is added even without an eps. A goal that was missed stays missed.
func InC(
	ctx context.Context, problem supnorm.Problem, known *supnorm.Result, options supnorm.Options,
) (*supnorm.Result, error) {
	if err := refuseHopeless("C code", problem, known, options); err != nil {
		return nil, err
	}
	options.Float32, options.Arithmetic = true, certificate.C99
	missed := known.Verdict == supnorm.Undecided || known.Verdict == supnorm.Refuted
	if missed {
		problem.Target = nil // so that no search starts again
	}
	result, err := prove(ctx, problem, known, problem.Network, options)
	if err == nil && missed {
		result.Verdict, result.Reason = known.Verdict, known.Reason
	}
	return result, err
}

func refuseHopeless(format string, problem supnorm.Problem, known *supnorm.Result, options supnorm.Options) error {
	switch {
	case !problem.Domain.Bounded():
		return BrokenError(format + " runs in float32, which needs a bounded domain")
	case options.Eps != nil && known.Verdict != supnorm.Proved:
		return ErrUnproved
	}
	return nil
}

// prove carries the known bounds over to the network that the file holds.
func prove(
	ctx context.Context, problem supnorm.Problem, known *supnorm.Result, held graph.Function, options supnorm.Options,
) (*supnorm.Result, error) {
	options.Tol = cmp.Or(options.Tol, certificate.DefaultTol())
	if !known.Finding(options).IsTight() {
		options.Tol = nil
	}
	result, err := supnorm.Promise(ctx, problem, known, held, options)
	if err != nil || options.Eps == nil || result.Verdict == supnorm.Proved {
		return result, err
	}
	eps := number.FormatDecimal(options.Eps)
	if result.Verdict == supnorm.Refuted {
		return nil, BrokenError("with its weights rounded to float32 the error exceeds " + eps)
	}
	upper := number.FormatUp(result.Upper, 2*number.GuardDigits)
	return nil, BrokenError(fmt.Sprintf(
		"an error of %s in float32 is not certified, because %s (upper bound %s, allowance %s)",
		eps, result.Reason, upper, result.Allowance))
}
