package supnorm

import (
	"fmt"
	"math/big"
	"time"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/internal/parallel"
	"github.com/minwidth/minwidth/number"
)

// Recording says how to make a certificate. The zero value makes one from scratch.
type Recording struct {
	// Resume, if set, is a certificate of the same problem, whose work is continued. Its witness
	// is evaluated again. The bounds of its cells are taken on trust, and Result.Method says so.
	// The goal may differ from the one that it was made for.
	Resume *certificate.Sup
	// Shard, unless it is zero, limits the run to one share of the domain.
	Shard Shard
	// Save, if set, is given a valid partial certificate from time to time, and never after
	// Certify has returned.
	Save func(*certificate.Sup)
}

// recorder turns the results of one call of Certify into certificates.
type recorder struct {
	Recording
	goal goal
	// claim lacks the bounds and the witness.
	claim certificate.Claim
	// past is nil unless the run resumes.
	past *past
	// trustsPast is set once the run has taken a cell's bound from past. The run's lock guards it.
	trustsPast bool
}

func newRecorder(p Problem, options Options) (*recorder, error) {
	r := &recorder{Recording: *options.Record, goal: goal{eps: options.Eps, tol: options.Tol}}
	if err := r.Shard.validate(); err != nil {
		return nil, err
	}
	statement := certificate.Statement{Against: p.Against, Finding: certificate.Finding{Lower: new(big.Rat)}}
	statement.Network, statement.Target, statement.Domain = p.Network, p.Target, p.Domain
	var err error
	if r.claim, err = statement.AsClaim(); err != nil {
		return nil, err
	}
	if r.goal.eps != nil {
		r.claim.Eps = number.FormatDecimal(r.goal.eps)
	}
	if r.goal.wantsTolerance() && r.goal.tolerance().Cmp(big.NewRat(1, 1)) < 0 {
		r.claim.Tol = number.FormatDecimal(r.goal.tolerance())
	}
	if r.Resume != nil {
		if r.past, err = recall(r.Resume, p, r.Shard); err != nil {
			return nil, fmt.Errorf("cannot resume: %w", err)
		}
	}
	return r, nil
}

// Unproved returns a certificate that claims nothing, for a run that ended before its search.
func Unproved(p Problem, options Options) (*certificate.Sup, error) {
	options.Record = new(Recording)
	r, err := newRecorder(p, options)
	if err != nil {
		return nil, err
	}
	return r.certify(nothingProved()).Certificate, nil
}

func nothingProved() *Result {
	result := &Result{Verdict: Undecided, Lower: new(big.Float), Upper: infinity()}
	result.provedBy(certificate.None)
	return result
}

// certify gives a result its certificate. A shard's result then speaks of the whole domain.
func (r *recorder) certify(result *Result) *Result {
	if r.past != nil {
		result.proof.Work.Boxes = r.Resume.Proof.Work.Boxes
	}
	c := &certificate.Sup{Claim: r.claim, Proof: result.proof}
	c.Proof.Work.Boxes += result.Boxes
	c.Claim.Lower, c.Claim.Upper = r.goal.boundsOf(result)
	c.Claim.Unbounded = result.Unbounded
	for _, coordinate := range result.Witness {
		c.Claim.Witness = append(c.Claim.Witness, coordinate.String())
	}
	for _, coordinate := range result.WitnessEnd {
		c.Claim.WitnessEnd = append(c.Claim.WitnessEnd, coordinate.String())
	}
	result.Certificate = c
	if r.Shard != (Shard{}) {
		r.Shard.confine(result)
	}
	return result
}

// boundsOf writes a result's bounds as numbers that can be read back, and that show its verdict.
func (g goal) boundsOf(result *Result) (lower, upper string) {
	if result.Exact != nil {
		text := result.Exact.RatString()
		if _, err := number.ParseRat(text); err == nil {
			return text, text
		}
	}
	for digits := int(g.bits())*3/10 + 6; ; digits *= 2 {
		lower, low := readable(number.FormatDown(result.Lower, digits), result.Lower, "0", "1e9999")
		upper, high := readable(number.FormatUp(result.Upper, digits), result.Upper, "1e-9999", "inf")
		if g.eps != nil && (result.Verdict == Proved || !g.exceedsEps(result.Upper)) && (high == nil || high.Cmp(g.eps) > 0) {
			upper, high = number.FormatDecimal(g.eps), g.eps
		}
		written := certificate.Bounds{Lower: certificate.RatBound(low), Upper: certificate.RatBound(high)}
		staysTight := !g.isTight(result.Lower, result.Upper) || g.question().IsTight(written)
		if staysTight && (result.Verdict != Refuted || low.Cmp(g.eps) > 0) || digits > int(result.Lower.Prec()) {
			return lower, upper
		}
	}
}

// readable returns the text of x and its value, which is nil if infinite. If the exponent is
// past the limit of a written number, one of the two stand-ins is used.
func readable(text string, x *big.Float, tiny, huge string) (string, *big.Rat) {
	if _, err := number.ParseRat(text); err != nil {
		if text = huge; x.Cmp(big.NewFloat(1)) < 0 {
			text = tiny
		}
	}
	value, _ := number.ParseRat(text)
	return text, value
}

const (
	// The time between saves grows with the run, and is many times what a save takes.
	firstSave, longestSaveGap = 100 * time.Millisecond, 30 * time.Second
	saveShare                 = 20
)

// saveAtIntervals hands out partial certificates until the run stops. The function that it
// returns waits for the last of them.
func (r *run) saveAtIntervals() (wait func()) {
	if r.recorder.Save == nil {
		return func() {}
	}
	done := parallel.Go(func() {
		start := time.Now()
		for gap := firstSave; ; {
			select {
			case <-r.ctx.Done():
				return
			case <-time.After(gap):
			}
			before := time.Now()
			r.save()
			gap = max(firstSave, min(time.Since(start)/2, longestSaveGap), min(saveShare*time.Since(before), 10*longestSaveGap))
		}
	})
	return func() {
		r.stop("")
		<-done
	}
}

func (r *run) save() {
	r.mu.Lock()
	begun := r.begun && (r.recorder.past == nil || len(r.recorder.past.trees) == 0)
	r.mu.Unlock()
	if !begun {
		return
	}
	// An inconsistency is left for the final result to report.
	if result, err := r.snapshot(r.ctx); err == nil {
		r.recorder.Save(r.recorder.certify(result).Certificate)
	}
}
