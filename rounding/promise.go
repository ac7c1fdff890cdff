package rounding

import (
	"context"
	"math/big"

	"github.com/minwidth/minwidth/compare"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/supnorm"
	"github.com/minwidth/minwidth/taylor"
	"github.com/minwidth/minwidth/twin"
)

// mostSearchedInputs is the most varying inputs for which a fresh search is the first choice.
const mostSearchedInputs = 6

// Promise encloses the error of rounded, a near copy of problem.Network, whose own error is
// in known. If options.Eps is set, the result covers rounded as float32 runs it.
//
// With many inputs, or if problem.Target is nil, it does not search afresh but moves the
// known bounds by the distance between the two networks.
func Promise(ctx context.Context, problem supnorm.Problem, known *supnorm.Result, rounded *network.Network, options supnorm.Options) (*supnorm.Result, error) {
	if !problem.Domain.Bounded() {
		return nil, ErrUnbounded
	}
	search := func(ctx context.Context, options supnorm.Options) (*supnorm.Result, error) {
		return supnorm.Certify(ctx, supnorm.Problem{Network: rounded, Target: problem.Target, Domain: problem.Domain}, options)
	}
	identical := twin.Identical(problem.Network, rounded)
	switch {
	case identical && options.Eps == nil:
		return known, nil
	case problem.Target == nil || len(taylor.Varying(problem.Domain.Sides)) > mostSearchedInputs:
		distance := new(big.Float)
		if !identical {
			bound, err := compare.Layerwise(ctx, problem.Network, rounded, problem.Domain)
			if err != nil {
				return nil, err
			}
			distance = bound.Upper
		}
		search = func(_ context.Context, options supnorm.Options) (*supnorm.Result, error) {
			return moved(known, distance, options), nil
		}
	}
	if options.Eps == nil {
		return search(ctx, options)
	}
	allowance, err := Allow(ctx, problem.Domain, rounded)
	if err != nil {
		return nil, err
	}
	covered, _, err := Decide(ctx, allowance, options, search)
	return covered, err
}

// moved applies the triangle inequality to a known result.
func moved(known *supnorm.Result, distance *big.Float, options supnorm.Options) *supnorm.Result {
	result := &supnorm.Result{
		Lower: new(big.Float), Witness: known.Witness, Boxes: known.Boxes,
		Upper:  interval.AddRounded(new(big.Float).SetPrec(64).SetMode(big.ToPositiveInf), known.Upper, distance),
		Method: known.Method + ", and the rounded weights layer by layer",
	}
	if known.Lower.Cmp(distance) > 0 {
		interval.SubRounded(result.Lower.SetPrec(64).SetMode(big.ToNegativeInf), known.Lower, distance)
	}
	if result.Verdict = compare.Judge(result, options); result.Verdict == supnorm.Undecided {
		result.Reason = "rounding the weights may move the network too far"
	}
	return result
}
