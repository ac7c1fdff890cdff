package budget

import (
	"cmp"
	"context"
	"math/big"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/claims"
	"github.com/minwidth/minwidth/claims/spec"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/proof/direct"
	"github.com/minwidth/minwidth/internal/search"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/supnorm"
	"github.com/minwidth/minwidth/taylor"
)

// The bounds that come without a search are computed with boundBits, and written with boundDigits.
const boundBits, boundDigits = 64, 6

// findings reads, from the proof of a budget, what is known of each output's error.
type findings struct {
	*Budget
	spec  *spec.Spec
	proof *claims.Result
	// sizes bounds each output of the spec, once that is needed.
	sizes []*big.Rat
}

func (f *findings) output(ctx context.Context, k int) (o supnorm.Output) {
	var verdicts []supnorm.Verdict
	var claim certificate.ClaimReport
	if len(f.proof.Claims) > 0 {
		claim, o.Failure = f.proof.Claims[k], f.proof.Findings.Claims[k].Witness
		o.Claim, o.Reason, verdicts = claim.Claim, claim.Reason, append(verdicts, claim.Verdict)
	}
	if len(f.proof.Ranges) > 0 {
		of := f.proof.Ranges[k]
		o.Reason, verdicts = cmp.Or(o.Reason, of.Reason), append(verdicts, of.Verdict)
		f.readRange(&o, k)
	} else {
		f.findLower(ctx, &o, k)
	}
	if o.Verdict = certificate.Overall(verdicts...); o.Upper == nil {
		o.Upper = f.plainUpper(ctx, k, claim.Verdict)
	}
	return o
}

// readRange takes the bounds from the ends of the range of output - target.
func (f *findings) readRange(o *supnorm.Output, k int) {
	of, ends := f.proof.Ranges[k], f.proof.Findings.Ranges[k]
	o.Lower, o.Witness = new(big.Rat), f.proof.Findings.Point
	if inner, err := number.ParseRat(of.Max.Lower); err == nil && inner.Sign() > 0 {
		o.Lower, o.Witness = inner, ends[spec.Max].Witness
	}
	if inner, err := number.ParseRat(of.Min.Upper); err == nil && inner.Neg(inner).Cmp(o.Lower) > 0 {
		o.Lower, o.Witness = inner, ends[spec.Min].Witness
	}
	most, errMost := number.ParseRat(of.Max.Upper)
	least, errLeast := number.ParseRat(of.Min.Lower)
	if errMost != nil || errLeast != nil { // an end is infinite
		return
	}
	if o.Upper = most; least.Neg(least).Cmp(most) > 0 {
		o.Upper = least
	}
}

// findLower measures the error where the claim fails or, without such a point, at a peak.
func (f *findings) findLower(ctx context.Context, o *supnorm.Output, k int) {
	difference := graph.Condition{Output: f.spec.Errors[k]}
	opposite := graph.Condition{Output: difference.Output, Negated: true}
	problem := f.spec.Problem(graph.AllOf(difference, opposite))
	digits := boundDigits
	if o.Witness = o.Failure; o.Witness != nil {
		digits *= 2 // a claim may fail by very little
	} else if o.Witness = peak(ctx, problem); o.Witness == nil {
		o.Witness = f.proof.Findings.Point
	}
	if o.Lower = new(big.Rat); o.Witness == nil {
		return
	}
	e := direct.New(problem).At(ctx, o.Witness, boundBits, func(direct.Excess) bool { return true })
	if lower, err := number.ParseRat(number.FormatDown(e.Lower, digits)); err == nil && lower.Sign() > 0 {
		o.Lower = lower
	}
}

// peak returns a point of the domain where the excess is large, or nil.
func peak(ctx context.Context, problem *graph.Problem) []expr.Const {
	if len(taylor.Varying(problem.Sides)) == 0 {
		return nil
	}
	margin := func(lower *big.Float) *big.Float { return new(big.Float).Mul(lower, big.NewFloat(1e-3)) }
	explorer := search.New(problem, search.Goal{Margin: margin}, search.Options{Threads: 1, NonNegative: true})
	explorer.Explore(ctx)
	if w, err := explorer.Witness(ctx); err == nil && w != nil && w.End == nil {
		return w.Point
	}
	return nil
}

// plainUpper bounds an error by its claim, if that is proved, and otherwise by interval arithmetic.
func (f *findings) plainUpper(ctx context.Context, k int, claim supnorm.Verdict) *big.Rat {
	if f.sizes == nil {
		f.sizes = magnitudes(ctx, f.spec)
	}
	switch {
	case claim == supnorm.Proved:
		return f.mostAllowed(k, f.sizes[f.spec.Target[k]])
	case f.proof.Float32:
		return nil
	}
	return f.sizes[f.spec.Errors[k]]
}

// magnitudes bounds each output of a spec on its box, wherever it is defined. Nil stands for infinity.
func magnitudes(ctx context.Context, s *spec.Spec) []*big.Rat {
	box := make([]*interval.Interval, len(s.Sides))
	for i, side := range s.Sides {
		lo, hi := side.Lo.Enclose(interval.New(boundBits)), side.Hi.Enclose(interval.New(boundBits))
		box[i] = interval.New(boundBits).Hull(lo, hi)
	}
	sizes := make([]*big.Rat, s.Graph.Outputs())
	values, _ := s.Graph.ValuesOn(ctx, box, boundBits) // there are none if ctx has ended
	for i, value := range values {
		if x := value.Enclosure; !x.IsEmpty() && x.IsBounded() {
			sizes[i], _ = number.ParseRat(number.FormatUp(x.Mag(), boundDigits)) // nil if out of range
		}
	}
	return sizes
}
