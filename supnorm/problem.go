package supnorm

import (
	"errors"
	"fmt"
	"math/big"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/proof/twin"
	"github.com/minwidth/minwidth/internal/search"
)

// Problem asks for the sup over Domain of the largest |Network - Target| among the outputs.
type Problem struct {
	Network graph.Function
	Target  *expr.Program
	Domain  *expr.Domain
	// Against, if set, is a second network that takes the place of Target. With more than 16 varying
	// inputs no search could finish, so the work ends once the layer-by-layer bound stops improving.
	Against graph.Function
}

// direct returns the problem with a target, which for two networks is that of their difference.
func (p Problem) direct() certificate.Problem {
	if p.Against != nil {
		return certificate.Between(p.Network, p.Against, p.Domain)
	}
	return certificate.Problem{Network: p.Network, Target: p.Target, Domain: p.Domain}
}

func (p Problem) validate() error {
	switch {
	case p.Against == nil || p.Network == nil || p.Domain == nil:
		return certificate.Problem{Network: p.Network, Target: p.Target, Domain: p.Domain}.Validate()
	case p.Target != nil:
		return errors.New("a problem has either a target or a second network")
	}
	if err := twin.Comparable(p.Network, p.Against); err != nil {
		return err
	}
	if sides, inputs := len(p.Domain.Sides), p.Network.Inputs(); sides != inputs {
		return fmt.Errorf("the domain has dimension %d, but the networks' input has dimension %d", sides, inputs)
	}
	return nil
}

// Options say when the work is done and how it runs. The zero value encloses the sup to
// a relative 1e-3 on all cores.
type Options struct {
	// Eps, if set, claims that the sup is at most Eps.
	Eps *big.Rat
	// Tol asks for Upper - Lower ≤ Tol*Upper. If it is nil, the work stops once the claim
	// is decided or, without a claim, at 1e-3.
	Tol *big.Rat
	// Float32 adds an [Allowance] to the upper bound, so that it and a proof of Eps cover the networks
	// as float32 runs them. Tol, Lower, Witness and a refutation still speak of real arithmetic.
	Float32 bool
	// Arithmetic is the run in float32 that an allowance is to cover.
	Arithmetic certificate.Arithmetic
	// Threads limits the goroutines at work; 0 means one for each core.
	Threads int
	// QueueBytes is about the memory of waiting cells past which the search goes depth first.
	// With 0, the whole search stays under 1 GiB.
	QueueBytes int
	// BigOnly lets no bound rest on float64 arithmetic.
	BigOnly bool
	// Progress, if set, is called a few times a second during long runs.
	Progress func(Progress)
	// Record, if set, asks for a certificate.
	Record *Recording

	// goOn, if set, is asked between the search's turns whether to go on. The lower bound may be nil.
	goOn func(work search.Work, lower *big.Float) bool
	// pointsOnly is for callers that have no place for a WitnessEnd.
	pointsOnly bool
}

// Progress is a snapshot of a running search. Its bounds are true.
type Progress struct {
	Lower, Upper *big.Float
	Boxes, Open  int64
}

// Verdict is the outcome of a run.
type Verdict = certificate.Verdict

// The verdicts.
const (
	Proved    = certificate.Proved    // the claim holds
	Enclosed  = certificate.Enclosed  // no claim was made, and the tolerance is met
	Refuted   = certificate.Refuted   // the error at the witness exceeds Eps
	Undecided = certificate.Undecided // the work ended first; the bounds are still true
)

// Result encloses the sup, whatever the verdict.
type Result struct {
	Verdict Verdict
	// Lower ≤ sup ≤ Upper. Upper may be +Inf.
	Lower, Upper *big.Float
	// Allowance is the part of Upper that covers float32, or nil if that was not asked for.
	Allowance *Allowance
	// Exact is the sup, when it is known to be this rational.
	Exact *big.Rat
	// Unbounded is set when the sup is proved infinite.
	Unbounded bool
	// Witness is a point of the domain where the error is at least Lower, and at least
	// Exact if that is set. It is nil only if no point of the domain was found.
	Witness []expr.Const
	// WitnessEnd is set if the witness solves an equation among the constraints, and so cannot be
	// written down. It then lies on the short segment from Witness to WitnessEnd.
	WitnessEnd []expr.Const
	// Method says in a few words how the bounds were proved.
	Method string
	// Reason says why the work ended before its goal, and is empty if it did not.
	Reason Reason
	// Boxes counts the boxes that were bounded.
	Boxes int64
	// Certificate is set if Options.Record is. Its bounds are these, rounded outward.
	Certificate *certificate.Sup

	// These are set only by package budget. WorstOutput is the number, from 1, of the output that attains Lower,
	// and Claims takes the place of Certificate.
	Outputs     []Output
	WorstOutput int
	Claims      *certificate.Claims

	proof certificate.Proof
	// atMost, if set, is an upper bound that Upper exceeds only because it is rounded.
	atMost *big.Rat
}

// provedBy names the method of the upper bound.
func (r *Result) provedBy(method certificate.Method) {
	r.proof.Method, r.Method = method, method.Description()
}
