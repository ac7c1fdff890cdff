package supnorm

import (
	"math"
	"math/big"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/parallel"
	"github.com/minwidth/minwidth/internal/vector"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/taylor"
)

// search is the branch and bound on one bounded box. Its open cells wait in tiers, one for
// each precision and order. The run's lock guards it.
type search struct {
	*run
	sides     []expr.Side
	variables int
	tiers     []tier
	backlog   backlog
	// busy counts the workers that hold cells.
	busy int
	// bytes is about what the waiting cells take.
	bytes int
	// nextExploration is the count of boxes at which to look for a better witness again.
	nextExploration int64
}

func newSearch(r *run, sides []expr.Side) *search {
	s := &search{run: r, sides: sides, variables: len(taylor.Varying(sides))}
	if r.options.BigOnly {
		s.bigTier(need{bits: r.goal.bits() + 64, order: floatOrder(r.problem.Network, s.variables)})
	} else {
		s.tiers = append(s.tiers, newTier(s, floatOrder(r.problem.Network, s.variables), r.floatProblem, func() numbers[float64] { return floats{vector.New(vector.Best())} }))
	}
	return s
}

func (r *run) searchBox() {
	s := newSearch(r, r.problem.Domain.Sides)
	r.mu.Lock()
	s.begin(infinity())
	r.mu.Unlock()
	s.complete()
}

// begin opens the whole box, on which the error is at most upper. It needs the lock.
func (s *search) begin(upper *big.Float) {
	if s.recorder != nil {
		s.plant()
	} else {
		whole, _ := (*certificate.Cell)(nil).Within(nil, s.variables)
		s.tiers[0].admit(whole, upper, trace{})
	}
	s.current, s.nextExploration = s, s.boxes+explorationPeriod
}

// complete returns when every cell is closed or the run has stopped.
func (s *search) complete() {
	s.await(func() {
		s.seed()
		s.tryPlainBound()
		parallel.Threads(s.options.Threads, s.work)
	})
}

func (s *search) work(thread int) {
	s.mu.Lock()
	for !s.stopped {
		s.refill()
		t := s.mostUrgent()
		if t == nil && s.backlog.count > 0 {
			continue
		}
		if t == nil && s.busy == 0 {
			break
		}
		if t == nil {
			s.wake.Wait()
			continue
		}
		s.busy++
		if s.boxes < s.nextExploration || s.variables == 1 {
			t.work(thread)
		} else {
			s.nextExploration = s.boxes + max(explorationPeriod, s.boxes/8)
			first := s.tiers[0]
			s.mu.Unlock()
			first.explore(thread)
			s.mu.Lock()
		}
		s.busy--
		s.wake.Broadcast()
	}
	// Not deferred: a panic mostly comes while the lock is released, and to unlock it then is fatal.
	s.mu.Unlock()
}

// mostUrgent breaks a tie for the higher precision. Cells only ever move up, so once the
// search goes depth first, that keeps them from piling up there.
func (s *search) mostUrgent() (best tier) {
	highest := math.Inf(-1)
	for _, t := range s.tiers {
		if key, ok := t.urgency(); ok && (best == nil || key > highest || key == highest && t.bits() > best.bits()) {
			best, highest = t, key
		}
	}
	return best
}

func (s *search) upper() *big.Float {
	upper := s.backlog.upper()
	for _, t := range s.tiers {
		upper = number.Max(upper, t.upper())
	}
	return upper
}

func (s *search) open() (cells int64) {
	for _, t := range s.tiers {
		cells += t.open()
	}
	return cells + s.backlog.count
}
