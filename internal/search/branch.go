package search

import (
	"math"

	"github.com/minwidth/minwidth/taylor"
)

// magnitudes are the binary logarithms of a batch's hints, by which each open cell is dealt with.
type magnitudes struct {
	rem, variation []float64
	// excess is upper - threshold, slack is threshold - estimate, gain is estimate - lower,
	// and doubt is upper - estimate.
	excess, slack, gain, doubt []float64
	// constraintRem may be nil.
	constraintRem []float64
	// outside is above -Inf where no point of the cell is in the domain; it may be nil.
	outside []float64
	// radius and blame have a row for each variable; blame may be nil.
	radius, blame []float64
}

func (s magnitudes) isOutside(lane int) bool {
	return s.outside != nil && !math.IsInf(s.outside[lane], 0)
}

func (w *worker[T]) magnitudes(b taylor.Bounds[T]) magnitudes {
	n := w.tier.variables
	free := sized(&w.scratch.logs, (8+2*n)*w.lanes)
	logs := func(x []T) []float64 {
		if x == nil {
			return nil
		}
		dst := free[:len(x)]
		free = free[len(x):]
		w.log2(dst, x)
		return dst
	}
	difference := func(x, y []T) []float64 {
		w.Sub(sized(&w.scratch.difference, w.lanes), x, y)
		return logs(w.scratch.difference)
	}
	estimate := b.Estimate
	if estimate == nil {
		estimate = b.Upper
	}
	s := magnitudes{
		rem: logs(b.Rem), variation: logs(b.Variation), constraintRem: logs(b.ConstraintRem),
		excess: difference(b.Upper, w.threshold), slack: difference(w.threshold, estimate),
		gain: difference(estimate, w.lower), doubt: difference(b.Upper, estimate),
		outside: logs(b.Excess), radius: logs(w.place[n*w.lanes:]), blame: logs(b.Blame),
	}
	if s.rem == nil || s.variation == nil {
		s.rem, s.variation = s.excess, s.excess
	}
	return s
}

// branch closes the lanes that it can, and decides how to go on with the rest.
func (w *worker[T]) branch(b taylor.Bounds[T]) {
	s, trials := w.magnitudes(b), w.scratch.trials[:0]
	for i, parent := range w.parents {
		upper, node := &b.Upper[i], w.firstNode+nodeID(i)
		page := w.pageOf(i, s)
		outside := s.isOutside(i) || w.tier.options.NonNegative && w.negative(upper)
		if outside || w.closes(upper) {
			if !outside {
				w.close(upper)
			}
			if w.firstNode != 0 {
				w.closedNodes = append(w.closedNodes, node)
			}
			continue
		}
		c := w.newCell()
		c.axis, c.nextAxis, c.trace = w.axis(s, i, parent.stalls), whole, trace{node, node}
		if page != nil {
			c.axis = page.axis
		}
		w.move(c.place, 1, w.place[i:], w.lanes, len(c.place))
		priority, constraintRem := w.nearest(upper), math.Inf(-1)
		if s.constraintRem != nil {
			constraintRem = s.constraintRem[i]
		}
		lost := math.IsInf(max(priority, constraintRem), 1)
		if !w.atMost(upper, &parent.upper) {
			upper, priority, c.source = &parent.upper, w.nearest(&parent.upper), parent.source
		}
		w.Set(&c.upper, upper)

		spread := max(s.variation[i], s.rem[i])
		if c.spread, c.stalls = parent.spread, parent.stalls+1; spread <= float64(c.spread)-1 && !math.IsInf(spread, 1) {
			c.spread, c.stalls = float32(spread), 0
		}
		// However much the polynomial varies, halving cannot help if its peak is known as well as
		// rounding allows, and the bound misses the threshold by no more than that.
		atNoise := max(s.doubt[i], s.excess[i]) <= w.noise+stuckSpread && s.slack[i] <= w.noise
		if atNoise {
			spread = min(spread, max(s.doubt[i], s.excess[i]))
		}
		t := trial[T]{entry: entry[T]{priority, c}, lane: i, spread: spread, radius: s.radius[int(c.axis)*w.lanes+i], slack: s.slack[i], gain: s.gain[i]}
		inherits := !lost && !atNoise && w.inherits(s, i) && constraintRem < -inheritVariation
		switch {
		case !w.canHalve(t.radius):
			w.stuck = append(w.stuck, stuckCell[T]{cell: c})
			continue
		case inherits && page != nil:
			c.state = *any(&page.state).(*[]T)
		case inherits && parent.state == nil:
			c.state = w.bounder.State(i)
		case inherits:
			c.state = parent.state
		case parent.state != nil && !w.tier.method.Refines:
			c.axis = whole
		default:
			t.suspect = lost || spread <= w.noise+suspicion || int(c.stalls) > 2*w.tier.variables
			skipsHalves := !t.suspect && b.Rem != nil && s.excess[i] > spread-hopelessHalves
			switch {
			case w.tier.method.Refines:
				c.state = w.bounder.State(i)
			case page != nil:
				c.charts, c.nextAxis = page.parts(skipsHalves)
			case skipsHalves:
				c.nextAxis = w.axisOfHalves(s, i, c.axis, parent.stalls)
			}
		}
		// While a polynomial is still being refined, a better guess at its peak is on the way.
		t.promising = t.gain > w.gap-4 && !math.IsInf(t.gain, 0) && (!inherits || s.doubt[i] <= w.gap-1 || w.Block() > 1)
		if t.suspect || t.promising {
			trials = append(trials, t)
		} else {
			w.opened = append(w.opened, t.entry)
		}
	}
	w.scratch.trials = trials
	w.try(trials, b.Peak)
}

func (w *worker[T]) log2Of(x *T) float64 {
	one := sized(&w.scratch.difference, 1)
	w.Set(&one[0], x)
	var log [1]float64
	w.log2(log[:], one)
	return log[0]
}

// inherits reports whether a lane's polynomial will serve its parts: its remainder is small
// against the room that is left, or against how much the polynomial varies.
func (w *worker[T]) inherits(s magnitudes, lane int) bool {
	rem := s.rem[lane]
	return w.tier.reuseLanes > 0 && !w.tier.method.Refines &&
		(rem < s.slack[lane]-inheritSlack || rem < s.variation[lane]-inheritVariation)
}

// axis is the variable with the most blame. The widest gets some for being so, which keeps
// any from being neglected.
func (w *worker[T]) axis(s magnitudes, lane int, stalls int32) int32 {
	if s.blame == nil {
		return 0
	}
	widest := 0
	for v := range w.tier.variables {
		if s.radius[v*w.lanes+lane] > s.radius[widest*w.lanes+lane] {
			widest = v
		}
	}
	axis, most := widest, s.blame[widest*w.lanes+lane]
	if excess := s.excess[lane]; !math.IsInf(excess, 1) {
		most = max(most, min(excess, max(s.variation[lane], s.rem[lane]))-widestShare)
	}
	for v := range w.tier.variables {
		if blame := s.blame[v*w.lanes+lane]; blame > most && !math.IsInf(blame, 1) {
			axis, most = v, blame
		}
	}
	// Blame can miss the true cause. Once halving a thin side has stopped helping, the widest has a turn.
	isThin := s.radius[axis*w.lanes+lane] < s.radius[widest*w.lanes+lane]-thinSide
	if isThin && stalls >= int32(w.tier.variables) {
		return int32(widest)
	}
	return int32(axis)
}

// axisOfHalves guesses how a lane's halves along the first axis would be halved. It is whole if they cannot
// be, or nothing is blamed.
func (w *worker[T]) axisOfHalves(s magnitudes, lane int, first, stalls int32) int32 {
	if s.blame == nil {
		return whole
	}
	at := int(first)*w.lanes + lane
	radius, blame := s.radius[at], s.blame[at]
	s.radius[at], s.blame[at] = radius-1, blame-blameFall
	next := w.axis(s, lane, stalls)
	if !w.canHalve(s.radius[int(next)*w.lanes+lane]) {
		next = whole
	}
	s.radius[at], s.blame[at] = radius, blame
	return next
}

func (w *worker[T]) canHalve(radius float64) bool { return radius > 2-float64(w.Precision()) }
