package supnorm

import (
	"math"
	"math/big"
	"sync"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/vector"
	"github.com/minwidth/minwidth/interval"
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

// tier holds the open cells of one precision. Its methods need the run's lock, except explore.
type tier interface {
	bits() uint
	degree() int
	// admit queues a cell, to be enclosed as it is.
	admit(c place, upper *big.Float, t trace)
	// urgency ranks the tier's best work, if it has any.
	urgency() (key float64, ok bool)
	// work does one batch on the numbered thread. It lets go of the lock while it computes.
	work(thread int)
	// upper bounds the error on the tier's cells, those in the workers' hands included.
	upper() *big.Float
	open() int64
	// sources yields the node on which each open cell's bound rests, if that is finite, and returns
	// the greatest of those bounds.
	sources(yield func(nodeID)) *big.Float
	// explore looks for a witness, and reports whether the error seemed the same everywhere.
	explore(thread int) (constant bool)
}

// place is a cell in a form that any tier can read: its centres, and then its radii.
type place []*big.Float

func newSearch(r *run, sides []expr.Side) *search {
	s := &search{run: r, sides: sides, variables: len(taylor.Varying(sides))}
	if r.options.BigOnly {
		s.bigTier(need{bits: r.goal.bits() + 64, order: floatOrder(r.problem.Network, s.variables)})
	} else {
		s.tiers = append(s.tiers, newTier(s, floatOrder(r.problem.Network, s.variables), r.floatProblem, func() numbers[float64] { return floats{vector.New(vector.Best())} }))
	}
	return s
}

// need is the least precision and order that a cell asks for.
type need struct {
	bits  uint
	order int
}

func (n need) precision() uint { return uint(rung(128, int(min(n.bits, interval.MaxPrec)))) }

// fitsInMemory reports whether the network can be held at this precision as well as at those
// already in use.
func (r *run) fitsInMemory(prec uint) bool {
	const matrices = 4
	perWeight := func(prec uint) int64 { return matrices * int64(64+prec/8) }
	bytes := perWeight(prec)
	for other := range r.bigProblems {
		if other != prec {
			bytes += perWeight(other)
		}
	}
	return bytes*int64(r.problem.Network.Parameters()) <= bigBytes
}

// bigTier returns a tier that meets the need as far as the limits allow. It needs the lock
// once the search has begun.
func (s *search) bigTier(n need) tier {
	prec, order := n.precision(), bigOrder(s.problem.Network, s.variables, n.order)
	for _, t := range s.tiers {
		if t.bits() == prec && t.degree() == order {
			return t
		}
	}
	if s.bigProblems[prec] == nil {
		s.bigProblems[prec] = compiler[big.Float](s.problem, taylor.NewBig(prec))
	}
	t := newTier(s, order, s.bigProblems[prec], func() numbers[big.Float] { return bigFloats{taylor.NewBig(prec)} })
	s.tiers = append(s.tiers, t)
	return t
}

// escalate moves a cell that rounding keeps open to a higher precision.
// If there is none, the cell is done with, and its bound stands. It needs the lock.
func (s *search) escalate(c place, upper *big.Float, t trace, from uint, n need) {
	n.bits = max(n.bits, from+1)
	if from >= interval.MaxPrec || !s.fitsInMemory(n.precision()) {
		s.closed, s.occupied = greater(s.closed, upper), true
		s.recorder.close(t.source)
		return
	}
	s.bigTier(n).admit(c, upper, t)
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
		var workers sync.WaitGroup
		for thread := 1; thread < s.options.Threads; thread++ {
			workers.Go(func() { s.work(thread) })
		}
		s.work(0)
		workers.Wait()
	})
}

// seed finds a first witness, so that cells can be closed from the start.
func (s *search) seed() {
	if s.ctx.Err() != nil || !s.tiers[0].explore(0) {
		return
	}
	if constant := s.problem.direct().ConstantError(s.ctx); constant != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.constant = constant; s.best != nil {
			s.stopLocked("")
		}
		return
	}
	// The error may be too small for the tier to see, and yet not zero.
	s.mu.Lock()
	best := s.best
	s.mu.Unlock()
	if best != nil && best.lower.Sign() == 0 {
		for _, digits := range []int{6, 0} {
			if point := best.pointIn(s.problem.Domain, digits); point != nil {
				s.offerPoint(point)
				return
			}
		}
	}
}

// offerPoint tries a point of the domain as a witness.
func (r *run) offerPoint(point []expr.Const) {
	// An error of zero is never enclosed tightly, so that needs a limit of its own.
	negligible := new(big.Float).SetMantExp(r.negligible(), -1024)
	e := r.problem.direct().ErrorAt(r.ctx, point, r.goal.bits(), func(e certificate.PointError) bool {
		return e.Upper.Cmp(negligible) < 0 || goal{tol: new(big.Rat).Quo(r.goal.tolerance(), big.NewRat(64, 1))}.isTight(e.Lower, e.Upper)
	})
	r.offer(&witness{lower: e.Lower, confirmed: point})
}

func (s *search) work(thread int) {
	s.mu.Lock()
	defer s.mu.Unlock()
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
		upper = greater(upper, t.upper())
	}
	return upper
}

func (s *search) open() (cells int64) {
	for _, t := range s.tiers {
		cells += t.open()
	}
	return cells + s.backlog.count
}
