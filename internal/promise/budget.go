package promise

import (
	"context"
	"fmt"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/claims/budget"
	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/internal/proof/twin"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/network/onnx"
	"github.com/minwidth/minwidth/supnorm"
)

// BudgetInONNX is [InONNX] for a known result that a budget gave. The budget is promised if that is proved.
func BudgetInONNX(
	ctx context.Context, b *budget.Budget, net *network.Network, known *supnorm.Result, options budget.Options,
) (kept Kept, err error) {
	if kept.Network, _, err = onnx.Round(net); err != nil {
		return Kept{}, err
	}
	if twin.Identical(net, kept.Network) && (known.Verdict != supnorm.Proved || covers(known, certificate.AnyRuntime)) {
		return Kept{kept.Network, known}, nil
	}
	options.Float32 = known.Verdict == supnorm.Proved
	kept.Result, err = proveBudget(ctx, b, kept.Network, known, options)
	return kept, err
}

// BudgetInC is [InC] for such a result.
func BudgetInC(
	ctx context.Context, b *budget.Budget, net *network.Network, known *supnorm.Result, options budget.Options,
) (*supnorm.Result, error) {
	if covers(known, certificate.C99) {
		return known, nil
	}
	options.Float32, options.Arithmetic = true, certificate.C99
	return proveBudget(ctx, b, net, known, options)
}

func covers(r *supnorm.Result, arithmetic certificate.Arithmetic) bool {
	return r.Allowance != nil && r.Allowance.Arithmetic == arithmetic
}

// proveBudget bounds the error of the network that the file holds, and proves the budget if it was promised.
func proveBudget(
	ctx context.Context, b *budget.Budget, held *network.Network, known *supnorm.Result, options budget.Options,
) (*supnorm.Result, error) {
	promised := known.Verdict == supnorm.Proved
	options.OnlyEnclose, options.Record = !promised, known.Claims != nil
	result, err := b.Certify(cutoff.Graced(ctx), held, options)
	switch {
	case err != nil || !promised || result.Verdict == supnorm.Proved:
		return result, err
	case result.Verdict == supnorm.Refuted:
		return nil, BrokenError("with its weights rounded to float32 it exceeds the budget")
	}
	const format = "the budget is not certified in float32: %s (allowance %s)"
	return nil, BrokenError(fmt.Sprintf(format, result.Reason, result.Allowance))
}
