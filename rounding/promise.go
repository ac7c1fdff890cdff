package rounding

import (
	"context"
	"math/big"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/compare"
	"github.com/minwidth/minwidth/internal/proof/twin"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/supnorm"
	"github.com/minwidth/minwidth/taylor"
)

// mostSearchedInputs is the most varying inputs for which a fresh search is worth trying.
const mostSearchedInputs = 8

// Promise encloses the error of rounded, a near copy of problem.Network, whose own error is
// in known. If options.Eps is set, the result covers rounded as float32 runs it, and includes the
// allowance, which is otherwise nil. The result has a certificate if known has one.
//
// It moves the known bounds by the distance between the two networks. It searches afresh only
// if that is not enough, there are few inputs, and problem.Target is not nil.
func Promise(ctx context.Context, problem supnorm.Problem, known *supnorm.Result, rounded *network.Network, options supnorm.Options) (*supnorm.Result, *Allowance, error) {
	if !problem.Domain.Bounded() {
		return nil, nil, ErrUnbounded
	}
	var err error
	distance := compare.Bound{Upper: new(big.Float)}
	if !twin.Identical(problem.Network, rounded) {
		if distance, err = compare.Layerwise(ctx, problem.Network, rounded, problem.Domain); err != nil {
			return nil, nil, err
		}
	} else if options.Eps == nil {
		return known, nil, nil
	}
	var proved *certificate.Sup
	if options.Record = nil; known.Certificate != nil {
		proved, options.Record = &certificate.Sup{Claim: known.Certificate.Claim, Proof: known.Certificate.Proof}, new(supnorm.Recording)
		if distance.Subdivision != nil {
			proved.Proof = certificate.Detour(known.Certificate, distance.Subdivision)
		}
		if proved.Claim.Network, err = rounded.MarshalJSON(); err != nil {
			return nil, nil, err
		}
	}
	searchable := problem.Target != nil && len(taylor.Varying(problem.Domain.Sides)) <= mostSearchedInputs
	search := func(ctx context.Context, options supnorm.Options) (*supnorm.Result, error) {
		derived := moved(known, distance.Upper, options)
		if proved != nil {
			sup := *proved
			sup.Claim.State(compare.Finding(derived, options))
			derived.Certificate = &sup
		}
		if !searchable || compare.Meets(derived, options) {
			return derived, nil
		}
		found, err := supnorm.Certify(ctx, supnorm.Problem{Network: rounded, Target: problem.Target, Domain: problem.Domain}, options)
		if err == nil && found.Verdict == supnorm.Undecided && derived.Upper.Cmp(found.Upper) < 0 {
			derived.Reason = found.Reason
			return derived, nil
		}
		return found, err
	}
	if options.Eps == nil {
		result, err := search(ctx, options)
		return result, nil, err
	}
	allowance, err := Allow(ctx, problem.Domain, rounded)
	if err != nil {
		return nil, nil, err
	}
	covered, err := Decide(ctx, allowance, options, search)
	return covered, allowance, err
}

// moved applies the triangle inequality to a known result.
func moved(known *supnorm.Result, distance *big.Float, options supnorm.Options) *supnorm.Result {
	result := &supnorm.Result{
		Lower: new(big.Float), Witness: known.Witness, Boxes: known.Boxes,
		Upper:  interval.AddRounded(new(big.Float).SetPrec(64).SetMode(big.ToPositiveInf), known.Upper, distance),
		Method: known.Method,
	}
	if distance.Sign() > 0 {
		result.Method += ", and the rounded weights layer by layer"
	}
	if known.Lower.Cmp(distance) > 0 {
		interval.SubRounded(result.Lower.SetPrec(64).SetMode(big.ToNegativeInf), known.Lower, distance)
	}
	if result.Verdict = compare.Finding(result, options).Verdict(); result.Verdict == supnorm.Undecided {
		result.Reason = "rounding the weights may move the network too far"
	}
	return result
}
