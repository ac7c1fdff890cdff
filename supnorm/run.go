package supnorm

import (
	"context"
	"math/big"
	"sync"
	"time"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/internal/parallel"
	"github.com/minwidth/minwidth/internal/search"
	"github.com/minwidth/minwidth/number"
)

const progressPeriod = 250 * time.Millisecond

// run is the state of one call of Certify, which may search several boxes in turn.
type run struct {
	problem Problem
	options Options
	goal    goal
	search  *search.Search
	// recorder is nil unless a certificate is asked for.
	recorder *recorder
	// ctx ends when the run stops, for whatever reason.
	ctx    context.Context
	cancel context.CancelFunc

	// scale is the size of the target's values.
	scale      func() *big.Float
	plainBound func() *big.Float
	// mayBeUndefined voids the upper bound, and any witness at which the error is not shown to exist.
	mayBeUndefined bool

	// mu guards the rest. The domain is covered by the search's boxes, once it has begun, and the ends.
	mu    sync.Mutex
	begun bool
	ends  []*end
	// constant is the error, if algebra has shown it to be the same everywhere.
	constant *big.Rat
	// unbounded, if not nil, is an end past which the error grows without bound.
	unbounded *end
	ceiling   ceiling
	stopped   bool
	reason    Reason
}

// newRun starts a run that stops when ctx ends. The caller must call stop.
func newRun(ctx context.Context, problem Problem, options Options, rec *recorder) *run {
	r := &run{problem: problem, options: options, goal: goal{eps: options.Eps, tol: options.Tol}, recorder: rec}
	r.ctx, r.cancel = context.WithCancel(ctx)
	r.scale = sync.OnceValue(problem.targetScale)
	r.plainBound = sync.OnceValue(problem.direct().PlainBound)
	r.ceiling.upper = infinity()
	goal := search.Goal{AtMost: options.Eps, Hopeless: r.hopeless}
	if r.goal.wantsTolerance() {
		goal.Margin = r.margin
	}
	r.search = search.New(problem.direct().Objective(), goal, search.Options{
		Threads: options.Threads, QueueBytes: options.QueueBytes, BigOnly: options.BigOnly,
		Record: rec != nil, NonNegative: true, PointsOnly: options.pointsOnly,
	})
	return r
}

// margin counts an error below the negligible as too small to be worth enclosing.
func (r *run) margin(lower *big.Float) *big.Float {
	if lower.Sign() == 0 {
		return r.negligible()
	}
	return r.goal.margin(lower)
}

// stop ends the run. The first reason stands; an empty one means that the goal is met.
func (r *run) stop(reason Reason) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.stopped {
		r.stopped, r.reason = true, cutoff.Why(r.ctx.Err(), reason)
		r.cancel()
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

// open adds a box, on which the error is at most upper. It needs the lock.
func (r *run) open(sides []expr.Side, upper *big.Float) {
	start := search.Start{Upper: upper}
	if r.recorder != nil {
		start = r.startOf(sides)
	}
	r.search.Open(sides, start)
	r.begun = true
}

func (r *run) searchBox() {
	r.mu.Lock()
	r.open(r.problem.Domain.Sides, infinity())
	r.mu.Unlock()
	r.complete()
}

// complete returns when every cell is closed or the run has stopped.
func (r *run) complete() {
	if r.search.Explore(r.ctx) {
		r.await(r.tryConstant)
	}
	r.await(r.tryPlainBound)
	r.runInTurns()
	if reason, stopped := r.search.Stopped(); stopped {
		r.stop(reason)
	}
}

// runInTurns runs the search to its end, unless the options stop it between two turns.
func (r *run) runInTurns() {
	const shortestTurn, share = search.Patience / 32, 4
	if r.options.goOn == nil {
		r.search.Run(r.ctx, search.Unlimited)
		return
	}
	for work := search.Work(0); !r.search.Run(r.ctx, max(shortestTurn, work/share)) && r.ctx.Err() == nil; {
		if work = r.search.Bounds().Work; !r.options.goOn(work, r.search.Lower()) {
			r.stop(ReasonWorkLimit)
		}
	}
}

// tryConstant asks algebra whether the error is the same everywhere.
func (r *run) tryConstant() {
	constant := r.problem.direct().ConstantError(r.ctx)
	if constant == nil {
		return
	}
	r.mu.Lock()
	r.constant = constant
	r.mu.Unlock()
	r.search.Cap(up(r.goal.bits() + 128).SetRat(constant))
	if r.search.Lower() != nil {
		r.stop("")
	}
}

// lower is 0 until a point of the domain is found.
func (r *run) lower() *big.Float { return nonNegative(r.search.Lower()) }

func nonNegative(x *big.Float) *big.Float {
	if x == nil || x.Sign() <= 0 {
		return new(big.Float)
	}
	return x
}

// upper bounds the error, given the search's bounds. It needs the lock.
func (r *run) upper(found search.Bounds) (upper *big.Float, withinEps bool) {
	if r.mayBeUndefined {
		return infinity(), false
	}
	upper, withinEps = nonNegative(found.Upper), found.Proved
	for _, e := range r.ends {
		upper, withinEps = number.Max(upper, e.tail.Upper), withinEps && e.within(r.goal.eps)
	}
	return upper, withinEps
}

// reportProgress does so until the run stops. The function that it returns stops the run, and waits
// for the last report.
func (r *run) reportProgress() (finish func()) {
	if r.options.Progress == nil {
		return func() { r.stop("") }
	}
	done := parallel.Go(func() {
		ticker := time.NewTicker(progressPeriod)
		defer ticker.Stop()
		for {
			select {
			case <-r.ctx.Done():
				return
			case <-ticker.C:
			}
			r.mu.Lock()
			found := r.search.Bounds()
			upper, _ := r.upper(found)
			r.mu.Unlock()
			r.options.Progress(Progress{Lower: nonNegative(found.Lower), Upper: upper, Boxes: found.Cells, Open: found.Open})
		}
	})
	return func() {
		r.stop("")
		<-done
	}
}
