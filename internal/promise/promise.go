// Package promise decides whether a network may be handed out as ONNX. An eps that was promised
// must then hold for the rounded weights, as float32 runs them.
package promise

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/network/onnx"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/supnorm"
)

// BrokenError says why ONNX cannot keep a promise that exact weights could.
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
	switch {
	case !problem.Domain.Bounded():
		return Kept{}, BrokenError("ONNX runs in float32, which needs a bounded domain")
	case options.Eps != nil && known.Verdict != supnorm.Proved:
		return Kept{}, ErrUnproved
	}
	net, err := network.Chain(problem.Network)
	if err != nil {
		return Kept{}, err
	}
	var kept Kept
	if kept.Network, _, err = onnx.Round(net); err != nil {
		return Kept{}, err
	}
	options.Tol = cmp.Or(options.Tol, certificate.DefaultTol())
	if !known.Finding(options).IsTight() {
		options.Tol = nil
	}
	if kept.Result, err = supnorm.Promise(ctx, problem, known, kept.Network, options); err != nil {
		return Kept{}, err
	}
	if options.Eps == nil || kept.Result.Verdict == supnorm.Proved {
		return kept, nil
	}
	eps := number.FormatDecimal(options.Eps)
	if kept.Result.Verdict == supnorm.Refuted {
		return Kept{}, BrokenError("with its weights rounded to float32 the error exceeds " + eps)
	}
	upper := number.FormatUp(kept.Result.Upper, 2*number.GuardDigits)
	return Kept{}, BrokenError(fmt.Sprintf(
		"an error of %s in float32 is not certified, because %s (upper bound %s, allowance %s)",
		eps, kept.Result.Reason, upper, kept.Result.Allowance))
}
