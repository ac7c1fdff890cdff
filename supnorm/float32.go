package supnorm

import (
	"context"
	"errors"
	"math/big"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/internal/search"
	"github.com/minwidth/minwidth/interval"
)

// refutationWork limits the search for a refutation, once the claim cannot be proved.
const refutationWork = 2 * search.Patience

// inReals encloses a sup in real arithmetic.
type inReals func(context.Context, Options) (*Result, error)

func certifyFloat32(ctx context.Context, problem Problem, options Options) (*Result, error) {
	nets := []graph.Function{problem.Network}
	if problem.Against != nil {
		nets = append(nets, problem.Against)
	}
	allowance, err := AllowanceIn(ctx, options.Arithmetic, problem.Domain, nets...)
	if err != nil {
		return nil, err
	}
	return allowance.decide(ctx, options, func(ctx context.Context, options Options) (*Result, error) {
		return Certify(ctx, problem, options)
	})
}

// decide adds the allowance to a result in real arithmetic, and to any certificate that is saved.
func (a *Allowance) decide(ctx context.Context, options Options, enclose inReals) (*Result, error) {
	options.Float32 = false
	if outer := options.Record; outer != nil {
		if outer.Shard != (Shard{}) {
			return nil, errors.New("a bound in float32 cannot be divided into shards; run it whole")
		}
		if options.Record = new(*outer); outer.Save != nil {
			options.Record.Save = func(partial *certificate.Sup) {
				if sup, err := a.certify(partial, options.Eps); err == nil { // the final one reports an error
					outer.Save(sup)
				}
			}
		}
	}
	found, err := a.proveOrRefute(ctx, options, enclose)
	if err != nil {
		return nil, err
	}
	covered := a.cover(ctx, found, options)
	if found.Certificate != nil {
		covered.Certificate, err = a.certify(found.Certificate, options.Eps)
	}
	return covered, err
}

// rest is what the allowance leaves of a claim for real arithmetic, or nil if it leaves nothing.
func (a *Allowance) rest(eps *big.Rat) *big.Rat {
	if eps == nil || a.Bound == nil || eps.Cmp(a.Bound) < 0 {
		return nil
	}
	return new(big.Rat).Sub(eps, a.Bound)
}

// proveOrRefute tries to prove the rest of the claim, and failing that to refute all of it.
func (a *Allowance) proveOrRefute(ctx context.Context, options Options, enclose inReals) (first *Result, err error) {
	inner := options
	if inner.Eps = a.rest(options.Eps); inner.Eps != nil || options.Eps == nil {
		first, err = enclose(ctx, inner)
		if err != nil || first.Verdict != Refuted || first.Finding(options).Verdict() == Refuted {
			return first, err
		}
	}
	options.goOn = func(work search.Work, _ *big.Float) bool { return work < refutationWork || cutoff.IsUnhurried(ctx) }
	again, err := enclose(ctx, options)
	if err == nil && first != nil && again.Verdict == Undecided {
		return first, nil
	}
	return again, err
}

// cover adds the allowance to a result, and judges the sum.
func (a *Allowance) cover(ctx context.Context, found *Result, options Options) *Result {
	covered := &Result{
		Lower: found.Lower, Upper: infinity(), Unbounded: found.Unbounded, Witness: found.Witness,
		WitnessEnd: found.WitnessEnd, Allowance: a, Method: found.Method, Boxes: found.Boxes,
	}
	f := found.Finding(options)
	if f.Allowance = a.Bound; a.Bound == nil {
		f.Upper = nil
	} else {
		prec := max(found.Upper.Prec(), 64)
		sum := new(big.Float).SetPrec(prec).SetMode(big.ToPositiveInf)
		covered.Upper = interval.AddRounded(sum, interval.New(prec).SetRat(a.Bound).Hi(), found.Upper)
	}
	covered.Verdict = f.Verdict()
	switch rest := a.rest(options.Eps); {
	case f.Question().IsAnswered(f.Bounds()):
	case covered.Verdict == Refuted:
		covered.Reason = cutoff.Why(ctx.Err(), found.Reason)
	case a.Bound == nil:
		covered.Reason = cutoff.Why(ctx.Err(), cutoff.Overflow)
	case options.Eps != nil && (rest == nil || f.Lower.Cmp(rest) > 0):
		covered.Reason = cutoff.Allowance
	default:
		covered.Reason = found.Reason
	}
	return covered
}

// certify turns a certificate in real arithmetic into one about float32 and eps.
func (a *Allowance) certify(inReals *certificate.Sup, eps *big.Rat) (*certificate.Sup, error) {
	sup := *inReals
	f, err := sup.Claim.Finding()
	if err != nil {
		return nil, err
	}
	f.Eps, f.Allowance, f.BothFloat32, f.ConstantRoundings = eps, a.Bound, len(a.cells) == 2, a.constantRoundings
	if f.Arithmetic = a.Arithmetic; a.Bound == nil {
		f.Upper = nil
	}
	sup.Proof.Float32 = nil
	for _, cells := range a.cells {
		sup.Proof.Float32 = append(sup.Proof.Float32, certificate.TreeOf(cells))
	}
	sup.Claim.State(f)
	return &sup, nil
}
