package supnorm

import (
	"math/big"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// Problem asks for the sup over Domain of the largest |Network - Target| among the outputs.
type Problem struct {
	Network graph.Function
	Target  *expr.Program
	Domain  *expr.Domain
}

func (p Problem) direct() certificate.Problem { return certificate.Problem(p) }

// Options say when the work is done and how it runs. The zero value encloses the sup to
// a relative 1e-3 on all cores.
type Options struct {
	// Eps, if set, claims that the sup is at most Eps.
	Eps *big.Rat
	// Tol asks for Upper - Lower ≤ Tol*Upper. If it is nil, the work stops once the claim
	// is decided or, without a claim, at 1e-3.
	Tol *big.Rat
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
	// Exact is the sup, when it is known to be this rational.
	Exact *big.Rat
	// Unbounded is set when the sup is proved infinite.
	Unbounded bool
	// Witness is a point of the domain where the error is at least Lower, and at least
	// Exact if that is set. It is nil only if no point of the domain was found.
	Witness []expr.Const
	// Method says in a few words how the bounds were proved.
	Method string
	// Reason says why the work ended before its goal, and is empty if it did not.
	Reason Reason
	// Boxes counts the boxes that were bounded.
	Boxes int64
	// Certificate is set if Options.Record is. Its bounds are these, rounded outward.
	Certificate *certificate.Sup

	proof certificate.Proof
}

// provedBy names the method of the upper bound.
func (r *Result) provedBy(method certificate.Method) {
	r.proof.Method, r.Method = method, method.Description()
}
