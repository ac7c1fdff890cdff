package train

import (
	"context"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/claims/budget"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/supnorm"
)

// The aim is lowered when a candidate has failed for a reason that its score cannot show, and by more if
// that is the allowance for float32.
const tighten, tightenForFloat32 = 0.98, 0.85

// judge decides whether a candidate under the aim meets the goal, as the network that would
// be handed out. If it does not, the problem changes so that the search will do better.
func (p *problem) judge(ctx context.Context, c *candidate) error {
	if !p.HasClaim() {
		r := p.report(ctx, c)
		if c.found = max(r.TrainMSE, r.ValidationMSE) < p.Goal && ctx.Err() == nil; !c.found {
			p.aim = tighten * c.score
		}
		return nil
	}
	if p.feedPeaks(ctx, c, nil, p.aim) {
		return nil
	}
	net, _ := p.export(c)
	options := p.claim(ctx, net)
	proof, err := p.certify(ctx, net, options, true)
	if err == nil && proof.Verdict == supnorm.Refuted && p.Threads > 1 {
		// Threads race to a witness, and the one that is fed back must not depend on them.
		options.Threads = 1
		proof, err = p.certify(ctx, net, options, true)
	}
	if err != nil {
		return err
	}
	if c.found = proof.Verdict == supnorm.Proved; c.found || proof.Verdict == supnorm.Undecided && ctx.Err() != nil {
		c.proof = proof
		return nil
	}
	switch {
	case proof.Verdict == supnorm.Undecided && options.Float32:
		p.aim *= tightenForFloat32
	case proof.Verdict != supnorm.Refuted || !p.feedPeaks(ctx, c, nearWitness(proof), p.aim):
		p.aim = tighten * c.score
	}
	return nil
}

// nearWitness returns the points from which to climb the error after a refutation.
func nearWitness(proof *supnorm.Result) [][]float64 {
	witness := make([]float64, len(proof.Witness))
	for i, x := range proof.Witness {
		witness[i], _ = x.Float64()
	}
	return slices.Repeat([][]float64{witness}, 8)
}

// certify bounds a network's error. Unless claimed is set, it leaves out the claim of a budget.
func (p *problem) certify(
	ctx context.Context, net *network.Network, options supnorm.Options, claimed bool,
) (*supnorm.Result, error) {
	if options.Progress = p.Certifying; p.Record {
		options.Record = new(supnorm.Recording)
	}
	if p.Budget == nil {
		return supnorm.Certify(ctx, supnorm.Problem{Network: net, Target: p.Target, Domain: p.Domain}, options)
	}
	asked := budget.Like(options)
	asked.OnlyEnclose, asked.Arithmetic = !claimed, p.Arithmetic
	return p.Budget.Certify(ctx, net, asked)
}

// claim returns what to prove. For float32 that leaves room for the rounding of the evaluation, unless
// that would take most of what is allowed, which no training is likely to mend.
func (p *problem) claim(ctx context.Context, net *network.Network) supnorm.Options {
	options := supnorm.Options{Eps: p.Eps, Threads: p.Threads}
	switch {
	case !p.Float32:
	case p.Budget != nil:
		options.Float32 = p.aim > p.limit()/2
	default:
		if allowance, err := supnorm.AllowanceIn(ctx, p.Arithmetic, p.Domain, net); err == nil && allowance.Bound != nil {
			if rest := new(big.Rat).Sub(p.Eps, allowance.Bound); rest.Cmp(allowance.Bound) > 0 {
				options.Eps = rest
			}
		}
	}
	return options
}
