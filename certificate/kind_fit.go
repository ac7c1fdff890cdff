package certificate

import (
	"cmp"
	"context"
	"fmt"
	"math/big"

	"github.com/minwidth/minwidth/certificate/fit"
)

func init() { checkers[KindFit] = checkFit }

// FitClaim is the claim of [KindFit]: bounds on a least distance, with the question that they answer.
type FitClaim struct {
	fit.Claim
	Eps string `json:"eps,omitempty"`
}

// DistanceQuestion claims that a distance is at least eps, or is positive if eps is nil.
func DistanceQuestion(eps *big.Rat) Question {
	if eps == nil {
		return Question{Relation: MoreThan, Eps: new(big.Rat)}
	}
	return Question{Relation: AtLeast, Eps: eps}
}

// FitReport is what a certificate of [KindFit] proves.
type FitReport struct {
	Claim FitClaim
	// Eps is nil if the claim has none, and a bound if it is infinite.
	Eps          *big.Rat
	Lower, Upper *fit.Surd
}

// Conclusion implements [Report].
func (r *FitReport) Conclusion() Verdict {
	return DistanceQuestion(r.Eps).Verdict(Bounds{Lower: SurdBound(r.Lower), Upper: SurdBound(r.Upper)})
}

func checkFit(ctx context.Context, file *File, options Options) (Report, error) {
	var r FitReport
	var proof fit.Proof
	err := cmp.Or(file.Decode(&r.Claim, &proof), options.confirm(nil, nil))
	if err != nil {
		return nil, err
	}
	if r.Eps, err = parseEps(r.Claim.Eps); err != nil {
		return nil, err
	}
	if done, err := fit.Replay(ctx, r.Claim.Claim, proof); err != nil {
		return unproved(ctx, err, fmt.Sprintf("%d of %d cells", done, len(proof.Cells)))
	}
	// The check has read both, so only an infinite bound fails to parse.
	bound := func(text string) *fit.Surd {
		if x, err := fit.ParseSurd(text); err == nil {
			return &x
		}
		return nil
	}
	r.Lower, r.Upper = bound(r.Claim.Lower), bound(r.Claim.Upper)
	return &r, nil
}
