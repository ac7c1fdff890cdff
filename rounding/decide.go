package rounding

import (
	"context"
	"errors"
	"math/big"
	"time"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/compare"
	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/supnorm"
)

// Search encloses a sup in real arithmetic, as [supnorm.Certify] does.
type Search func(context.Context, supnorm.Options) (*supnorm.Result, error)

// refutationTime limits the search for a refutation, once the claim cannot be proved.
const refutationTime = 5 * time.Second

const (
	reasonOverflow  = "float32 may overflow on this domain, so no allowance was proved"
	reasonAllowance = "the float32 allowance leaves too little of eps for the error in real arithmetic"
)

// Decide runs a search and adds the allowance to its upper bound. Options.Tol, and the
// result's Lower, Witness and Refuted, still speak of real arithmetic. Its certificate, and any
// that is saved, covers float32.
func Decide(ctx context.Context, allowance *Allowance, options supnorm.Options, search Search) (covered *supnorm.Result, err error) {
	if options.Record == nil {
		return decide(ctx, allowance, options, search)
	}
	outer, inner := options.Record, *options.Record
	if outer.Shard != (supnorm.Shard{}) {
		return nil, errors.New("a bound in float32 cannot be divided into shards; run it whole")
	}
	if options.Record = &inner; outer.Save != nil {
		inner.Save = func(partial *certificate.Sup) {
			if sup, err := allowance.certify(partial, options.Eps); err == nil { // the final one reports an error
				outer.Save(sup)
			}
		}
	}
	if covered, err = decide(ctx, allowance, options, search); err == nil {
		covered.Certificate, err = allowance.certify(covered.Certificate, options.Eps)
	}
	return covered, err
}

func decide(ctx context.Context, allowance *Allowance, options supnorm.Options, search Search) (covered *supnorm.Result, err error) {
	var inReals *supnorm.Result
	eps, inner := options.Eps, options
	provable := allowance.Bound != nil
	if provable && eps != nil {
		inner.Eps = new(big.Rat).Sub(eps, allowance.Bound)
		provable = inner.Eps.Sign() >= 0
	}
	if provable || eps == nil {
		if inReals, err = search(ctx, inner); err != nil {
			return nil, err
		}
		if inReals.Verdict != supnorm.Refuted || compare.Finding(inReals, options).Verdict() == supnorm.Refuted {
			return allowance.cover(ctx, inReals), nil
		}
	}
	brief, cancel := cutoff.Briefly(ctx, refutationTime)
	defer cancel()
	again, err := search(brief, options)
	if err != nil {
		return nil, err
	}
	if inReals == nil || again.Verdict != supnorm.Undecided {
		inReals = again
	}
	covered = allowance.cover(ctx, inReals)
	if again.Verdict != supnorm.Refuted && allowance.Bound != nil {
		covered.Verdict, covered.Reason = supnorm.Undecided, reasonAllowance
	}
	return covered, nil
}

// cover adds the allowance to a result.
func (a *Allowance) cover(ctx context.Context, inReals *supnorm.Result) *supnorm.Result {
	covered := *inReals
	covered.Exact = nil
	if a.Bound != nil {
		upper := interval.New(max(inReals.Upper.Prec(), 64)).SetRat(a.Bound).Hi()
		covered.Upper = interval.AddRounded(new(big.Float).SetPrec(upper.Prec()).SetMode(big.ToPositiveInf), upper, inReals.Upper)
		return &covered
	}
	covered.Upper = new(big.Float).SetInf(false)
	if covered.Verdict != supnorm.Refuted {
		covered.Verdict, covered.Reason = supnorm.Undecided, reasonOverflow
		if ctx.Err() != nil {
			covered.Reason = "the work ended before a float32 allowance was proved"
		}
	}
	return &covered
}

// certify turns a certificate in real arithmetic into one about float32 and eps.
func (a *Allowance) certify(inReals *certificate.Sup, eps *big.Rat) (*certificate.Sup, error) {
	sup := *inReals
	f, err := sup.Claim.Finding()
	if err != nil {
		return nil, err
	}
	if f.Eps, f.Allowance, sup.Proof.Float32 = eps, a.Bound, nil; a.Bound == nil {
		f.Upper = nil
	}
	f.BothFloat32 = a.Bound != nil && len(a.Subdivisions) == 2
	for _, cells := range a.Subdivisions {
		sup.Proof.Float32 = append(sup.Proof.Float32, certificate.TreeOf(cells))
	}
	sup.Claim.State(f)
	return &sup, nil
}
