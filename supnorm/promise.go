package supnorm

import (
	"context"
	"math/big"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/internal/proof/twin"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/taylor"
)

// mostSearchedInputs is the most varying inputs for which a fresh search is worth trying.
const mostSearchedInputs = 8

// Promise encloses the error of rounded, a near copy of problem.Network, whose own error is in known.
// If options.Eps or [Options.Float32] is set, the result covers rounded as float32 runs it.
// The result has a certificate if known has one.
//
// It moves the known bounds by the distance between the two networks. It searches afresh only
// if that is not enough, there are few inputs, and problem.Target is not nil.
func Promise(ctx context.Context, problem Problem, known *Result, rounded graph.Function, options Options) (*Result, error) {
	if !problem.Domain.Bounded() {
		return nil, ErrUnbounded
	}
	inFloat32 := options.Eps != nil || options.Float32
	distance := new(big.Float)
	var cells twin.Subdivision
	if !twin.Identical(problem.Network, rounded) {
		l, err := newDistance(ctx, problem.Network, rounded, problem.Domain)
		if err != nil {
			return nil, err
		}
		l.refine(ctx, func() float64 { return 0 }, briefWork)
		distance, cells = l.bound(), l.subdivision()
	} else if !inFloat32 {
		return known, nil
	}
	proved, err := detour(known.Certificate, rounded, cells)
	if err != nil {
		return nil, err
	}
	if options.Record, options.Float32 = nil, false; proved != nil {
		options.Record = new(Recording)
	}
	searchable := problem.Target != nil && len(taylor.Varying(problem.Domain.Sides)) <= mostSearchedInputs
	enclose := func(ctx context.Context, options Options) (*Result, error) {
		derived, reason := moved(known, distance), cutoff.RoundedWeights
		if searchable && !derived.answers(options) {
			found, err := Certify(ctx, Problem{Network: rounded, Target: problem.Target, Domain: problem.Domain}, options)
			if err != nil || found.Verdict != Undecided || derived.Upper.Cmp(found.Upper) >= 0 {
				return found, err
			}
			reason = found.Reason
		}
		if proved != nil {
			derived.Certificate = new(*proved)
			derived.Certificate.Claim.State(derived.Finding(options))
		}
		return derived.judged(options, reason), nil
	}
	if !inFloat32 {
		return enclose(ctx, options)
	}
	allowance, err := AllowanceIn(ctx, options.Arithmetic, problem.Domain, rounded)
	if err != nil {
		return nil, err
	}
	return allowance.decide(ctx, options, enclose)
}

// detour carries a proof, which may be nil, over to a near copy. Without cells the two are identical.
func detour(known *certificate.Sup, rounded graph.Function, cells twin.Subdivision) (proved *certificate.Sup, err error) {
	if known == nil {
		return nil, nil
	}
	proved = &certificate.Sup{Claim: known.Claim, Proof: known.Proof}
	if cells != nil {
		proved.Proof = certificate.Detour(known, cells)
	}
	proved.Claim.Network, err = network.Marshal(rounded)
	return proved, err
}

// moved applies the triangle inequality to known bounds.
func moved(known *Result, distance *big.Float) *Result {
	result := &Result{
		Lower: new(big.Float), Witness: known.Witness, WitnessEnd: known.WitnessEnd, Boxes: known.Boxes,
		Upper:  interval.AddRounded(new(big.Float).SetPrec(64).SetMode(big.ToPositiveInf), known.Upper, distance),
		Method: known.Method,
	}
	if distance.Sign() > 0 {
		result.Method += ", and the rounded weights layer by layer"
	}
	if known.Lower.Cmp(distance) > 0 {
		interval.SubRounded(result.Lower.SetPrec(64).SetMode(big.ToNegativeInf), known.Lower, distance)
	}
	return result
}
