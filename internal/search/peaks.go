package search

import (
	"cmp"
	"math"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/taylor"
)

// trial is an open cell whose peak is worth evaluating.
type trial[T any] struct {
	entry[T]
	lane int
	// promising means that the peak may be a better witness, and suspect that rounding may be
	// all that keeps the cell open. The others are logarithms, as in magnitudes.
	promising, suspect  bool
	spread, slack, gain float64
	// radius is that of the side that is to be halved next.
	radius float64
}

// maxRest is the most batches that skip their promising peaks after a run of failures.
const maxRest = 16

// try evaluates the suspect cells' peaks and the most promising ones, and then hands each
// cell on, open or stuck.
func (w *worker[T]) try(trials []trial[T], peaks []T) {
	slices.SortFunc(trials, func(a, b trial[T]) int {
		switch {
		case a.suspect == b.suspect:
			return cmp.Compare(b.gain, a.gain)
		case a.suspect:
			return -1
		}
		return 1
	})
	count := slices.IndexFunc(trials, func(t trial[T]) bool { return !t.suspect })
	switch {
	case count < 0 || w.tier.isRelaxed(): // a point costs little beside a relaxed cell
		count = len(trials)
	case w.rest > 0:
		w.rest--
	default:
		count++
	}
	count = min(w.padded(count), len(trials))
	for _, t := range trials[count:] {
		w.opened = append(w.opened, t.entry)
	}
	if count == 0 {
		return
	}

	n, lanes := w.tier.variables, w.padded(count)
	if peaks == nil {
		peaks = w.place[:n*w.lanes]
	} else {
		w.MulAdd(peaks, peaks, w.place[n*w.lanes:], w.place[:n*w.lanes])
	}
	points := sized(&w.scratch.points, n*lanes)
	for i := range lanes {
		w.move(points[i:], lanes, peaks[trials[min(i, count-1)].lane:], w.lanes, n)
	}
	before := w.best
	r := w.evaluate(points)
	if w.best != before {
		w.failures = 0
	} else if w.rest == 0 && w.Block() > 1 {
		w.failures++
		w.rest = min(w.failures, maxRest)
	}
	for i, t := range trials[:count] {
		if t.suspect {
			t.cell.stalls = 0
		}
		if t.suspect && w.isStuck(t, r, i) {
			w.stuck = append(w.stuck, stuckCell[T]{t.cell, w.needOf(t, r.noise[i])})
		} else {
			w.opened = append(w.opened, t.entry)
		}
	}
}

// isStuck judges a suspect cell by the reading at its peak.
func (w *worker[T]) isStuck(t trial[T], r readings, lane int) bool {
	noise := r.noise[lane]
	if !math.IsInf(noise, 1) && !r.blind[lane] {
		return t.spread <= noise+stuckSpread && t.slack <= noise+stuckSlack
	}
	// Outside the domain a value may be lost for being undefined, which no precision cures.
	// Only float64 and double-doubles are likely to have overflowed there.
	return !math.IsNaN(r.lower[lane]) || w.Precision() < leastBigPrecision && (r.blind[lane] || math.IsInf(t.spread, 1))
}

// needOf guesses what would bring a stuck cell's noise, and the terms that its model drops,
// within the tolerance.
func (w *worker[T]) needOf(t trial[T], noise float64) need {
	const guard = 12
	missing := noise - w.gap + guard
	if w.tier.goal.Margin == nil || math.IsNaN(missing) || math.IsInf(missing, 0) {
		return need{}
	}
	bits := float64(w.Precision()) + min(max(missing, 0), interval.MaxPrec)
	return need{bits: uint(bits), order: int((bits - guard) / (1 - t.radius))}
}

// readings has, for each point, about a lower bound on its excess, and the log2 of its noise.
// The first is NaN if the point is not known to be in the domain, and blind is set if that
// is because a constraint's value was lost.
type readings struct {
	lower, noise []float64
	blind        []bool
}

// evaluate bounds the excess at points in [-1,1]ⁿ, and offers the best as a witness.
func (w *worker[T]) evaluate(points []T) readings {
	lanes := len(points) / w.tier.variables
	values := w.points.Evaluate(taylor.Cells[T]{Lanes: lanes, Center: points})
	r := readings{make([]float64, lanes), make([]float64, lanes), make([]bool, lanes)}
	w.work += w.tier.pointWork * Work(lanes)
	w.log2(r.noise, values.Noise)
	var zero T
	best, doubtful := -1, -1
	for i := range lanes {
		r.lower[i] = w.nearest(&values.Lower[i])
		if lost := math.IsInf(r.lower[i], 1); w.tier.options.NonNegative && (lost || w.negative(&values.Lower[i])) {
			w.Set(&values.Lower[i], &zero)
			r.lower[i] = 0
		} else if lost {
			r.lower[i] = math.Inf(-1)
		}
		rival := &best
		if values.Outside != nil && !w.negative(&values.Outside[i]) {
			r.lower[i], rival = math.NaN(), &doubtful
			r.blind[i] = math.IsInf(w.log2Of(&values.Outside[i]), 1)
			if w.negative(&values.Inside[i]) {
				continue
			}
		}
		if math.IsInf(w.nearest(&values.Lower[i]), 1) {
			continue
		}
		if *rival < 0 || !w.atMost(&values.Lower[i], &values.Lower[*rival]) {
			*rival = i
		}
	}
	for _, i := range [2]int{best, doubtful} {
		if i < 0 || w.best != nil && !w.best.lower.IsInf() && w.atMost(&values.Lower[i], &w.lower[0]) {
			continue
		}
		found := &witness{lower: w.Big(&values.Lower[i]), noise: r.noise[i], sides: w.tier.sides, place: make([]*big.Float, w.tier.variables)}
		for v := range found.place {
			found.place[v] = w.Big(&points[v*lanes+i])
		}
		// Only exact arithmetic can tell whether a point on the boundary is in the domain.
		if i == best || w.tier.pointOf(w.tier.ctx, found, 0) != nil {
			if w.found = found; w.isAlone {
				w.tier.offer(found)
			}
			w.follow(found)
			w.noise = r.noise[i]
		}
	}
	return r
}

func (w *worker[T]) negative(x *T) bool {
	var zero T
	return w.atMost(x, &zero) && !w.atMost(&zero, x)
}
