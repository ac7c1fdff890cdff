package train

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"github.com/minwidth/minwidth/internal/parallel"
	"github.com/minwidth/minwidth/train/internal/model"
	"github.com/minwidth/minwidth/train/internal/start"
	"github.com/minwidth/minwidth/train/internal/stepper"
)

const (
	// field is the number of starts in a race.
	field = 8
	// The first stage of a race grows longer with each race, as the problem turns out to be hard.
	firstSteps, stepsPerRace, mostSteps = 16, 4, 48
	// A line is given up after patience races that each leave more than gain of its score.
	patience, gain = 4, 0.95
	// mostPasses is the most layers that are evaluated to make one start.
	mostPasses = 20_000
)

// crew holds an optimizer for each thread, for the shape in hand.
type crew []*stepper.LM

// lmCourse runs races of Levenberg-Marquardt starts of one shape.
type lmCourse struct {
	*problem
	crew  *crew
	shape model.Shape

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

func (l *lmCourse) optimizer(thread int) *stepper.LM {
	o := &(*l.crew)[thread]
	if *o == nil || (*o).Shape != l.shape {
		*o = stepper.NewLM(l.shape, l.Act)
		(*o).Stop = l.hasEnded
	}
	return *o
}

// round runs one race: among new starts if there is no line worth following, and otherwise among
// the leader and its variants.
func (l *lmCourse) round(ctx context.Context, neighbour *candidate) *candidate {
	if *l.crew == nil {
		*l.crew = make(crew, field+1)
	}
	if l.best != nil && l.HasClaim() {
		// The pool may have grown.
		l.measure(l.best, l.optimizer(0).Tape)
		l.measure(&l.leader.candidate, l.optimizer(0).Tape)
	}
	steps := min(firstSteps+l.races*stepsPerRace, mostSteps)
	l.races++
	if l.pending {
		l.leader = l.race(ctx, []*runner{l.leader}, 4*steps)
	} else if l.leader == nil || l.stale >= patience {
		l.leader, l.stale = l.race(ctx, l.enter(ctx, nil, neighbour), steps), 0
	} else {
		before := l.leader.score
		l.leader = l.race(ctx, append(l.enter(ctx, &l.leader.candidate, neighbour), l.leader), steps)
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
// Variants of the neighbour take half the places of new networks, and a quarter of those of a
// parent that is worse than it.
func (l *lmCourse) enter(ctx context.Context, parent, neighbour *candidate) []*runner {
	count := field
	if l.Starts > 0 {
		count = min(count, l.Starts-l.starts)
	}
	// Each layer that is added or taken out costs a pass through the whole network.
	if neighbour != nil && max(l.shape.Depth-neighbour.Depth, neighbour.Depth-l.shape.Depth)*l.shape.Depth > mostPasses {
		neighbour = nil
	}
	runners := make([]*runner, count)
	parallel.For(l.Threads, count, func(_, k int) {
		if k > 0 && ctx.Err() != nil {
			return
		}
		from, random := parent, l.stream(l.shape, l.starts+k)
		if neighbour != nil && k%2 == 0 && (parent == nil || k%4 == 0 && neighbour.score < parent.score) {
			from = neighbour
		}
		c, maker := candidate{random: random}, start.NewMaker(l.Act, &l.points[0], random)
		if from == nil {
			c.net = maker.Fresh(l.shape)
		} else {
			c.net, c.Steps, c.history = l.variant(maker, from.net), from.Steps, slices.Clone(from.history)
		}
		runners[k] = l.newRunner(c, from)
	})
	runners = slices.DeleteFunc(runners, func(r *runner) bool { return r == nil })
	l.starts += len(runners)
	return runners
}

// variant returns a variant of a network, in the course's shape.
func (l *lmCourse) variant(maker *start.Maker, net model.Net) model.Net {
	if net.Width != l.shape.Width {
		if net = maker.Resize(net, l.shape.Width); net.Depth == l.shape.Depth {
			return net
		}
	}
	return maker.Vary(net, l.shape.Depth)
}

// race trains the runners in stages, and returns the best. Each stage keeps the better half
// and doubles the steps.
func (l *lmCourse) race(ctx context.Context, runners []*runner, steps int) *runner {
	for {
		if winner := l.stage(ctx, runners, steps); winner != nil {
			return winner
		}
		slices.SortStableFunc(runners, func(a, b *runner) int { return byScore(&a.candidate, &b.candidate) })
		if len(runners) <= 2 || ctx.Err() != nil {
			return runners[0]
		}
		runners, steps = runners[:len(runners)/2], 2*steps
	}
}

// stage advances every runner. It returns the first in the list that gets under the aim, and not
// the first in time, which would depend on the threads.
func (l *lmCourse) stage(ctx context.Context, runners []*runner, steps int) *runner {
	arrived := make([]atomic.Bool, len(runners))
	firstArrived := func() (k int) {
		for k < len(runners) && !arrived[k].Load() {
			k++
		}
		return k
	}
	parallel.For(l.Threads, len(runners), func(thread, k int) {
		r, stop := runners[k], func() bool { return firstArrived() < k || ctx.Err() != nil }
		if k > 0 && stop() {
			return
		}
		l.advance(r, l.optimizer(thread), steps, stop)
		arrived[k].Store(r.score < l.aim)
		if shown := &r.candidate; thread == 0 {
			if l.best != nil && l.best.score < r.score {
				shown = l.best
			}
			l.progress(shown, l.starts)
		}
	})
	if k := firstArrived(); k < len(runners) {
		return runners[k]
	}
	return nil
}
