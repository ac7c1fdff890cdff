package train

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/minwidth/minwidth/train/internal/model"
)

// course is the training at one shape.
type course interface {
	// round trains for a while, and stops early at a candidate that is worth judging, which it
	// returns. Neighbour, if set, is a good network of another shape.
	round(ctx context.Context, neighbour *candidate) *candidate
	// spent reports whether its budget has run out. After a success at a larger shape there
	// is always a budget.
	spent(afterSuccess bool) bool
	// standing returns the best candidate so far, and the starts made. It needs a round first.
	standing() (best *candidate, starts int)
}

// search looks for the smallest shape that succeeds.
type search struct {
	*problem
	proving context.Context // outlasts training
	courses map[model.Shape]course
	winners map[model.Shape]*candidate
	rounds  map[model.Shape]int
	crew    crew
}

func (s *search) run(ctx context.Context) (*candidate, error) {
	s.courses, s.winners = map[model.Shape]course{}, map[model.Shape]*candidate{}
	s.rounds = map[model.Shape]int{}
	if s.MaxWidth > s.Width {
		return s.fewestParameters(ctx)
	}
	return s.leastDepth(ctx)
}

// leastDepth climbs the depths again and again, a round at each, until one succeeds. Then it takes
// out one layer at a time, and stops at the first depth that spends its budget in vain.
func (s *search) leastDepth(ctx context.Context) (*candidate, error) {
	winner, err := s.climb(ctx)
	for err == nil && winner.found && winner.Depth > s.MinDepth && !s.AnyDepth {
		var next *candidate
		for shape := s.shape(s.Width, winner.Depth-1); next == nil && err == nil; {
			if ctx.Err() != nil || s.course(shape).spent(true) {
				return winner, nil
			}
			next, err = s.try(ctx, shape, winner)
		}
		if err == nil && !next.found {
			break
		}
		winner = next
	}
	return winner, err
}

// climb returns the first success or, failing that, the best candidate.
func (s *search) climb(ctx context.Context) (*candidate, error) {
	for working := true; working; {
		working = false
		var below *candidate
		for _, depth := range ladder(s.MinDepth, s.MaxDepth) {
			shape := s.shape(s.Width, depth)
			if !s.course(shape).spent(false) {
				if winner, err := s.try(ctx, shape, below); winner != nil || err != nil {
					return winner, err
				}
				if working = ctx.Err() == nil; !working {
					break
				}
			}
			below, _ = s.course(shape).standing()
		}
	}
	return slices.MinFunc(s.bests(), byScore), nil
}

// bests returns the winner or else the best candidate of each shape that was tried, the smallest first.
func (s *search) bests() (bests []*candidate) {
	for _, shape := range slices.SortedFunc(maps.Keys(s.courses), bySize) {
		if best, _ := s.courses[shape].standing(); best != nil {
			bests = append(bests, cmp.Or(s.winners[shape], best))
		}
	}
	return bests
}

// bySize puts first the shape with fewer parameters, or else with fewer layers.
func bySize(a, b model.Shape) int {
	return cmp.Or(cmp.Compare(a.Size(), b.Size()), cmp.Compare(a.Depth, b.Depth))
}

// ladder returns counts from least to most, each about a third above the last.
func ladder(least, most int) (counts []int) {
	for count := least; count < most; count += max(1, count/3) {
		counts = append(counts, count)
	}
	return append(counts, most)
}

func (s *search) course(shape model.Shape) course {
	if s.courses[shape] == nil {
		if s.Optimizer == Adam {
			s.courses[shape] = newAdamCourse(s.problem, shape)
		} else {
			s.courses[shape] = &lmCourse{problem: s.problem, crew: &s.crew, shape: shape}
		}
	}
	return s.courses[shape]
}

// try runs a round at a shape, and more for as long as they yield candidates that fail when
// judged. It returns one that succeeds, or one whose proof was under way when time ran out.
func (s *search) try(ctx context.Context, shape model.Shape, neighbour *candidate) (*candidate, error) {
	for {
		s.rounds[shape]++
		c := s.course(shape).round(ctx, neighbour)
		if c == nil {
			if best, _ := s.course(shape).standing(); ctx.Err() == nil {
				s.audit(ctx, best)
			}
			return nil, nil
		}
		if err := s.judge(s.proving, c); err != nil || c.found || c.proof != nil {
			s.winners[shape] = c
			return c, err
		}
		if ctx.Err() != nil {
			return nil, nil
		}
	}
}

func (s *search) attempts() (list []Attempt) {
	for _, best := range s.bests() {
		_, starts := s.courses[best.net.Shape].standing()
		list = append(list, Attempt{
			Checkpoint: best.Checkpoint, Score: best.score,
			Parameters: best.net.Size(), Starts: starts, Found: best.found,
		})
	}
	return list
}
