package search

import (
	"cmp"
	"context"
	"math"
	"math/big"
	"runtime"
	"sync"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/internal/parallel"
	"github.com/minwidth/minwidth/internal/proof/direct"
	"github.com/minwidth/minwidth/internal/vector"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/taylor"
)

// Options say how a search runs. The zero value uses Taylor models on all cores.
type Options struct {
	// Threads limits the goroutines at work; 0 means one for each core.
	Threads int
	// QueueBytes is about the memory of waiting cells past which the search goes depth first.
	// With 0, the whole search stays under 1 GiB.
	QueueBytes int
	// BigOnly lets no bound rest on float64 arithmetic.
	BigOnly bool
	// Record keeps the tree, for a certificate.
	Record bool
	// Brisk is for a search that is one of many, and most likely short. It climbs to its first witness
	// on cheaper models. In few variables it also takes fewer samples, shorter climbs and shorter batches.
	Brisk bool
	// NonNegative says that the excess is nowhere negative, as a distance is not.
	NonNegative bool
	// PointsOnly rules out a witness that is known only to lie on a segment.
	PointsOnly bool
	// BoundsFirst lets [Search.Run] bound the whole box before it looks for a witness, which it then
	// may never do. It is for claims that are often easy.
	BoundsFirst bool
	// Roundings, if set, are shared with other searches about the same network.
	Roundings *taylor.Roundings
	// Atlas, if set, is shared with another search of the same graph and box.
	Atlas *Atlas
	// Float and Big, if set, take the place of Taylor models in their arithmetic. If Float's bounders
	// are also evaluators, the problem needs no graph, and then cells stay in float64.
	Float *taylor.Method[float64]
	Big   func(prec uint) taylor.Method[big.Float]
}

// Work measures effort. It is counted, never timed, and a unit takes about a nanosecond on one core.
type Work float64

// Unlimited lets [Search.Run] go on to the end.
const Unlimited = Work(math.MaxFloat64)

// Search is a branch and bound that can be run in turns. [Search.Open], [Search.Explore],
// [Search.Run] and [Search.SetGoal] are for one goroutine; the other methods can be called at any time.
type Search struct {
	problem *graph.Problem
	options Options
	shape   shape
	// prover is nil if the problem has no graph.
	prover func() *direct.Prover
	// relaxation returns nil if the problem has none.
	relaxation func() *taylor.Method[float64]
	// compilations has what [compiled] returns for each precision.
	compilations sync.Map
	// idle is closed when the goroutines of the latest turn have returned.
	idle <-chan struct{}

	// mu guards the rest, and the boxes. wake signals new work, or the end.
	mu   sync.Mutex
	wake *sync.Cond
	// ctx ends with the turn.
	ctx    context.Context
	cancel context.CancelFunc

	goal Goal
	// ceiling is an upper bound of the caller's.
	ceiling *big.Float
	// best is nil until a point of the domain is found.
	best *witness
	// boxes are done with, except the last.
	boxes []*box
	// record is nil unless it is asked for.
	record *record

	cells     int64
	precision uint
	relaxed   bool
	// work has been done so far, and the turn ends at allowed.
	work, allowed Work
	patience      patience
	// stopped says that the goal is met, or else given up for the reason.
	stopped bool
	reason  cutoff.Reason
}

// New prepares a search. Its box must be bounded, and have a side that is not flat.
func New(problem *graph.Problem, goal Goal, options Options) *Search {
	options.Threads = cmp.Or(options.Threads, runtime.GOMAXPROCS(0))
	s := &Search{problem: problem, goal: goal, ceiling: infinity()}
	if options.Record {
		s.record = newRecord()
		options.QueueBytes = cmp.Or(options.QueueBytes, recordedQueueBytes)
	}
	options.QueueBytes = cmp.Or(options.QueueBytes, queueBytes)
	s.options, s.wake, s.cancel = options, sync.NewCond(&s.mu), func() {}
	if problem.Graph != nil {
		s.shape = shapeOf(problem)
		s.prover = sync.OnceValue(func() *direct.Prover { return direct.New(problem) })
		s.relaxation = sync.OnceValue(func() *taylor.Method[float64] {
			if relaxation, ok := taylor.Relax(vector.New(vector.Best()), problem); ok {
				return new(relaxation.Method(relaxationLanes))
			}
			return nil
		})
	}
	return s
}

// compiled returns a function that compiles the problem on first use, and once for each precision. No field of
// a search has its type, or Go would generate all of package taylor again wherever a search is held.
func compiled[T any](s *Search, arithmetic taylor.Arithmetic[T]) func() *taylor.Problem[T] {
	var shared *taylor.Roundings
	if arithmetic.Precision() == floatPrecision {
		shared = s.options.Roundings
	}
	compile, _ := s.compilations.LoadOrStore(arithmetic.Precision(),
		sync.OnceValue(func() *taylor.Problem[T] { return taylor.CompileSharing(arithmetic, s.problem, shared) }))
	return compile.(func() *taylor.Problem[T])
}

// Open adds a box to the search, once those before it are done with. A search that is run with no
// box takes that of its problem.
func (s *Search) Open(sides []expr.Side, start Start) {
	s.awaitIdle(context.Background())
	s.mu.Lock()
	defer s.mu.Unlock()
	s.boxes = append(s.boxes, newBox(s, sides, start))
}

// current returns the last box.
func (s *Search) current() *box {
	if len(s.boxes) == 0 {
		s.Open(s.problem.Sides, Start{})
	}
	return s.boxes[len(s.boxes)-1]
}

// Explore looks for a witness in the last box, and reports whether the excess seemed the same
// everywhere. [Search.Run] begins with this, unless the caller has done it.
func (s *Search) Explore(ctx context.Context) (level bool) {
	b := s.current()
	seemsLevel := make(chan bool, 1)
	s.takeTurn(ctx, Unlimited, func() { seemsLevel <- b.seed() })
	return len(seemsLevel) > 0 && <-seemsLevel
}

// Run searches until it is done, ctx ends, or about that much more work is spent. It reports whether
// it is done: the goal is met, or it is out of reach. Otherwise it can be
// run again.
func (s *Search) Run(ctx context.Context, work Work) (done bool) {
	b := s.current()
	s.takeTurn(ctx, work, func() {
		if !b.seeded && (!s.options.BoundsFirst || !b.closesAtOnce()) {
			b.seed()
		}
		s.mu.Lock()
		b.rereadGoal()
		b.issue()
		s.mu.Unlock()
		parallel.Threads(s.options.Threads, b.run)
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stopped || b.isDone()
}

// takeTurn does a job, but returns as soon as ctx ends or the search stops. The job may then go on
// for a few batches.
func (s *Search) takeTurn(ctx context.Context, work Work, job func()) {
	if !s.awaitIdle(ctx) {
		return
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s.mu.Lock()
	s.ctx, s.cancel, s.allowed = ctx, cancel, s.work+work
	s.stopIfSettled()
	stopped := s.stopped
	s.mu.Unlock()
	if !stopped {
		b := s.current()
		s.idle = parallel.Go(func() {
			job()
			for _, t := range b.tiers {
				t.releaseBuffers()
			}
		})
		s.awaitIdle(ctx)
	}
}

func (s *Search) awaitIdle(ctx context.Context) bool {
	if s.idle != nil {
		select {
		case <-s.idle:
		case <-ctx.Done():
		}
	}
	return ctx.Err() == nil
}

// SetGoal changes the goal between turns. If cells were closed that the new goal would leave open,
// they are opened again: from the tree if there is a record, and otherwise by starting the box
// afresh. So a margin is best tightened in large steps. The search must have only one box.
func (s *Search) SetGoal(goal Goal) {
	b := s.current()
	s.awaitIdle(context.Background())
	s.mu.Lock()
	defer s.mu.Unlock()
	closed := b.closedUpper()
	s.goal, s.stopped, s.reason, s.patience = goal, false, "", patience{}
	if !b.tied && s.accepts(closed) {
		return
	}
	start := Start{Upper: s.bounds().Upper}
	if s.record != nil {
		proof := s.proof()
		start = Start{Tree: proof.Trees[0].Tree, Settings: proof.Settings, Closed: closed, Bounded: proof.Bounded}
		s.record = newRecord()
	}
	s.boxes[0] = newBox(s, b.sides, start)
}

// stop ends the search. The first reason stands. It needs the lock.
func (s *Search) stop(reason cutoff.Reason) {
	if !s.stopped {
		s.stopped, s.reason = true, reason
		s.cancel()
	}
}

// stopIfSettled ends the search if its goal is met whatever the open cells hold. It needs the lock.
func (s *Search) stopIfSettled() {
	if s.goal.isEndedBy(s.best) || !s.ceiling.IsInf() && s.accepts(s.ceiling) {
		s.stop("")
	}
}

// Stopped reports whether the search ended with cells to spare: it was refuted, it reached the
// caller's upper bound, or it gave up for the reason.
func (s *Search) Stopped() (reason cutoff.Reason, stopped bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.reason, s.stopped
}

// Cap tells the search of an upper bound that the caller has proved. That may end it early, but
// does not enter its own bounds.
func (s *Search) Cap(upper *big.Float) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ceiling = number.Min(s.ceiling, upper)
	s.stopIfSettled()
}

// Accepts reports whether an upper bound is good enough for the goal, given the best witness.
func (s *Search) Accepts(upper *big.Float) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.accepts(upper)
}

func (s *Search) accepts(upper *big.Float) bool { return s.goal.accepts(s.best, upper) }
