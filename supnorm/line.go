package supnorm

import (
	"math/big"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/proof/asymptote"
	"github.com/minwidth/minwidth/interval"
)

// An infinite end is cut at stations 16, 256, 65536 and so on beyond its origin, each distance
// the square of the one before.
const (
	lastStation = 10
	// nearStations are always worth a visit; the others only if the last one's tail can close.
	nearStations = 2
)

// end is an infinite end of the domain, and the bound on it past a station.
type end struct {
	direction int
	origin    *big.Rat
	station   int
	tail      asymptote.Tail
	// outside reports that no point past the station is in the domain.
	outside bool
}

func (e *end) at(station int) *big.Rat {
	distance := new(big.Int).Lsh(big.NewInt(int64(e.direction)), 4<<station)
	return new(big.Rat).Add(e.origin, new(big.Rat).SetInt(distance))
}

// originPast returns a point that is surely past c in the given direction, and not near it.
func originPast(c expr.Const, direction int) *big.Rat {
	enclosure := c.Enclose(interval.New(64))
	outer := enclosure.Hi()
	if direction < 0 {
		outer = enclosure.Lo()
	}
	if outer.Sign() != direction {
		return new(big.Rat)
	}
	power := new(big.Int).Lsh(big.NewInt(int64(direction)), uint(max(outer.MantExp(nil), 0)+1))
	return new(big.Rat).SetInt(power)
}

// within reports whether the tail is at most the given bound, which may be nil.
func (e *end) within(bound *big.Rat) bool {
	if bound != nil && e.tail.ExactUpper != nil {
		return e.tail.ExactUpper.Cmp(bound) <= 0
	}
	return bound != nil && !goal{eps: bound}.exceedsEps(e.tail.Upper)
}

// searchLine covers an unbounded interval: its middle first, and then stretch after stretch
// of each end until the bound on what is left meets the goal.
func (r *run) searchLine() {
	middle := r.problem.Domain.Sides[0]
	var ends []*end
	for _, direction := range []int{-1, 1} {
		near, far := &middle.Hi, &middle.Lo
		if direction > 0 {
			near, far = far, near
		}
		if *far != nil {
			continue
		}
		e := &end{direction: direction, origin: new(big.Rat), tail: asymptote.Tail{Upper: infinity()}}
		if *near != nil {
			e.origin = originPast(**near, direction)
		}
		*far = new(expr.FromRat(e.at(0)))
		ends = append(ends, e)
	}
	r.mu.Lock()
	r.ends = ends
	r.open([]expr.Side{middle}, infinity())
	r.mu.Unlock()

	for _, e := range ends {
		r.await(func() { r.scout(e) })
	}
	r.complete()
	for station := 1; station <= lastStation; station++ {
		for _, e := range ends {
			var next *end
			if r.ctx.Err() == nil && !r.settles(e) {
				r.await(func() { next = r.advance(e) })
			}
			if r.ctx.Err() == nil && next != nil {
				r.searchStretch(e, next)
			}
		}
	}
	for _, e := range ends {
		if !r.settles(e) {
			r.stop(ReasonTail)
		}
	}
}

// scout bounds the end from its first station. It also looks further out, where the sup may
// be, so that the middle is not searched more finely than it need be.
func (r *run) scout(e *end) {
	for station := 0; station <= lastStation && r.ctx.Err() == nil; station++ {
		far := r.visit(e, station)
		r.mu.Lock()
		if station == 0 {
			*e = *far
		}
		if r.unbounded == nil && far.tail.Unbounded {
			r.unbounded = far
		}
		done := r.unbounded != nil && (r.goal.eps == nil || r.goal.exceedsEps(r.lower()) || station == lastStation)
		r.mu.Unlock()
		if done {
			r.stop("")
		}
		if !far.tail.Unbounded && (station > nearStations || r.settles(far)) {
			return
		}
	}
}

// visit bounds the end from a station, and tries that as a witness.
func (r *run) visit(e *end, station int) *end {
	p, x := r.problem, e.at(station)
	if point := []expr.Const{expr.FromRat(x)}; p.Domain.Contains(point) {
		r.search.Try(r.ctx, point)
	}
	far := &end{direction: e.direction, origin: e.origin, station: station}
	far.tail, far.outside = p.direct().Tail(x, e.direction, r.tailPrecision(x))
	return far
}

func (r *run) tailPrecision(x *big.Rat) uint { return r.goal.bits() + 128 + uint(x.Num().BitLen()) }

// settles reports whether the end's tail meets the goal.
func (r *run) settles(e *end) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	prec := r.goal.bits() + 128
	if e.outside || r.search.Lower() == nil {
		return e.outside
	}
	if r.search.Accepts(e.tail.Upper) {
		return true
	}
	// A tail that only approaches eps is within it, though no float shows that.
	return e.within(r.goal.eps) && (!r.goal.wantsTolerance() || e.tail.Upper.Cmp(goal{tol: r.goal.tol}.threshold(r.lower(), new(big.Float), prec)) <= 0)
}

// advance returns the end from its next station, or nil if going on cannot help.
func (r *run) advance(e *end) *end {
	if e.station >= nearStations && !r.settles(r.visit(e, lastStation)) {
		return nil
	}
	return r.visit(e, e.station+1)
}

// searchStretch searches between two stations, and moves the end on to the second.
func (r *run) searchStretch(e, next *end) {
	low, high := expr.FromRat(e.at(e.station)), expr.FromRat(next.at(next.station))
	if e.direction < 0 {
		low, high = high, low
	}
	r.mu.Lock()
	r.open([]expr.Side{{Lo: &low, Hi: &high}}, e.tail.Upper)
	*e = *next
	r.mu.Unlock()
	r.complete()
}
