package rocq

import (
	"cmp"
	"context"
	"errors"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/certificate/fit"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/number"
)

// A bound that is a surd is weakened at its boundDigits-th digit. Weights and cuts are rounded far
// beyond that, so that the weaker bound absorbs the change.
const (
	boundDigits  = 12
	weightDigits = 30
	surdBits     = 256
)

// leastDistance is what templates/fit.v needs.
type leastDistance struct {
	Slope, TargetSlope, Lo, Hi *term
	// Lower is nil if the bound is not positive.
	Lower, Upper *term
	Weights      []*term
	// Cuts are the overall slopes at which the certificate changes its rule.
	Cuts []*term
}

func exportFit(ctx context.Context, file *certificate.File, report *certificate.FitReport) (*Theorem, error) {
	var claim certificate.FitClaim
	var proof fit.Proof
	errFile := file.Decode(&claim, &proof)
	slope, errSlope := number.ParseRat(claim.Slope)
	targetSlope, errTarget := number.ParseRat(claim.TargetSlope)
	domain, errDomain := expr.ParseDomain(claim.Interval)
	if err := cmp.Or(errFile, errSlope, errTarget, errDomain); err != nil {
		return nil, err
	}
	problem, err := fit.NewProblem(slope, targetSlope, domain, claim.Depth)
	switch side := domain.Sides[0]; {
	case err != nil:
		return nil, err
	case claim.Depth != 1:
		return nil, errors.New("the least distance is proved at depth 1 only")
	case !domain.Bounded() || !side.Lo.IsRational() || !side.Hi.IsRational():
		return nil, errors.New("the least distance is proved only on an interval with finite, rational ends")
	case report.Lower == nil || report.Upper == nil:
		return nil, errors.New("the certificate has an infinite bound")
	}
	d := leastDistance{
		Slope: literal(slope), TargetSlope: literal(targetSlope),
		Lo: literal(problem.Outer.Lo), Hi: literal(problem.Outer.Hi),
	}
	theorem := &Theorem{States: []string{"the distance of the best network"}}
	weakened, err := d.setWitness(ctx, problem, proof.Witness, *report.Upper)
	if err != nil {
		return nil, err
	}
	if report.Lower.Sign() > 0 {
		lower, exact := rounded(*report.Lower, boundDigits, false)
		d.Lower, d.Cuts, weakened = literal(lower), cutsOf(proof), weakened || !exact
		theorem.States = append(theorem.States, "the lower bound, for all real weights")
	}
	if weakened {
		theorem.Omits = []string{"the exact bounds, which involve a square root (rationals just outside them are proved)"}
	}
	return theorem.render("fit.v", d)
}

// setWitness reports whether rounding the weights, or the bound, made the bound weaker.
func (d *leastDistance) setWitness(
	ctx context.Context, problem *fit.Problem, witness [][2]string, upper fit.Surd,
) (weakened bool, err error) {
	var layers []fit.Layer
	for _, texts := range witness {
		var pair [2]fit.Surd
		for i, text := range texts {
			weight, err := fit.ParseSurd(text)
			if err != nil {
				return false, err
			}
			r, _ := rounded(weight, weightDigits, false)
			pair[i], d.Weights = fit.Rat(r), append(d.Weights, literal(r))
		}
		layers = append(layers, fit.Layer{Weight: pair[0], Bias: pair[1]})
	}
	distance, _, err := problem.Distance(ctx, layers)
	if err != nil {
		return false, err
	}
	bound, exact := rounded(upper, boundDigits, true)
	if distance.Cmp(fit.Rat(bound)) > 0 {
		bound, _ = rounded(*distance, boundDigits, true)
		exact = false
	}
	d.Upper = literal(bound)
	return !exact, nil
}

func cutsOf(proof fit.Proof) (cuts []*term) {
	for _, step := range slices.Concat(proof.Cells...) {
		if to, err := fit.ParseSurd(step.To); err == nil { // any other is infinite
			r, _ := rounded(to, weightDigits, false)
			cuts = append(cuts, literal(r))
		}
	}
	slices.SortFunc(cuts, func(a, b *term) int { return a.value.Cmp(b.value) })
	return slices.CompactFunc(cuts, func(a, b *term) bool { return a.Text == b.Text })
}

// rounded returns x if it is rational, and otherwise a decimal above or below it.
func rounded(x fit.Surd, digits int, up bool) (r *big.Rat, exact bool) {
	if a, b, _ := x.Parts(); b == nil || b.Sign() == 0 {
		return cmp.Or(a, new(big.Rat)), true
	}
	text := number.FormatDown(x.Enclose(surdBits).Lo(), digits)
	if up {
		text = number.FormatUp(x.Enclose(surdBits).Hi(), digits)
	}
	r, _ = new(big.Rat).SetString(text)
	return r, false
}
