package counterexample

import (
	"math"

	"github.com/minwidth/minwidth/certificate/crossing"
)

// About how many samples a box gets while it grows, and before it is proved.
const (
	coarseSamples = 150
	fineSamples   = 5000
)

// grid holds a map's values on a lattice over a box, whose first varying side runs fastest.
type grid struct {
	values         [][]float64
	sides, perSide int
}

// sample fails if the map has no value at some point.
func (s *search) sample(box []span, samples float64) (grid, bool) {
	var g grid
	for _, side := range box {
		if side.width() > 0 {
			g.sides++
		}
	}
	// An odd count takes in the middle.
	g.perSide = max(int(math.Pow(samples, 1/float64(max(g.sides, 2))))|1, 3)
	g.values = make([][]float64, int(math.Pow(float64(g.perSide), float64(g.sides))))
	x := make([]float64, len(box))
	for index := range g.values {
		rest := index
		for i, side := range box {
			if x[i] = side.lo; side.width() > 0 {
				x[i], rest = side.at(float64(rest%g.perSide)/float64(g.perSide-1)), rest/g.perSide
			}
		}
		if g.values[index] = s.at(x); g.values[index] == nil {
			return g, false
		}
	}
	return g, true
}

// sampleBoxes also fails unless the boxes are disjoint, and have a varying side for each output.
func (s *search) sampleBoxes(boxes [2][]span, samples float64) (grids [2]grid, ok bool) {
	for i, side := range boxes[0] {
		ok = ok || side.hi < boxes[1][i].lo || boxes[1][i].hi < side.lo
	}
	for k := 0; k < 2 && ok; k++ {
		grids[k], ok = s.sample(boxes[k], samples)
	}
	return grids, ok && grids[0].sides+grids[1].sides == s.outputs
}

// level is what the samples show of one weighted sum of the outputs.
type level struct {
	below, above float64 // its most on the lower face of its side, and its least on the upper face
	other        span    // its range on the other box
	reach        float64 // how far a margin of 1 can move a difference of two values
}

func levelsOf(grids [2]grid, rows [][]float64) (levels []level) {
	for k, own := range grids {
		for side, stride := 0, 1; side < own.sides; side, stride = side+1, stride*own.perSide {
			weights := rows[len(levels)]
			l := level{math.Inf(-1), math.Inf(1), span{math.Inf(1), math.Inf(-1)}, 2 * sumAbs(weights)}
			for start := 0; start < len(own.values); start += stride * own.perSide {
				for index := start; index < start+stride; index++ {
					l.below = max(l.below, dot(weights, own.values[index]))
					l.above = min(l.above, dot(weights, own.values[index+stride*(own.perSide-1)]))
				}
			}
			for _, y := range grids[1-k].values {
				sum := dot(weights, y)
				l.other = span{min(l.other.lo, sum), max(l.other.hi, sum)}
			}
			levels = append(levels, l)
		}
	}
	return levels
}

// softMargin is the least margin among the faces if softness is 0. A positive softness takes a little
// off for each face that is nearly as bad, so that a gain on any one of them shows.
func softMargin(levels []level, softness float64) float64 {
	least, margins := math.Inf(1), make([]float64, 0, 2*len(levels))
	for _, l := range levels {
		low, high := (l.other.lo-l.below)/l.reach, (l.above-l.other.hi)/l.reach
		least, margins = min(least, low, high), append(margins, low, high)
	}
	if softness == 0 || !(least > 0) {
		return least
	}
	sum := 0.0
	for _, margin := range margins {
		sum += math.Pow(least/margin, 1/softness)
	}
	return least * math.Pow(sum, -softness)
}

// row shares the room that a margin leaves equally between the faces and the other box.
func (l level) row(weights []float64, margin float64) crossing.Row {
	row := crossing.Row{
		Low:  formatFloat((l.below + margin*l.reach + l.other.lo) / 2),
		High: formatFloat((l.above - margin*l.reach + l.other.hi) / 2),
	}
	for _, weight := range weights {
		row.Weights = append(row.Weights, formatFloat(weight))
	}
	return row
}
