package supnorm

import (
	"math"

	"github.com/minwidth/minwidth/taylor"
)

// signs are the keys of a batch's hints, from which each open cell's fate is chosen.
type signs struct {
	upper, rem, variation []float64
	// excess is upper - threshold, slack is threshold - estimate, gain is estimate - lower,
	// and doubt is upper - estimate.
	excess, slack, gain, doubt []float64
	// outside is above -Inf where no point of the cell is in the domain; it may be nil.
	outside []float64
	// radius and blame have a row for each variable; blame may be nil.
	radius, blame []float64
}

func (s signs) isOutside(lane int) bool { return s.outside != nil && !math.IsInf(s.outside[lane], 0) }

func (w *worker[T]) signs(b taylor.Bounds[T]) signs {
	n := w.tier.variables
	free := sized(&w.scratch.keys, (8+2*n)*w.lanes)
	keys := func(x []T) []float64 {
		if x == nil {
			return nil
		}
		dst := free[:len(x)]
		free = free[len(x):]
		w.keys(dst, x)
		return dst
	}
	difference := func(x, y []T) []float64 {
		w.Sub(sized(&w.scratch.difference, w.lanes), x, y)
		return keys(w.scratch.difference)
	}
	return signs{
		upper: keys(b.Upper), rem: keys(b.Rem), variation: keys(b.Variation),
		excess: difference(b.Upper, w.threshold), slack: difference(w.threshold, b.Estimate),
		gain: difference(b.Estimate, w.lower), doubt: difference(b.Upper, b.Estimate),
		outside: keys(b.Excess), radius: keys(w.box[n*w.lanes:]), blame: keys(b.Blame),
	}
}

// sort closes the lanes that it can, and decides how to go on with the rest.
func (w *worker[T]) sort(models taylor.Models[T], b taylor.Bounds[T]) {
	s, trials, blur := w.signs(b), w.scratch.trials[:0], w.blur(models.Outputs[len(w.tier.problem.Target.Outputs):])
	for i, parent := range w.parents {
		upper, node := &b.Upper[i], w.firstNode+nodeID(i)
		outside := s.isOutside(i) || w.negative(upper) // no point of the domain has a negative error
		if outside || w.atMost(upper, &w.threshold[0]) {
			if !outside {
				w.close(upper)
			}
			if w.firstNode != 0 {
				w.closedNodes = append(w.closedNodes, node)
			}
			continue
		}
		c := &cell[T]{box: make([]T, len(parent.box)), axis: w.axis(s, i), trace: trace{node, node}}
		w.move(c.box, 1, w.box[i:], w.lanes, len(c.box))
		key := s.upper[i]
		if !w.atMost(upper, &parent.upper) {
			upper, key, c.source = &parent.upper, w.key(&parent.upper), parent.source
		}
		w.Set(&c.upper, upper)

		spread := max(s.variation[i], s.rem[i])
		if c.spread, c.stalls = parent.spread, parent.stalls+1; spread <= float64(c.spread)-1 && !math.IsInf(spread, 1) {
			c.spread, c.stalls = float32(spread), 0
		}
		t := trial[T]{entry: entry[T]{key, c}, lane: i, spread: spread, radius: s.radius[int(c.axis)*w.lanes+i], slack: s.slack[i], gain: s.gain[i]}
		inherits := w.inherits(s, i) && blur[i] < -inheritVariation
		switch {
		case t.radius <= 2-float64(w.Precision()):
			w.stuck = append(w.stuck, stuckCell[T]{cell: c})
			continue
		case inherits && parent.model == nil:
			c.model = w.bequeath(models, i)
		case inherits:
			c.model = parent.model
		case parent.model != nil:
			c.axis = whole
		default:
			t.suspect = math.IsInf(max(s.upper[i], blur[i]), 1) || spread <= w.noise+suspicion || int(c.stalls) > 2*w.tier.variables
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

// blur returns, for each lane, the key of the greatest ratio of a constraint's remainder to
// the size of its polynomial.
func (w *worker[T]) blur(constraints []taylor.Model[T]) []float64 {
	keys := sized(&w.scratch.blur, 3*w.lanes)
	blur, rem, size := keys[:w.lanes], keys[w.lanes:2*w.lanes], keys[2*w.lanes:]
	for i := range blur {
		blur[i] = math.Inf(-1)
	}
	for _, g := range constraints {
		w.AbsSumUp(sized(&w.scratch.difference, w.lanes), g.Coef)
		w.keys(size, w.scratch.difference)
		w.keys(rem, g.Rem)
		for i := range blur {
			if math.IsInf(max(rem[i], size[i]), 1) {
				blur[i] = math.Inf(1)
			} else if ratio := rem[i] - size[i]; ratio > blur[i] {
				blur[i] = ratio
			}
		}
	}
	return blur
}

func (w *worker[T]) key(x *T) float64 {
	one := sized(&w.scratch.difference, 1)
	w.Set(&one[0], x)
	var key [1]float64
	w.keys(key[:], one)
	return key[0]
}

// inherits reports whether a lane's polynomial will serve its parts: its remainder is small
// against the room that is left, or against how much the polynomial varies.
func (w *worker[T]) inherits(s signs, lane int) bool {
	rem := s.rem[lane]
	return w.tier.heirLanes > 0 && !math.IsInf(s.upper[lane], 1) &&
		(rem < s.slack[lane]-inheritSlack || rem < s.variation[lane]-inheritVariation)
}

// axis is the variable with the most blame. The widest gets some for being so, which keeps
// any from being neglected.
func (w *worker[T]) axis(s signs, lane int) int32 {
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
	return int32(axis)
}
