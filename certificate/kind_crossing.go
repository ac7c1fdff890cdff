package certificate

import (
	"cmp"
	"context"
	"fmt"

	"github.com/minwidth/minwidth/certificate/crossing"
)

func init() { checkers[KindCrossing] = checkCrossing }

// NoCrossing is the method for a map in which no crossing was found. Its margin is "0".
const NoCrossing crossing.Method = "none"

// CrossingClaim is the claim of [KindCrossing]: the target's margin, and perhaps that of a network,
// which then sends two inputs to one point. Eps is as for [MarginVerdict].
type CrossingClaim struct {
	crossing.Claim
	Eps       string          `json:"eps,omitempty"`
	Collision *crossing.Claim `json:"collision,omitzero"`
}

// CrossingProof is the proof of a [CrossingClaim].
type CrossingProof struct {
	crossing.Proof
	Collision *crossing.Proof `json:"collision,omitzero"`
}

// CrossingReport is what a certificate of [KindCrossing] proves. It is undecided if a part that the
// claim has is not proved.
type CrossingReport struct {
	Verdict                 Verdict
	Reason                  Reason
	Claim                   CrossingClaim
	Proof                   CrossingProof
	HasMargin, HasCollision bool
}

// Conclusion implements [Report].
func (r *CrossingReport) Conclusion() Verdict { return r.Verdict }

func checkCrossing(ctx context.Context, file *File, options Options) (Report, error) {
	var r CrossingReport
	claim, proof := &r.Claim, &r.Proof
	err := file.Decode(claim, proof)
	if err != nil {
		return nil, err
	}
	// Both the margin and the collision may be about a network, and Net speaks of each.
	if err := options.confirm(cmp.Or(claim.Collision, &claim.Claim).Network, nil); err != nil {
		return nil, err
	}
	if len(claim.Network) > 0 {
		if err := options.confirm(claim.Network, nil); err != nil {
			return nil, err
		}
	}
	if r.HasMargin, err = proveCrossing(ctx, &claim.Claim, &proof.Proof); err != nil {
		return unproved(ctx, err, "no part of the claim")
	}
	if claim.Collision != nil {
		r.HasCollision, err = proveCrossing(ctx, claim.Collision, cmp.Or(proof.Collision, new(crossing.Proof)))
		if err != nil {
			return unproved(ctx, fmt.Errorf("the collision: %w", err), "the margin, but not the collision")
		}
		if r.HasCollision && len(claim.Collision.Network) == 0 {
			return nil, invalid("the collision is not that of a network")
		}
	}
	switch {
	case !r.HasMargin:
		r.Verdict, r.Reason = Undecided, ReasonNoMargin
	case claim.Collision != nil && !r.HasCollision:
		r.Verdict, r.Reason = Undecided, ReasonNoCollision
	default:
		if r.Verdict, err = writtenMarginVerdict(claim.Margin, claim.Eps); err != nil {
			return nil, err
		}
	}
	return &r, nil
}

// proveCrossing returns false for a claim of nothing.
func proveCrossing(ctx context.Context, claim *crossing.Claim, proof *crossing.Proof) (bool, error) {
	if proof.Method == NoCrossing && claim.Margin == "0" {
		return false, nil
	}
	return true, crossing.Check(ctx, *claim, *proof)
}
