package claims

import (
	"context"
	"math/big"
	"sync/atomic"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/claims/spec"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/internal/proof/asymptote"
	"github.com/minwidth/minwidth/internal/proof/direct"
	"github.com/minwidth/minwidth/internal/search"
	"github.com/minwidth/minwidth/taylor"
)

// queueBytes is the memory for the waiting cells of all tasks together, and leastQueueBytes for one.
const queueBytes, leastQueueBytes = 96 << 20, 256 << 10

// task is the sup of one excess: that of a claim, or of one end of a range.
type task struct {
	*sheet
	pose func() *graph.Problem
	// claim is set for a claim, and other, which is the other end, for a range.
	claim *spec.Claim
	other *task
	// atlas is shared by the ends of a range, if they have one graph.
	atlas *search.Atlas
	// twin is the same claim in the other arithmetic, if float32 is covered.
	twin *task

	// problem is set from the first turn on, and search from then until the task is done.
	problem *graph.Problem
	search  *search.Search
	// reached is the search's lower bound after its latest turn, for the other end's search to read.
	reached atomic.Pointer[big.Float]
	done    bool
	reason  cutoff.Reason

	// The rest is as it was last collected. The bounds are nil if infinite; upper and holds speak of
	// the share that cover has.
	witness, witnessEnd []expr.Const
	lower, upper        *big.Rat
	holds, fails        bool
	cover               certificate.Cover
	cells               int64
}

// isPartial reports whether other shards have some of the domain.
func (t *task) isPartial() bool { return t.cover.IsPartial() }

func (t *task) mayBeVacuous() bool {
	return t.claim != nil && (t.claim.MayBeVacuous() || !isBounded(t.spec.Sides))
}

// isContradicted reports whether the witness is above the bound. That of a share it may be.
func (t *task) isContradicted() bool {
	exceeds := t.other != nil && t.lower != nil && t.upper != nil && t.lower.Cmp(t.upper) > 0
	return !t.isPartial() && (exceeds || t.holds && t.fails)
}

func (t *task) takeTurn(ctx context.Context, work search.Work) error {
	if t == t.domain && t.point() != nil || t.twin != nil && t.isMadeNeedless() {
		t.done, t.search = true, nil
	}
	if err := t.consultRanges(ctx); err != nil || t.done {
		return err
	}
	if t.problem == nil {
		if err := t.start(ctx); err != nil || t.done {
			return err
		}
	}
	if t.search == nil { // it was stopped before it began
		return nil
	}
	if !t.search.Run(ctx, work) {
		t.reached.Store(t.search.Lower())
		t.cells = t.search.Bounds().Cells
		return nil
	}
	return t.finish(ctx)
}

// start opens the search, unless the task can be done at once. The ends of a range start together.
func (t *task) start(ctx context.Context) error {
	if t.other != nil {
		return t.startRange(ctx)
	}
	if err := t.prepare(ctx); err != nil {
		return err
	}
	return t.open()
}

// prepare makes the search, and gives it the witness of an earlier run.
func (t *task) prepare(ctx context.Context) error {
	t.problem = t.pose()
	if !t.isDefined {
		unknown, err := t.proveDefined(ctx, t.problem)
		if err != nil {
			return err
		}
		if unknown != nil {
			return t.refuteOnly(ctx, cutoff.Why(ctx.Err(), cutoff.Reason(unknown.Error())))
		}
	}
	if !isBounded(t.problem.Sides) {
		core, found := asymptote.Core(ctx, t.problem)
		if !found {
			return t.refuteOnly(ctx, cutoff.Why(ctx.Err(), cutoff.OpenTail))
		}
		t.problem = core
	}
	if len(taylor.Varying(t.problem.Sides)) == 0 {
		return t.atOnlyPoint(ctx)
	}
	t.search = t.newSearch(t.goal())
	if t.witness != nil {
		t.search.TryWitness(ctx, t.witness, t.witnessEnd)
		t.reached.Store(t.search.Lower())
	}
	return nil
}

func (t *task) open() error {
	if t.search == nil {
		return nil
	}
	start, err := t.firstCells()
	if err == nil {
		t.search.Open(t.problem.Sides, start)
	}
	return err
}

func (t *task) goal() search.Goal {
	if t.other == nil {
		return search.Goal{Holds: true, Hopeless: t.tooManyInputs()}
	}
	return search.Goal{Margin: t.margin, Hopeless: t.hopeless}
}

func (t *task) newSearch(goal search.Goal) *search.Search {
	return search.New(t.problem, goal, search.Options{
		Threads: t.options.Threads, Brisk: t.other != nil, Record: t.options.Record && t != t.domain,
		BoundsFirst: t.claim != nil, Roundings: &t.roundings, Atlas: t.atlas,
		QueueBytes: max(queueBytes/(len(t.claims)+2*len(t.ranges)), leastQueueBytes),
	})
}

// refuteOnly is for a problem that may be undefined somewhere, or fail towards infinity. Nothing bounds it from above, but a
// point at which it is defined is still a witness.
func (t *task) refuteOnly(ctx context.Context, reason cutoff.Reason) error {
	t.done, t.reason = ctx.Err() == nil, reason
	if len(taylor.Varying(t.problem.Sides)) == 0 {
		return nil
	}
	if isBounded(t.problem.Sides) {
		return t.explore(ctx)
	}
	whole := t.problem
	defer func() { t.problem = whole }()
	for _, reach := range []uint{1, 3, 6, 12, 24, 64} {
		part := *whole
		part.Sides, t.problem = []expr.Side{asymptote.Cut(whole.Sides[0], reach)}, &part
		if err := t.explore(ctx); err != nil || t.fails {
			return err
		}
	}
	return nil
}

func isBounded(sides []expr.Side) bool { return (&expr.Domain{Sides: sides}).Bounded() }

// explore samples for a witness.
func (t *task) explore(ctx context.Context) error {
	explorer := t.newSearch(t.goal())
	explorer.Explore(ctx)
	w, err := explorer.Witness(ctx)
	if w != nil {
		t.try(ctx, w.Point, w.End)
	}
	return err
}

// atOnlyPoint answers for a box that is one point.
func (t *task) atOnlyPoint(ctx context.Context) error {
	bound := direct.New(t.problem).ByIntervals(ctx, direct.Cell{Sides: t.problem.Sides})
	if bound.Outside && !t.mayBeVacuous() {
		return ErrEmptyDomain
	}
	t.done, t.reason, t.holds = ctx.Err() == nil, cutoff.Why(ctx.Err(), cutoff.Tie), bound.Outside
	if e, admitted := t.try(ctx, spec.Corner(t.problem.Sides), nil); admitted {
		if t.upper, t.holds = e.Exact, e.Holds; e.Exact == nil {
			t.upper = certificate.RatAbove(e.Upper)
		}
	}
	if t.other != nil {
		t.reason = cutoff.Why(ctx.Err(), cutoff.TooNarrow)
	}
	return nil
}

// try evaluates a witness, whose end may be nil, and keeps it if it is in the domain and the best so far.
func (t *task) try(ctx context.Context, point, end []expr.Const) (e direct.Excess, admitted bool) {
	problem := t.problem
	if problem == nil {
		problem = t.pose()
	}
	tries := 0
	e, admitted = direct.New(problem).AtWitness(ctx, point, end, t.bits(), func(e direct.Excess) bool {
		tries++
		return e.Holds || e.Fails || tries == 3
	})
	if admitted {
		t.keep(&search.Witness{Point: point, End: end, Lower: e.Lower, Exact: e.Exact, Fails: e.Fails})
	}
	return e, admitted
}

func (t *task) keep(w *search.Witness) {
	lower := w.Exact
	if lower == nil {
		lower = certificate.RatBelow(w.Lower)
	}
	fails := w.Fails && t.other == nil
	if t.witness == nil || fails && !t.fails || !t.fails && lower != nil && (t.lower == nil || lower.Cmp(t.lower) > 0) {
		t.witness, t.witnessEnd, t.lower, t.fails = w.Point, w.End, lower, fails
	}
}

// collect takes what the search has shown so far.
func (t *task) collect(ctx context.Context) error {
	if t.search == nil {
		return nil
	}
	found, proof := t.search.Snapshot()
	t.cells, t.reason, t.holds = found.Cells, found.Reason, found.Proved && !found.Refuted
	t.upper, t.cover = certificate.RatAbove(found.Upper), coverOf(proof)
	if found.Empty && !t.isPartial() && !t.mayBeVacuous() {
		return ErrEmptyDomain
	}
	if t.other == nil && !found.Refuted && !t.needsWitness(found.Proved) {
		return nil
	}
	if found.Refuted && t.claim != nil && t.spec.IsProperty() && t.failsInFloat32(ctx) {
		return nil
	}
	w, err := t.search.Witness(ctx)
	if w != nil {
		t.keep(w)
	}
	if t.isContradicted() {
		return search.ErrInconsistent
	}
	return err
}

// needsWitness is for a claim that is not refuted. A case of a property has a box of its own, and its
// witness only bounds an undecided excess. Any other serves only as a point of the domain.
func (t *task) needsWitness(proved bool) bool {
	if t.claim != nil && t.spec.IsProperty() {
		return !proved
	}
	return t.point() == nil
}

// finish collects for the last time, and lets go of the search's memory.
func (t *task) finish(ctx context.Context) error {
	grace, cancel := cutoff.Grace(ctx)
	defer cancel()
	err := t.collect(grace)
	if err == nil && t == t.domain && t.holds {
		return ErrEmptyDomain
	}
	if t.fails {
		t.cover = certificate.Cover{}
	}
	t.reached.Store(t.search.Lower())
	t.search, t.atlas, t.done = nil, nil, true
	if t.claim != nil {
		t.problem = nil
	}
	return err
}
