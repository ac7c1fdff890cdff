package search

import (
	"cmp"
	"math"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/taylor"
)

const (
	// explorationPeriod is the least number of boxes between two looks for a witness.
	explorationPeriod = 8192
	climbSteps        = 12
	briskOrder        = 3
	// Relaxed cells cost a hundred points each, so the looks come sooner: after this many, and then
	// whenever the count has doubled.
	firstRelaxedExploration, relaxedCellsBeforeClimbing = 32, 512
)

// A shard cannot count on its own cells to turn up a good witness, so it explores widely: with
// more samples, and with more climbs on cheaper models.
const (
	wideSamples = 4
	wideClimbs  = 32
	wideOrder   = 2
)

// extraBatches is how many a relaxed search may sample for a counterexample, for its work so far.
func (t *tierOf[T]) extraBatches() int {
	const share, mostPoints = 1.0 / 16, 4096
	if !t.isRelaxed() || !t.goal.hasClaim() {
		return 0
	}
	return int(min(share*(t.work-t.firstWork)/t.pointWork, mostPoints)) / t.sampleLanes
}

// explorationGap is the number of cells before the next look for a witness.
func (b *box) explorationGap() int64 {
	gap := max(explorationPeriod, b.cells/8)
	if b.relaxed {
		return min(gap, max(firstRelaxedExploration, b.cells))
	}
	return gap
}

func (t *tierOf[T]) exploration(level *bool) *job {
	w := t.hire()
	widely := t.partial && t.cells == 0
	var worst [][]T
	for _, e := range t.fresh.heap[:min(len(t.fresh.heap), 4)] {
		worst = append(worst, slices.Clone(e.cell.place))
	}
	dives := t.cells >= diveAfter && len(worst) > 0
	steps := climbSteps
	switch {
	case t.isRelaxed() && t.goal.Margin == nil && t.cells < relaxedCellsBeforeClimbing:
		// A relaxed cell is dear, and most claims are decided by a few of them.
		steps = 0
	case t.cells == 0:
		steps = t.firstClimbSteps
	}
	extra := t.extraBatches()
	compute := func(thread int) {
		w.useEngine(thread)
		*level = w.explore(widely, steps, extra)
		if floats, ok := any(w).(*worker[float64]); ok && dives {
			dive(floats, any(worst).([][]float64))
		}
	}
	return &job{compute: compute, commit: func() { t.release(w) }, load: 1}
}

// explore samples the box and climbs that many steps from the best points. It may go on to extra batches
// of samples. It reports whether the excess seemed the same at all of them.
func (w *worker[T]) explore(widely bool, steps, extra int) (level bool) {
	n, lanes := w.tier.variables, w.tier.sampleLanes
	var starts []start
	least, most, noise := math.Inf(1), math.Inf(-1), math.Inf(-1)
	// Maxima are often on faces, so a fifth or a half of the coordinates land there.
	batches, reach := w.tier.sampleBatches, 1.25
	if widely {
		batches, reach = wideSamples*batches, 2
	}
	// More is worth sampling if the claim is no further above the samples than they are apart.
	threshold := w.nearest(&w.threshold[0])
	for batch := 0; batch < batches || batch < extra && threshold-most < most-least && w.goesOn(); batch++ {
		points := make([]float64, n*lanes)
		for i := range points {
			// Beside a plateau, a claim may fail only along an edge, so every other point leans outward.
			reach := reach
			if w.tier.isRelaxed() && i%2 == 0 {
				reach = 2
			}
			points[i] = max(-1, min(1, 2*reach*w.random.Float64()-reach))
		}
		r := w.evaluate(w.fromFloats(points))
		for i, lower := range r.lower {
			if !math.IsNaN(lower) {
				starts = append(starts, start{points[i:], lower})
				least, most, noise = min(least, lower), max(most, lower), max(noise, r.noise[i])
			}
		}
	}
	level = !(most-least > max(math.Exp2(noise+4), 0x1p-40*math.Abs(most)))
	if floats, ok := any(w).(*worker[float64]); ok && n > 1 && len(starts) > 0 && steps > 0 {
		slices.SortFunc(starts, func(a, b start) int { return cmp.Compare(b.lower, a.lower) })
		bounder, climbers := floats.bounder, w.Block()
		if t := floats.tier; widely && t.order > 0 {
			order := min(wideOrder, t.order)
			bounder = taylor.NewBounder(floats.arithmetic(), t.compiled(), t.sides, order)
			climbers = min(w.padded(wideClimbs), t.shape.tune(n, order, w.Block(), floatPrecision, false).lanes)
		} else if t.options.Brisk && t.order > briskOrder {
			bounder = taylor.NewBounder(floats.arithmetic(), t.compiled(), t.sides, briskOrder)
		}
		climb(floats, bounder, starts, climbers, steps)
		taylor.Release(bounder)
	}
	return level
}

// start is a sampled point, its coordinates sampleLanes apart, with its excess.
type start struct {
	point []float64
	lower float64
}

func (w *worker[T]) fromFloats(x []float64) []T {
	if same, ok := any(x).([]T); ok {
		return same
	}
	converted := make([]T, len(x))
	for i := range x {
		w.SetBig(&converted[i], big.NewFloat(x[i]))
	}
	return converted
}

// climb is a trust-region ascent from the first starts, one in each lane: it moves to the
// peak of a model of a small cell round the point, or else shrinks the cell.
func climb(w *worker[float64], bounder taylor.Bounder[float64], starts []start, lanes, steps int) {
	n := w.tier.variables
	at, lower, reach := make([]float64, n*lanes), make([]float64, lanes), make([]float64, lanes)
	for i := range lanes {
		s := starts[min(i, len(starts)-1)]
		w.move(at[i:], lanes, s.point, w.tier.sampleLanes, n)
		lower[i], reach[i] = s.lower, 1.0/16
	}
	cells := taylor.Cells[float64]{Lanes: lanes, Center: make([]float64, n*lanes), Radius: make([]float64, n*lanes)}
	for step := 0; step < steps && w.goesOn(); step++ {
		for k, x := range at {
			r := reach[k%lanes]
			cells.Center[k], cells.Radius[k] = max(r-1, min(1-r, x)), r
		}
		next := bounder.Bound(cells, nil).Peak
		w.work += w.tier.cellWork * Work(lanes)
		if next == nil {
			return
		}
		for k, t := range next {
			next[k] = max(-1, min(1, cells.Center[k]+t*cells.Radius[k]))
		}
		for i, reading := range w.evaluate(next).lower {
			if reading > lower[i] {
				w.move(at[i:], lanes, next[i:], lanes, n)
				lower[i], reach[i] = reading, min(1.25*reach[i], 0.5)
			} else {
				reach[i] /= 3
			}
		}
	}
}
