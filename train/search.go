package train

import (
	"context"
	"maps"
	"slices"
)

// course is the training at one depth.
type course interface {
	// round trains for a while, and stops early at a candidate that is worth judging, which it
	// returns. Neighbour, if set, is a good network of another depth.
	round(ctx context.Context, neighbour *candidate) *candidate
	// spent reports whether its budget has run out. After a success at a greater depth there
	// is always a budget.
	spent(afterSuccess bool) bool
	// standing returns the best candidate so far, and the starts made. It needs a round first.
	standing() (best *candidate, starts int)
}

// search looks for the least depth that succeeds.
type search struct {
	*problem
	proving context.Context // outlasts training
	courses map[int]course
	winners map[int]*candidate
	crew    crew
}

// run climbs the depths again and again, a round at each, until one succeeds. Then it takes
// out one layer at a time, and stops at the first depth that spends its budget in vain.
func (s *search) run(ctx context.Context) (*candidate, error) {
	s.courses, s.winners = map[int]course{}, map[int]*candidate{}
	winner, err := s.climb(ctx)
	for err == nil && winner.found && winner.Depth > s.MinDepth && !s.AnyDepth {
		var next *candidate
		for depth := winner.Depth - 1; next == nil && err == nil; {
			if ctx.Err() != nil || s.course(depth).spent(true) {
				return winner, nil
			}
			next, err = s.try(ctx, depth, winner)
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
			if !s.course(depth).spent(false) {
				if winner, err := s.try(ctx, depth, below); winner != nil || err != nil {
					return winner, err
				}
				if working = ctx.Err() == nil; !working {
					break
				}
			}
			below, _ = s.course(depth).standing()
		}
	}
	var bests []*candidate
	for _, depth := range slices.Sorted(maps.Keys(s.courses)) {
		best, _ := s.courses[depth].standing()
		bests = append(bests, best)
	}
	return slices.MinFunc(bests, byScore), nil
}

// ladder returns depths from least to most, each about a third above the last.
func ladder(least, most int) (depths []int) {
	for depth := least; depth < most; depth += max(1, depth/3) {
		depths = append(depths, depth)
	}
	return append(depths, most)
}

func (s *search) course(depth int) course {
	if s.courses[depth] == nil {
		if s.Optimizer == Adam {
			s.courses[depth] = newAdamCourse(s.problem, depth)
		} else {
			s.courses[depth] = &lmCourse{problem: s.problem, crew: &s.crew, depth: depth}
		}
	}
	return s.courses[depth]
}

// try runs a round at a depth, and more for as long as they yield candidates that fail when
// judged. It returns one that succeeds, or one whose proof was under way when time ran out.
func (s *search) try(ctx context.Context, depth int, neighbour *candidate) (*candidate, error) {
	for {
		c := s.course(depth).round(ctx, neighbour)
		if c == nil {
			if best, _ := s.course(depth).standing(); ctx.Err() == nil {
				s.audit(ctx, best)
			}
			return nil, nil
		}
		if err := s.judge(s.proving, c); err != nil || c.found || c.proof != nil {
			s.winners[depth] = c
			return c, err
		}
		if ctx.Err() != nil {
			return nil, nil
		}
	}
}

func (s *search) attempts() (list []Attempt) {
	for _, depth := range slices.Sorted(maps.Keys(s.courses)) {
		if best, starts := s.courses[depth].standing(); best != nil {
			if winner := s.winners[depth]; winner != nil {
				best = winner
			}
			list = append(list, Attempt{best.Checkpoint, starts, best.found})
		}
	}
	return list
}
