package supnorm

import (
	"cmp"
	"context"
	"math/big"
	"runtime"
	"sync"

	"github.com/minwidth/minwidth/internal/parallel"
	"github.com/minwidth/minwidth/internal/vector"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/taylor"
)

// Why work can end before its goal.
const (
	reasonPrecision = ReasonPrecision
	reasonZero      = ReasonTooSmall
	reasonTie       = ReasonTie
	reasonTail      = ReasonTail
	reasonRecord    = ReasonCertificateFull
	reasonFar       = ReasonSlowGrowth
)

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
	scale      func() *big.Float
	plainBound func() *big.Float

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
	constant *big.Rat
	// unbounded, if not nil, is an end past which the error grows without bound.
	unbounded *end
	ceiling   ceiling
	// recorder is nil unless a certificate is asked for.
	recorder *recorder
	// distrustTiers voids a lower bound that is not confirmed, as the target may be undefined there.
	distrustTiers bool
	stopped       bool
	reason        Reason
}

func newRun(problem Problem, options Options) *run {
	if options.Threads == 0 {
		options.Threads = runtime.GOMAXPROCS(0)
	}
	if options.Record != nil {
		options.QueueBytes = cmp.Or(options.QueueBytes, recordedQueueBytes)
	}
	options.QueueBytes = cmp.Or(options.QueueBytes, queueBytes)
	r := &run{
		problem: problem, options: options, goal: goal{eps: options.Eps, tol: options.Tol},
		bigProblems: map[uint]func() *taylor.Problem[big.Float]{}, closed: new(big.Float),
	}
	r.wake = sync.NewCond(&r.mu)
	r.floatProblem = compiler(problem, vector.New(vector.Best()))
	r.scale = sync.OnceValue(problem.targetScale)
	r.plainBound = sync.OnceValue(problem.direct().PlainBound)
	r.ceiling.upper = infinity()
	return r
}

// compiler compiles on first use, and once.
func compiler[T any](p Problem, arithmetic taylor.Arithmetic[T]) func() *taylor.Problem[T] {
	return sync.OnceValue(func() *taylor.Problem[T] { return taylor.Compile(arithmetic, p.direct().Objective()) })
}

// stop ends the run. The first reason stands; an empty one means that the goal is met.
func (r *run) stop(reason Reason) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stopLocked(reason)
}

func (r *run) stopLocked(reason Reason) {
	if !r.stopped {
		r.stopped, r.reason = true, reason
		r.cancel()
		r.wake.Broadcast()
	}
}

// await does a job, but returns as soon as the run stops. The job may then go on for a
// while, and must touch the run only under its lock.
func (r *run) await(job func()) {
	select {
	case <-parallel.Go(job):
	case <-r.ctx.Done():
	}
}

// offer keeps the witness if it is the best so far. A confirmed one counts even once the run
// has stopped: without its witness, a resumed run would reopen every closed cell.
func (r *run) offer(w *witness) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stopped && w.confirmed == nil || r.best != nil && r.best.lower.Cmp(w.lower) >= 0 {
		return
	}
	r.best = w
	if !r.goal.wantsTolerance() && r.goal.exceedsEps(w.lower) || r.ceilingSuffices() {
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
		upper = number.Max(upper, r.current.upper())
	}
	withinEps = !r.goal.exceedsEps(upper)
	for _, e := range r.ends {
		upper, withinEps = number.Max(upper, e.tail.Upper), withinEps && e.within(r.goal.eps)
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
