package train

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"github.com/minwidth/minwidth/train/internal/optimize"
	"github.com/minwidth/minwidth/train/internal/start"
)

var (
	field      = int(optimize.Env("FIELD", 8))
	freshSteps = int(optimize.Env("FS", 16))
	varySteps  = int(optimize.Env("VS", 8))
	patience   = int(optimize.Env("PAT", 4))
	gain       = optimize.Env("GAIN", 0.95)
)

// crew holds an optimizer for each thread, for the depth in hand.
type crew []*optimize.LM

// lmCourse runs races of Levenberg-Marquardt starts at one depth.
type lmCourse struct {
	*problem
	crew  *crew
	depth int

	starts, races int
	leader        *runner    // the head of the present line
	stale         int        // races since that line last gained much
	best          *candidate // of all lines
	pending       bool       // the leader was under the aim, and has failed when judged
}

func (l *lmCourse) spent(afterSuccess bool) bool {
	if afterSuccess {
		return l.starts >= cmp.Or(l.Starts, DefaultStarts)
	}
	return l.Starts > 0 && l.starts >= l.Starts
}

func (l *lmCourse) standing() (*candidate, int) { return l.best, l.starts }

func (l *lmCourse) optimizer(thread int) *optimize.LM {
	o := &(*l.crew)[thread]
	if *o == nil || (*o).Depth != l.depth {
		*o = optimize.NewLM(l.shape(l.depth), l.Act)
	}
	return *o
}

// round runs one race: among new starts if there is no line worth following, and otherwise among
// the leader and its variants.
func (l *lmCourse) round(ctx context.Context, neighbour *candidate) *candidate {
	if *l.crew == nil {
		*l.crew = make(crew, l.Threads)
	}
	if l.best != nil && l.Eps != nil {
		// The pool may have grown.
		l.measure(l.best, l.optimizer(0).Tape)
		l.measure(&l.leader.candidate, l.optimizer(0).Tape)
	}
	if l.pending {
		l.leader = l.race(ctx, []*runner{l.leader}, 4*freshSteps)
	} else if l.leader == nil || l.stale >= patience {
		l.leader, l.stale = l.race(ctx, l.enter(nil, neighbour), freshSteps), 0
	} else {
		before := l.leader.score
		l.leader = l.race(ctx, append(l.enter(&l.leader.candidate, neighbour), l.leader), varySteps)
		if l.stale++; l.leader.score < gain*before {
			l.stale = 0
		}
	}
	if l.best == nil || l.leader.score < l.best.score {
		l.best = l.leader.snapshot()
	}
	if l.pending = l.leader.score < l.aim; l.pending {
		return l.leader.snapshot()
	}
	return nil
}

// enter returns the starts of a race: variants of parent or, without one, new networks.
// A neighbour that is better than the parent supplies half of them.
func (l *lmCourse) enter(parent, neighbour *candidate) []*runner {
	count := field
	if l.Starts > 0 {
		count = min(count, l.Starts-l.starts)
	}
	runners := make([]*runner, count)
	for k := range runners {
		from, random := parent, l.stream(l.depth, l.starts)
		if neighbour != nil && k%2 == 0 && (parent == nil || k%4 == 0 && neighbour.score < parent.score) {
			from = neighbour
		}
		c, maker := candidate{random: random}, start.NewMaker(l.Act, &l.points[0], random)
		if from == nil {
			c.net = maker.Fresh(l.shape(l.depth))
		} else {
			c.net, c.Steps, c.history = maker.Vary(from.net, l.depth), from.Steps, slices.Clone(from.history)
		}
		runners[k] = l.newRunner(c, from)
		l.starts++
	}
	return runners
}

// race trains the runners in stages, and returns the best. Each stage keeps the better half
// and doubles the steps.
func (l *lmCourse) race(ctx context.Context, runners []*runner, steps int) *runner {
	for {
		// The first in the list to get under the aim wins, however the threads are timed.
		var first atomic.Int64
		first.Store(int64(len(runners)))
		optimize.Parallel(l.Threads, len(runners), func(thread, k int) {
			beaten := func() bool { return first.Load() < int64(k) || ctx.Err() != nil }
			if k > 0 && beaten() {
				return
			}
			l.advance(runners[k], l.optimizer(thread), steps, beaten)
			for runners[k].score < l.aim && first.Load() > int64(k) {
				if old := first.Load(); old > int64(k) {
					first.CompareAndSwap(old, int64(k))
				}
			}
		})
		if k := int(first.Load()); k < len(runners) {
			return runners[k]
		}
		slices.SortStableFunc(runners, func(a, b *runner) int { return byScore(&a.candidate, &b.candidate) })
		l.progress(slices.MinFunc([]*candidate{&runners[0].candidate, cmp.Or(l.best, &runners[0].candidate)}, byScore), l.starts)
		if len(runners) <= 2 || ctx.Err() != nil {
			return runners[0]
		}
		runners, steps = runners[:len(runners)/2], 2*steps
	}
}
