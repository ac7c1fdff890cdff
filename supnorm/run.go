package supnorm

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"runtime"
	"sync"
	"time"

	"github.com/minwidth/minwidth/internal/vector"
	"github.com/minwidth/minwidth/taylor"
)

// Why work can end before its goal.
const (
	reasonTime        = "the time limit was reached"
	reasonInterrupted = "the run was interrupted"
	reasonPrecision   = "the limit of precision was reached"
	reasonZero        = "the error is zero, or too small to enclose to a relative tolerance"
	reasonTie         = "the sup equals eps, or is too close to it to tell"
	reasonNoPoint     = "no point that meets every constraint was found"
	reasonTail        = "the error could not be bounded closely towards infinity"
	reasonFar         = "the error grows without bound, but too slowly to show a point where it exceeds eps"
)

// confirmGrace is how long a witness may take to confirm once the caller's context has ended.
const confirmGrace = time.Second

func reasonOf(ctx context.Context, otherwise string) string {
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return reasonTime
	case ctx.Err() != nil:
		return reasonInterrupted
	}
	return otherwise
}

// run is the state of one call of Certify, which may search several boxes in turn.
type run struct {
	problem Problem
	options Options
	goal    goal
	// ctx ends when the run stops, for whatever reason.
	ctx    context.Context
	cancel context.CancelFunc

	floatProblem func() *taylor.Problem[float64]
	// scale is the size of the target's values.
	scale func() *big.Float

	// mu guards the rest, and the current search's queues. wake signals new work, or the end.
	mu   sync.Mutex
	wake *sync.Cond

	bigProblems map[uint]func() *taylor.Problem[big.Float]
	// best is nil until a point of the domain is found.
	best *witness
	// The domain is covered by cells that are done with, whose bound is closed, by the current
	// search, and by the infinite ends.
	closed  *big.Float
	current *search
	ends    []*end
	// occupied reports that a closed cell may hold a point of the domain.
	occupied bool

	boxes     int64
	precision uint
	// constant is the error, if algebra has shown it to be the same everywhere.
	constant  *big.Rat
	unbounded bool
	// distrustTiers voids a lower bound that is not confirmed, as the target may be undefined there.
	distrustTiers bool
	stopped       bool
	reason        string
}

func newRun(problem Problem, options Options) *run {
	if options.Threads == 0 {
		options.Threads = runtime.GOMAXPROCS(0)
	}
	r := &run{
		problem: problem, options: options, goal: goal{eps: options.Eps, tol: options.Tol},
		bigProblems: map[uint]func() *taylor.Problem[big.Float]{}, closed: new(big.Float),
	}
	r.wake = sync.NewCond(&r.mu)
	r.floatProblem = compiler(problem, vector.New(vector.Best()))
	r.scale = sync.OnceValue(problem.targetScale)
	return r
}

// compiler compiles on first use, and once.
func compiler[T any](p Problem, arithmetic taylor.Arithmetic[T]) func() *taylor.Problem[T] {
	return sync.OnceValue(func() *taylor.Problem[T] { return taylor.Compile(arithmetic, p.Network, p.Target, p.Domain.Where) })
}

// stop ends the run. The first reason stands; an empty one means that the goal is met.
func (r *run) stop(reason string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stopLocked(reason)
}

func (r *run) stopLocked(reason string) {
	if !r.stopped {
		r.stopped, r.reason = true, reason
		r.cancel()
		r.wake.Broadcast()
	}
}

// await does a job, but returns as soon as the run stops. The job may then go on for a
// while, and must touch the run only under its lock.
func (r *run) await(job func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		job()
	}()
	select {
	case <-done:
	case <-r.ctx.Done():
	}
}

// offer keeps the witness if it is the best so far.
func (r *run) offer(w *witness) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stopped || r.best != nil && r.best.lower.Cmp(w.lower) >= 0 {
		return
	}
	r.best = w
	if !r.goal.wantsTolerance() && r.goal.exceedsEps(w.lower) {
		r.stopLocked("")
	}
}

// lower and upper need the lock.
func (r *run) lower() *big.Float {
	if r.best == nil {
		return new(big.Float)
	}
	return r.best.lower
}

func (r *run) upper() (upper *big.Float, withinEps bool) {
	upper = r.closed
	if r.current != nil {
		upper = greater(upper, r.current.upper())
	}
	withinEps = !r.goal.exceedsEps(upper)
	for _, e := range r.ends {
		upper, withinEps = greater(upper, e.tail.Upper), withinEps && e.within(r.goal.eps)
	}
	return upper, withinEps
}

// threshold is the bound at or below which a cell can be closed. Until a point of the
// domain is found, no cell can.
func (r *run) threshold(best *witness, prec uint) *big.Float {
	if best == nil {
		return big.NewFloat(-1)
	}
	var floor *big.Float
	if best.lower.Sign() == 0 {
		floor = r.negligible()
	}
	return r.goal.threshold(best.lower, floor, prec)
}

// result ends the run.
func (r *run) result(ctx context.Context) (*Result, error) {
	r.mu.Lock()
	empty := !r.stopped && r.best == nil && !r.occupied // an end that is not outside has stopped the run
	r.stopLocked(r.reason)
	upper, withinEps := r.upper()
	result := &Result{Lower: new(big.Float), Upper: upper, Boxes: r.boxes, Method: r.method(), Unbounded: r.unbounded}
	best, reason, constant := r.best, r.reason, r.constant
	r.mu.Unlock()
	if empty {
		return nil, ErrEmptyDomain
	}

	if best != nil {
		grace, cancel := context.WithCancel(context.WithoutCancel(ctx))
		defer cancel()
		defer context.AfterFunc(ctx, func() { time.AfterFunc(confirmGrace, cancel) })()
		confirmed, contradicted := best.confirm(grace, r.problem, r.goal)
		switch {
		case confirmed != nil:
			result.Lower, result.Witness = confirmed.lower, confirmed.confirmed
		case contradicted:
			return nil, errInconsistent
		case !r.distrustTiers:
			if point := best.pointIn(r.problem.Domain, 0); point != nil {
				result.Lower, result.Witness = best.lower, point
			}
		}
	}
	if constant != nil && result.Witness != nil {
		return exactResult(r.goal, constant, result.Witness, "algebra: the network minus the target is constant"), nil
	}
	if result.Lower.Cmp(upper) > 0 {
		return nil, errInconsistent
	}
	result.Verdict = r.goal.verdict(result.Lower, upper, withinEps)
	if result.Verdict == Undecided || upper.IsInf() {
		if plain := r.problem.plainBound(); plain.Cmp(upper) < 0 && !r.distrustTiers {
			upper, result.Upper = plain, plain
			result.Verdict = r.goal.verdict(result.Lower, upper, !r.goal.exceedsEps(upper))
		}
	}
	if result.Witness == nil {
		result.Verdict = Undecided // a mistyped constraint must not yield a proof
	}
	tight := result.Unbounded || r.goal.isTight(result.Lower, upper)
	if result.Unbounded && r.goal.eps == nil && result.Witness != nil {
		result.Verdict = Enclosed
	}
	if result.Verdict == Undecided || r.goal.wantsTolerance() && !tight {
		result.Reason = reason
		if reason == "" {
			result.Reason = r.shortfall(result)
		}
	}
	return result, nil
}

var errInconsistent = errors.New("internal error: two bounds contradict each other, so none is given; please report this problem")

// shortfall explains a search that ran to its end without meeting the goal.
func (r *run) shortfall(result *Result) string {
	switch {
	case result.Unbounded:
		return reasonFar
	case result.Witness == nil:
		return reasonNoPoint
	case result.Lower.Sign() == 0 && !result.Upper.IsInf():
		return reasonZero
	}
	return reasonPrecision
}

func (r *run) method() string {
	var method string
	switch {
	case r.precision == 0:
		method = "interval arithmetic"
	case r.precision == floatPrecision:
		method = "Taylor models in float64 with bounded rounding"
	case r.options.BigOnly:
		method = fmt.Sprintf("Taylor models in big floats of up to %d bits", r.precision)
	default:
		method = fmt.Sprintf("Taylor models in float64, then in big floats of up to %d bits", r.precision)
	}
	if len(r.ends) > 0 {
		method += ", and asymptotes towards infinity"
	}
	return method
}
