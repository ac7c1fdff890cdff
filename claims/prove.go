package claims

import (
	"cmp"
	"context"
	"errors"
	"math/big"
	"runtime"
	"slices"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/claims/spec"
	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/number"
)

// ErrEmptyDomain reports that no point meets the where conditions. Any claim would hold there.
var ErrEmptyDomain = errors.New("the domain is empty: no point of the box meets every where condition")

// Options say what is asked beyond the spec, and how the work is done. The zero value will do.
type Options struct {
	// Tol is the tolerance of the ranges, as a share of their length. Nil means 1/1000.
	Tol *big.Rat
	// Float32 makes proofs and outer bounds cover the networks' outputs as float32 computes them.
	// Refutations, inner bounds and the tolerance still speak of real arithmetic.
	Float32 bool
	// Arithmetic is the run in float32 that they cover.
	Arithmetic certificate.Arithmetic
	// Threads limits the goroutines at work; 0 means one for each core.
	Threads int
	// Progress, if set, is called between turns.
	Progress func(Progress)

	// Record asks for a certificate. The fields below need it.
	Record bool
	// Resume, if set, is an earlier certificate of the same source, whose work is taken on trust.
	Resume *certificate.Claims
	// Shard, unless it is 0, limits the work to the Shard-th of Shards shares, counted from 1.
	Shard, Shards int
	// Save, if set, is given the certificate so far, now and then.
	Save func(*certificate.Claims)
}

// Progress is the state of a run.
type Progress struct {
	// Settled counts the claims and the ends of ranges that need no more work, out of Total.
	Settled, Total int
	Boxes          int64
}

// Result is the verdict on each claim, and the enclosure of each range.
type Result struct {
	*certificate.ClaimsReport
	// Findings has the bounds and witnesses for real arithmetic, as numbers.
	Findings *certificate.Findings
	// Boxes counts the boxes that were bounded, in this run and those that it resumes.
	Boxes int64
	// Certificate is nil unless it was asked for.
	Certificate *certificate.Claims
}

// Prove answers the spec that was compiled from a source. When ctx ends it returns what is known so
// far, not an error. An error means that the question is ill-posed: the domain is empty, or unbounded for a range,
// something is undefined on it, or a certificate to resume does not fit.
func Prove(ctx context.Context, source *spec.Source, s *spec.Spec, options Options) (*Result, error) {
	options.Tol = cmp.Or(options.Tol, certificate.DefaultTol())
	options.Threads = cmp.Or(options.Threads, runtime.GOMAXPROCS(0))
	if err := cmp.Or(options.validate(), validate(s, options)); err != nil {
		return nil, err
	}
	r := &run{options: options}
	if options.Record {
		if err := r.startRecord(source); err != nil {
			return nil, err
		}
	}
	var err error
	if r.real, err = r.newSheet(ctx, s); err != nil {
		return nil, err
	}
	if options.Float32 {
		if err := r.allowForFloat32(ctx, source); err != nil {
			return nil, err
		}
	}
	if err := r.resume(ctx); err != nil {
		return nil, err
	}
	if err := r.takeTurns(ctx); err != nil {
		return nil, err
	}
	return r.result(ctx)
}

func (o Options) validate() error {
	switch {
	case o.Tol.Sign() <= 0 || o.Tol.Cmp(big.NewRat(1, 1)) >= 0:
		return errors.New("the tolerance must lie strictly between 0 and 1")
	case o.Threads < 0:
		return errors.New("the number of threads must not be negative")
	case !o.Record && (o.Resume != nil || o.Shards != 0):
		return errors.New("a run that resumes, or does a shard, must record a certificate")
	}
	return validateShard(o.Shard, o.Shards)
}

func validate(s *spec.Spec, options Options) error {
	if len(s.Claims)+len(s.Ranges) == 0 {
		return errors.New("nothing is asked: add a claim or a range")
	}
	switch {
	case isBounded(s.Sides):
	case len(s.Ranges) > 0:
		return errors.New("a range needs a bounded domain: give the input finite ends, or claim a bound")
	case options.Float32:
		return errors.New("float32 needs a bounded domain: give the input finite ends")
	}
	return nil
}

// result confirms the witnesses, for which it has a moment after ctx ends.
func (r *run) result(ctx context.Context) (*Result, error) {
	stopped := cutoff.Why(ctx.Err(), "")
	ctx, cancel := cutoff.Grace(ctx)
	defer cancel()
	outcome, err := r.outcome(ctx)
	if err != nil {
		return nil, err
	}
	result := &Result{Findings: r.real.findings(), Boxes: r.boxes()}
	if result.ClaimsReport, err = outcome.Report(r.real.spec); err != nil {
		return nil, err
	}
	r.explain(result.ClaimsReport, stopped)
	if r.options.Record {
		result.Certificate = r.certificate(outcome)
	}
	return result, nil
}

func (r *run) outcome(ctx context.Context) (outcome certificate.Outcome, err error) {
	for _, t := range r.tasks() {
		if err := t.collect(ctx); err != nil {
			return outcome, r.blame(err)
		}
	}
	tol, digits := r.options.Tol, r.digits()
	outcome.Tol = number.FormatDecimal(tol)
	outcome.Answers = r.real.findings().Answers(r.real.spec, tol, digits)
	if r.claim.Float32 != nil {
		outcome.Float32 = new(*r.claim.Float32)
		outcome.Float32.Answers = nil
	}
	if r.rounded != nil {
		outcome.Float32.Answers = new(r.rounded.findings().Answers(r.rounded.spec, tol, digits))
	}
	return outcome, nil
}

// digits is the fewest that a bound is written with. A merge needs more than a reader does.
func (r *run) digits() int {
	if r.options.Shards > 1 {
		return number.DigitsFor(r.options.Tol) + 20
	}
	return number.DigitsFor(r.options.Tol)
}

// explain gives a reason to whatever is undecided.
func (r *run) explain(report *certificate.ClaimsReport, stopped cutoff.Reason) {
	reasonOf := func(tasks ...*task) (reason cutoff.Reason) {
		for _, t := range tasks {
			if reason = cmp.Or(reason, t.reason); !t.done {
				reason = cmp.Or(reason, stopped)
			}
		}
		if r.claim.Float32 != nil && r.rounded == nil {
			reason = cmp.Or(stopped, cutoff.Overflow)
		}
		if r.real.point() == nil {
			reason = cmp.Or(reason, r.real.domain.reason, stopped)
		}
		if reason == cutoff.Tie {
			return cutoff.JustHolds
		}
		return cmp.Or(reason, r.shardReason(), cutoff.Precision)
	}
	for i := range report.Claims {
		if claim := &report.Claims[i]; claim.Verdict == certificate.Undecided {
			claim.Reason = reasonOf(r.real.claims[i])
			if r.rounded != nil && r.rounded.claims[i].fails {
				claim.Reason = cutoff.ByAllowance
			} else if r.rounded != nil {
				claim.Reason = reasonOf(r.rounded.claims[i])
			}
			claim.Excess = r.real.claims[i].excess()
		}
	}
	for i := range report.Ranges {
		if of := &report.Ranges[i]; of.Verdict == certificate.Undecided {
			ends := r.real.ranges[i][:]
			if r.rounded != nil {
				ends = slices.Concat(ends, r.rounded.ranges[i][:])
			}
			of.Reason = reasonOf(ends...)
		}
	}
}
