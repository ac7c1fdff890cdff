package rounding

import (
	"context"
	"math/big"
	"strings"
	"time"

	"github.com/minwidth/minwidth/compare"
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
	methodAllowance = "; float32 allowance "
)

// Decide runs a search and adds the allowance to its upper bound. Options.Tol, and the
// result's Lower, Witness and Refuted, still speak of real arithmetic. It also returns the
// search's own result.
func Decide(ctx context.Context, allowance *Allowance, options supnorm.Options, search Search) (covered, inReals *supnorm.Result, err error) {
	eps, inner := options.Eps, options
	provable := allowance.Bound != nil
	if provable && eps != nil {
		inner.Eps = new(big.Rat).Sub(eps, allowance.Bound)
		provable = inner.Eps.Sign() >= 0
	}
	if provable || eps == nil {
		if inReals, err = search(ctx, inner); err != nil {
			return nil, nil, err
		}
		if inReals.Verdict != supnorm.Refuted || exceeds(inReals, eps) {
			return allowance.cover(ctx, inReals), inReals, nil
		}
	}
	brief, cancel := context.WithTimeout(ctx, refutationTime)
	defer cancel()
	again, err := search(brief, options)
	if err != nil {
		return nil, nil, err
	}
	if inReals == nil || again.Verdict != supnorm.Undecided {
		inReals = again
	}
	covered = allowance.cover(ctx, inReals)
	if again.Verdict != supnorm.Refuted && allowance.Bound != nil {
		covered.Verdict, covered.Reason = supnorm.Undecided, reasonAllowance
	}
	return covered, inReals, nil
}

func exceeds(result *supnorm.Result, eps *big.Rat) bool {
	if result.Exact != nil {
		return result.Exact.Cmp(eps) > 0
	}
	return compare.Judge(result, supnorm.Options{Eps: eps}) == supnorm.Refuted
}

// cover adds the allowance to a result.
func (a *Allowance) cover(ctx context.Context, inReals *supnorm.Result) *supnorm.Result {
	covered := *inReals
	covered.Exact, covered.Method = nil, inReals.Method+methodAllowance+a.String()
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

// SplitMethod takes apart the Method of a result. The allowance is empty unless the result
// comes from this package, and so covers float32.
func SplitMethod(result *supnorm.Result) (method, allowance string) {
	method, allowance, _ = strings.Cut(result.Method, methodAllowance)
	return method, allowance
}
