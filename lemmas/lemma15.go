package lemmas

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/certificate/fit"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/number"
)

// Request asks how close a network of width 1 with Depth hidden layers of LeakyReLU_Slope can
// get to LeakyReLU_TargetSlope on an interval.
type Request struct {
	Slope, TargetSlope *big.Rat
	Domain             *expr.Domain
	Depth              int
	Eps                *big.Rat // claims distance ≥ Eps; nil claims distance > 0
	Tol                *big.Rat // an enclosure is at most this wide, relatively, and at most 1e-12; may be nil
}

// PaperRequest returns the problem of Lemma 15 itself.
func PaperRequest() Request {
	lo, hi := expr.FromInt(-1), expr.FromInt(1)
	return Request{
		Slope: big.NewRat(1, 10), TargetSlope: big.NewRat(1, 5), Depth: 1,
		Domain: &expr.Domain{Sides: []expr.Side{{Lo: &lo, Hi: &hi}}},
	}
}

// Result holds bounds on the least distance that have passed [fit.Check].
type Result struct {
	Verdict      certificate.Verdict
	Lower, Upper *fit.Surd // nil is infinite
	Reason       Reason    // why the bounds are further apart than the tolerance, if they are
	Claim        fit.Claim
	Proof        fit.Proof
	Problem      *fit.Problem

	// Layers and Network are the best network found, which is at the distance Upper.
	Layers  []fit.Layer
	Network *network.Network
	// Errors is the graph of network minus target: its corners, and any finite ends.
	Errors []fit.Vertex
}

// Exact reports whether the bounds meet.
func (r *Result) Exact() bool { return r.Claim.Lower == r.Claim.Upper }

// Alternation returns the corners where the error has its greatest size, unless that is 0 or infinite.
// If the bounds do not meet, sizes count as equal within a relative 1e-12.
func (r *Result) Alternation() (points []fit.Vertex) {
	if r.Upper == nil || r.Upper.Sign() == 0 {
		return nil
	}
	peak := *r.Upper
	if !r.Exact() {
		peak = peak.Sub(peak.Quo(fit.Int(1e12)))
	}
	for _, v := range r.Errors {
		if v.Y.Abs().Cmp(peak) >= 0 {
			points = append(points, v)
		}
	}
	return points
}

// Lemma15 finds the least distance and proves it. If ctx ends first, the lower bound is 0.
func Lemma15(ctx context.Context, request Request) (*Result, error) {
	p, err := fit.NewProblem(request.Slope, request.TargetSlope, request.Domain, request.Depth)
	if err != nil {
		return nil, err
	}
	tol := big.NewRat(1, 1e12)
	if request.Tol != nil && request.Tol.Cmp(tol) < 0 {
		tol = request.Tol
	}
	prec := number.ToleranceBits(tol) + 63
	if request.Eps != nil {
		prec = max(prec, min(request.Eps.Num().BitLen()+64, interval.MaxPrec))
	}
	zero := fit.Int(0)
	r := &Result{Problem: p, Lower: &zero}
	s, bounded := minimise(ctx, p, prec)
	r.Layers = bestNetwork(ctx, p, s)
	// The witness is quick to measure and to check, and is owed even after the time is up.
	untimed := context.WithoutCancel(ctx)
	if r.Upper, r.Errors, err = p.Distance(untimed, r.Layers); err != nil {
		return nil, err
	}
	if bounded && ctx.Err() == nil {
		r.Lower, r.Proof.Cells = s.lowerBound(ctx, r.Upper, request.Eps, tol)
	}
	r.Proof.Witness = witnessText(r.Layers)
	r.Claim = fit.Claim{
		Slope: number.FormatRat(p.Slope), TargetSlope: number.FormatRat(p.TargetSlope),
		Interval: request.Domain.String(), Depth: p.Depth, Lower: extendedText(r.Lower), Upper: extendedText(r.Upper),
	}
	if err = fit.Check(ctx, r.Claim, r.Proof); err != nil && errors.Is(err, ctx.Err()) {
		r.Lower, r.Claim.Lower, r.Proof.Cells = &zero, "0", nil
		err = fit.Check(untimed, r.Claim, r.Proof)
	}
	if err != nil {
		return nil, fmt.Errorf("internal error: the proof fails its check: %w; please report it", err)
	}
	r.judge(ctx, request.Eps, tol)
	r.Network, err = toNetwork(r.Layers, p.Slope)
	return r, err
}

// bestNetwork turns the outcome of a search, which may be nil, into a network.
func bestNetwork(ctx context.Context, p *fit.Problem, s *search) []fit.Layer {
	outer := *p
	outer.Inner = p.Outer
	switch {
	case folds(p) && p.Bends():
		return bestFolded(ctx, p)
	case !p.Bends() && outer.Bends(): // an end is too near 0 to tell its sign
		if !folds(p) {
			s, _ = minimise(ctx, &outer, 64)
		}
		return bestNetwork(ctx, &outer, s)
	}
	if s == nil || s.best.cell.Left == nil {
		return straight(p)
	}
	return s.best.polyline(p).layers(p)
}

// lowerBound proves the best of a few bounds: the least distance itself, the claim, and a short
// decimal within the tolerance.
func (s *search) lowerBound(ctx context.Context, upper *fit.Surd, eps, tol *big.Rat) (*fit.Surd, [][]fit.Step) {
	if s.best.cell.Left == nil {
		return nil, nil
	}
	least, zero := s.best.distance, fit.Int(0)
	if least.Sign() == 0 {
		return &zero, nil
	}
	rough := near(least, uint(s.prec))
	below := func(share int) *big.Rat {
		return near(fit.Rat(rough).Mul(fit.Int(1).Sub(fit.Rat(tol).Quo(fit.Int(share)))), 0)
	}
	tries := []fit.Surd{fit.Rat(number.ShortestDecimal(below(4), below(8)))}
	if eps != nil && fit.Rat(eps).Cmp(tries[0]) > 0 && fit.Rat(eps).Cmp(least) <= 0 {
		tries = append(tries, fit.Rat(eps))
	}
	if _, _, root := least.Parts(); !s.best.rough && (root == nil || upper != nil && upper.Cmp(least) == 0) {
		tries = append(tries, least)
	}
	for _, lower := range slices.Backward(tries) {
		if upper != nil {
			lower, _ = sameRoot(lower, *upper)
		}
		if proof, ok := s.prove(ctx, lower); ok {
			return &lower, proof
		}
	}
	return &zero, nil
}

// Reason says why the work ended before its goal.
type Reason = cutoff.Reason

// The reasons.
const (
	ReasonTimeLimit          = cutoff.TimeLimit
	ReasonInterrupted Reason = "interrupted"
	ReasonFolded      Reason = "a negative slope folds the line, and past one layer the bounds need not meet"
	ReasonPrecision   Reason = "the precision was exhausted"
)

func (r *Result) judge(ctx context.Context, eps, tol *big.Rat) {
	question := certificate.DistanceQuestion(eps)
	question.Tol = tol
	bounds := certificate.Bounds{
		Lower: certificate.SurdBound(r.Lower), Upper: certificate.SurdBound(r.Upper), Unbounded: r.Lower == nil,
	}
	r.Verdict = question.Verdict(bounds)
	switch {
	case question.IsAnswered(bounds):
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		r.Reason = ReasonTimeLimit
	case ctx.Err() != nil:
		r.Reason = ReasonInterrupted
	case folds(r.Problem):
		r.Reason = ReasonFolded
	default:
		r.Reason = ReasonPrecision
	}
}
