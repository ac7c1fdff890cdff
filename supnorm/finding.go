package supnorm

import (
	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/internal/cutoff"
)

// Finding puts the bounds beside a question, which need not be the one that they answered. An
// allowance stays part of the upper bound.
func (r *Result) Finding(options Options) certificate.Finding {
	f := certificate.Finding{
		Eps: options.Eps, Tol: options.Tol, Lower: r.Exact, Upper: r.Exact, Unbounded: r.Unbounded,
		Witness: r.Witness, WitnessEnd: r.WitnessEnd,
	}
	if r.Exact == nil {
		f.Lower, f.Upper = certificate.Below(r.Lower), certificate.Above(r.Upper)
	}
	if r.atMost != nil && (f.Upper == nil || r.atMost.Cmp(f.Upper) < 0) {
		f.Upper = r.atMost
	}
	return f
}

// answers reports whether the bounds give all that was asked.
func (r *Result) answers(options Options) bool {
	f := r.Finding(options)
	return f.Question().IsAnswered(f.Bounds())
}

// judged gives bounds that were put together here their verdict, and the reason if they fall short.
func (r *Result) judged(options Options, reason cutoff.Reason) *Result {
	r.Verdict = r.Finding(options).Verdict()
	if !r.answers(options) {
		r.Reason = reason
	}
	return r
}
