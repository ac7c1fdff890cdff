package search

import (
	"math"

	"github.com/minwidth/minwidth/taylor"
)

// diveAfter is the number of boxes that a search bounds before it tries diving.
const diveAfter = 1 << 18

// dive looks for a witness by following the greater bound down from each of the given cells
// until float64 runs out. A thin ridge hides from sampling, and has too many cells on it for
// the search to get to the bottom of any.
func dive(w *worker[float64], boxes [][]float64) {
	n := w.tier.variables
	w.lanes = w.padded(2 * len(boxes))
	box := sized(&w.place, 2*n*w.lanes)
	for i := range w.lanes {
		w.move(box[i:], w.lanes, boxes[i/2%len(boxes)], 1, 2*n)
	}
	cells := taylor.Cells[float64]{Lanes: w.lanes, Center: box[:n*w.lanes], Radius: box[n*w.lanes:]}
	for step := 0; step < floatPrecision*min(n, 4) && w.goesOn(); step++ {
		bounds := w.bounder.Bound(cells, nil)
		w.work += w.tier.cellWork * Work(w.lanes)
		s := w.magnitudes(bounds)
		w.evaluate(cells.Center)
		for i := 0; i < w.lanes; i += 2 {
			better := i
			if s.excess[i+1] > s.excess[i] && !s.isOutside(i+1) || s.isOutside(i) {
				better++
			}
			if v := int(w.axis(s, better, 0)); s.radius[v*w.lanes+better] > 2-floatPrecision && !math.IsInf(s.excess[better], -1) {
				w.move(box[2*i+1-better:], w.lanes, box[better:], w.lanes, 2*n)
				w.halve(&box[v*w.lanes+i], &box[(n+v)*w.lanes+i], false)
				w.halve(&box[v*w.lanes+i+1], &box[(n+v)*w.lanes+i+1], true)
			}
		}
	}
}
