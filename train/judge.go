package train

import (
	"context"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/supnorm"
)

// tighten lowers the aim when a candidate has failed for a reason that its score cannot show.
const tighten = 0.98

// judge decides whether a candidate under the aim meets the goal, as the network that would
// be handed out. If it does not, the problem changes so that the search will do better.
func (p *problem) judge(ctx context.Context, c *candidate) error {
	if p.Eps == nil {
		r := p.report(c)
		if c.found = max(r.TrainMSE, r.ValidationMSE) < p.Goal; !c.found {
			p.aim = tighten * c.score
		}
		return nil
	}
	if p.feedPeaks(ctx, c, nil, p.aim) {
		return nil
	}
	net, _ := p.export(c)
	claim := p.claim(ctx, net)
	proof, err := p.certify(ctx, net, supnorm.Options{Eps: claim, Threads: p.Threads})
	if err == nil && proof.Verdict == supnorm.Refuted && p.Threads > 1 {
		// Threads race to a witness, and the one that is fed back must not depend on them.
		proof, err = p.certify(ctx, net, supnorm.Options{Eps: claim, Threads: 1})
	}
	if err != nil {
		return err
	}
	if c.found = proof.Verdict == supnorm.Proved; c.found || proof.Verdict == supnorm.Undecided && ctx.Err() != nil {
		c.proof = proof
		return nil
	}
	witness := make([]float64, len(proof.Witness))
	for i, x := range proof.Witness {
		witness[i], _ = x.Float64()
	}
	if proof.Verdict != supnorm.Refuted || !p.feedPeaks(ctx, c, slices.Repeat([][]float64{witness}, 8), p.aim) {
		p.aim = tighten * c.score
	}
	return nil
}

// claim returns what to prove in real arithmetic. For float32 that leaves room for the rounding
// of the evaluation, unless that would take most of Eps, which no training is likely to mend.
func (p *problem) claim(ctx context.Context, net *network.Network) *big.Rat {
	if p.Float32 {
		if allowance, err := supnorm.AllowanceIn(ctx, p.Arithmetic, p.Domain, net); err == nil && allowance.Bound != nil {
			if rest := new(big.Rat).Sub(p.Eps, allowance.Bound); rest.Cmp(allowance.Bound) > 0 {
				return rest
			}
		}
	}
	return p.Eps
}
