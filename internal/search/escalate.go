package search

import (
	"math/big"

	"github.com/minwidth/minwidth/internal/vector"
	"github.com/minwidth/minwidth/internal/vector/doubledouble"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/taylor"
)

// need is the least precision and order that a cell asks for.
type need struct {
	bits  uint
	order int
}

const leastBigPrecision = 128

// precision is that of the big floats which meet the need.
func (n need) precision() uint {
	return uint(rung(leastBigPrecision, int(min(n.bits, interval.MaxPrec))))
}

// fitsInMemory reports whether the graph can be held at this precision as well as at those
// already in use.
func (s *Search) fitsInMemory(prec uint) bool {
	const matrices, doubleBytes = 4, 16
	perWeight := func(prec uint) int64 { return matrices * int64(64+prec/8) }
	bytes := perWeight(prec) + matrices*doubleBytes
	for key := range s.compilations.Range {
		if other := key.(uint); other >= leastBigPrecision && other != prec {
			bytes += perWeight(other)
		}
	}
	return bytes*int64(s.shape.parameters) <= bigBytes
}

func (b *box) floatTier() tier {
	newNumbers := func() numbers[float64] { return floats{vector.New(vector.Best())} }
	method := b.options.Float
	if method == nil && b.shape.gainsByRelaxation(b.variables) {
		method = b.relaxation()
		b.relaxed = method != nil
	}
	t := newTier(b, b.shape.floatOrder(b.variables), method, newNumbers)
	if method == nil && t.reuseLanes > 0 {
		t.atlas = b.options.Atlas
	}
	return t
}

// isBrief leaves out a shard, whose own cells may not hold the witness, and one variable, which is quick as it is.
func (b *box) isBrief() bool {
	return b.options.Brisk && !b.partial && 1 < b.variables && b.variables <= maxBriefVariables
}

// doubleTier returns a tier of double-doubles, of the order that their bits call for. It needs the lock.
func (b *box) doubleTier(n need) tier {
	const bits = doubledouble.Precision
	order := b.shape.bigOrder(b.variables, n.order*bits/max(int(n.bits), bits))
	for _, t := range b.tiers {
		if t.bits() == bits && t.degree() == order {
			return t
		}
	}
	newNumbers := func() numbers[double] { return doubles{doubledouble.New(vector.Best())} }
	t := newTier(b, order, nil, newNumbers)
	b.tiers = append(b.tiers, t)
	return t
}

// bigTier returns a tier that meets the need as far as the limits allow. It needs the lock.
func (b *box) bigTier(n need) tier {
	prec, order := n.precision(), b.shape.bigOrder(b.variables, n.order)
	for _, t := range b.tiers {
		if t.bits() == prec && (t.degree() == order || b.options.Big != nil) {
			return t
		}
	}
	var method *taylor.Method[big.Float]
	if b.options.Big != nil {
		method = new(b.options.Big(prec))
	}
	t := newTier(b, order, method, func() numbers[big.Float] { return bigFloats{taylor.NewBig(prec)} })
	b.tiers = append(b.tiers, t)
	return t
}

// unstick takes a cell that rounding keeps open. It gets a direct bound if that may be a tie or
// can be afforded, and otherwise a higher precision. It needs the lock.
func (b *box) unstick(at place, upper *big.Float, t trace, from uint, n need) {
	escalate := func() { b.escalate(at, upper, t, from, n) }
	// One stalled cell is enough to have the whole box bounded.
	isFirst := b.whole == nil && len(b.stalled) == 0
	mayCloseWhole := isFirst && (b.goal.hasClaim() || b.best == nil || b.best.lower.Sign() == 0)
	if b.prover == nil || !b.patience.looksTied && !mayCloseWhole && !b.canAffordDirect() {
		escalate()
		return
	}
	b.stalled = append(b.stalled, &stalledCell{at, upper, t, escalate})
}

// escalate moves a cell to a higher precision. If there is none, the cell is done with, and its
// bound stands. It needs the lock.
func (b *box) escalate(at place, upper *big.Float, t trace, from uint, n need) {
	n.bits = max(n.bits, from+1)
	switch {
	case from >= interval.MaxPrec || b.problem.Graph == nil || !b.fitsInMemory(n.precision()):
		b.closed = number.Max(b.closed, upper)
		b.record.close(t.source)
	case from < doubledouble.Precision && !b.options.BigOnly && b.options.Big == nil:
		// Even a cell that seems to need more goes here first, as all but those at the highest peak will close.
		b.doubleTier(n).admit(at, upper, t)
	default:
		b.bigTier(n).admit(at, upper, t)
	}
}
