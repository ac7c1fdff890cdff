package certificate

import (
	"math/big"

	"github.com/minwidth/minwidth/internal/proof/asymptote"
	"github.com/minwidth/minwidth/interval"
)

// Tail bounds the error on the half-line from x towards direction·∞, which lies in the box.
// The target must be defined on the domain. If outside is set, the constraints leave no point
// of the half-line.
func (p Problem) Tail(x *big.Rat, direction int, prec uint) (tail asymptote.Tail, outside bool) {
	inside, outside := p.holdsBeyond(x, direction, prec)
	switch {
	case outside:
		return asymptote.Tail{Upper: new(big.Float)}, true
	case !inside && !p.definedBeyond(x, direction, prec):
		return asymptote.Tail{Upper: infinity()}, false
	}
	tail = asymptote.Beyond(p.Network, p.Target, x, direction, prec)
	tail.Unbounded = tail.Unbounded && inside
	return tail, false
}

func halfLine(x *big.Rat, direction int, prec uint) []*interval.Interval {
	z, far := interval.New(prec).SetRat(x), new(big.Float).SetInf(direction < 0)
	if direction < 0 {
		return []*interval.Interval{interval.New(prec).SetBounds(far, z.Hi())}
	}
	return []*interval.Interval{interval.New(prec).SetBounds(z.Lo(), far)}
}

// holdsBeyond reports whether the half-line is certainly inside the domain, or outside it.
func (p Problem) holdsBeyond(x *big.Rat, direction int, prec uint) (inside, outside bool) {
	where := p.Domain.Where
	if where == nil {
		return true, false
	}
	inside = true
	for _, g := range where.Enclose(halfLine(x, direction, prec), prec) {
		inside = inside && g.Defined() && g.Hi().Sign() < 0
		outside = outside || g.Lo().Sign() > 0
	}
	return inside, outside
}

// definedBeyond reports whether the target is defined on all of a half-line, and not merely
// on its part of the domain.
func (p Problem) definedBeyond(x *big.Rat, direction int, prec uint) bool {
	for _, value := range p.Target.Enclose(halfLine(x, direction, prec), prec) {
		if !value.Defined() {
			return false
		}
	}
	return true
}
