package budget

import (
	"cmp"
	"context"
	"math/big"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/claims"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/supnorm"
)

// Options say what is asked of a network. Without a Tol, the work stops once the claims are decided.
type Options struct {
	// Tol, if set, asks for each output's error to be enclosed, as in [supnorm.Options]. The rest are those of
	// the proof of the claims.
	claims.Options
	// OnlyEnclose leaves the claims out.
	OnlyEnclose bool
}

// Like returns the options that match those of a sup norm. It ignores their Eps.
func Like(o supnorm.Options) Options {
	like := claims.Options{Tol: o.Tol, Float32: o.Float32, Threads: o.Threads, Record: o.Record != nil}
	like.Arithmetic = o.Arithmetic
	if o.Progress != nil {
		like.Progress = func(p claims.Progress) {
			o.Progress(supnorm.Progress{Lower: new(big.Float), Upper: new(big.Float).SetInf(false), Boxes: p.Boxes})
		}
	}
	return Options{Options: like}
}

// Certify decides whether a network meets the budget, and bounds its error. The result has Outputs and,
// if one is recorded, Claims for a certificate. Errors, and the end of ctx, are as in [claims.Prove].
func (b *Budget) Certify(ctx context.Context, net graph.Function, options Options) (*supnorm.Result, error) {
	claimed := b.HasClaim() && !options.OnlyEnclose
	enclosed := options.Tol != nil || !claimed
	// A range is at most twice as long as the largest error.
	options.Tol = new(big.Rat).Mul(cmp.Or(options.Tol, certificate.DefaultTol()), big.NewRat(1, 2))
	source := b.about(net, claimed, enclosed)
	s, err := source.Compile(context.WithoutCancel(ctx), nil)
	if err != nil {
		return nil, err
	}
	proof, err := claims.Prove(ctx, source, s, options.Options)
	if err != nil {
		return nil, err
	}
	result := &supnorm.Result{
		Verdict: proof.Verdict, Boxes: proof.Boxes, Claims: proof.Certificate,
		Method: "branch and bound for each output", Allowance: largestAllowance(proof.Allowances),
	}
	if result.Allowance != nil {
		result.Allowance.Arithmetic = options.Arithmetic
	}
	ctx, cancel := cutoff.Grace(ctx)
	defer cancel()
	found := &findings{Budget: b, spec: s, proof: proof}
	for k := range s.Errors {
		output := found.output(ctx, k)
		result.Outputs, result.Reason = append(result.Outputs, output), cmp.Or(result.Reason, output.Reason)
	}
	summarize(result, enclosed)
	return result, nil
}

// summarize gives a result the bounds of its outputs together. A refutation supplies the witness, unless the
// bounds are to be close.
func summarize(r *supnorm.Result, enclosed bool) {
	shown, upper := r.Outputs[0], new(big.Rat)
	r.WorstOutput = 1
	for k, output := range r.Outputs {
		isWorse := output.Lower.Cmp(shown.Lower) > 0
		if fails := output.Failure != nil; !enclosed && fails != (shown.Failure != nil) {
			isWorse = fails
		}
		if isWorse {
			shown, r.WorstOutput = output, k+1
		}
		if upper != nil && (output.Upper == nil || output.Upper.Cmp(upper) > 0) {
			upper = output.Upper
		}
	}
	const prec = 128
	r.Lower, r.Witness = new(big.Float).SetPrec(prec).SetMode(big.ToNegativeInf).SetRat(shown.Lower), shown.Witness
	if r.Upper = new(big.Float).SetInf(false); upper != nil {
		r.Upper.SetPrec(prec).SetMode(big.ToPositiveInf).SetRat(upper)
	}
}

// largestAllowance returns nil if there are none.
func largestAllowance(texts []string) (largest *supnorm.Allowance) {
	for _, text := range texts {
		bound, err := number.ParseRat(text)
		if err != nil {
			return new(supnorm.Allowance)
		}
		if largest == nil || bound.Cmp(largest.Bound) > 0 {
			largest = &supnorm.Allowance{Bound: bound}
		}
	}
	return largest
}
