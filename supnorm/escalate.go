package supnorm

import (
	"math/big"

	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/taylor"
)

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
		s.closed, s.occupied = number.Max(s.closed, upper), true
		s.recorder.close(t.source)
		return
	}
	s.bigTier(n).admit(c, upper, t)
}
