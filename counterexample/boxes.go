package counterexample

import (
	"cmp"
	"slices"
)

const (
	maxRoots    = 32 // crossings that are given first boxes
	grownRoots  = 3  // and how many of those are grown
	climbRounds = 40 // for each softness
)

// scored is a candidate with its coarse samples.
type scored struct {
	candidate
	grids  [2]grid
	margin float64
}

func (s *search) score(c candidate, softness float64) scored {
	grids, ok := s.sampleBoxes(c.boxes, coarseSamples)
	if !ok {
		return scored{}
	}
	return scored{c, grids, softMargin(levelsOf(grids, c.rows), softness)}
}

// growBoxes returns Miranda boxes round the best crossings.
func (s *search) growBoxes() (candidates []candidate) {
	var seeds []scored
	tried := 0
	for root := range s.roots {
		var best scored
		for radius := 0.5; radius > 1e-6; radius *= 0.6 {
			if c, ok := s.around(root, radius); ok {
				// Differences at the level of rounding are no sign of a crossing.
				if next := s.score(c, 0); next.margin > max(best.margin, 1e-13*sumAbs(s.f(root[0]))) {
					best = next
				} else if best.margin > 0 {
					break
				}
			}
		}
		if best.margin > 0 {
			seeds = append(seeds, best)
		}
		if tried++; len(seeds) == maxRoots || tried == 2*maxRoots {
			break
		}
	}
	slices.SortStableFunc(seeds, func(a, b scored) int { return cmp.Compare(b.margin, a.margin) })
	for _, seed := range seeds[:min(len(seeds), grownRoots)] {
		c := seed.candidate
		for _, softness := range []float64{1. / 2, 1. / 8, 1. / 64} {
			c = s.climb(c, softness)
		}
		// The coarse samples may have missed something, such as a hole in the domain.
		candidates = append(candidates, c, c.shrunk(0.97), c.shrunk(0.8), seed.candidate, seed.shrunk(0.3))
	}
	return candidates
}

// around returns boxes that reach the given share of the separation from a crossing. Their rows undo
// the map's secants, so that each follows one side. Sides that the outputs do not need stay points.
func (s *search) around(root pair, radius float64) (candidate, bool) {
	var sides []span
	var secants [][]float64
	for j := range 2 * s.inputs {
		k := j / s.inputs
		lo, hi := s.along(root, j, -radius)[k], s.along(root, j, radius)[k]
		from, to := s.at(lo), s.at(hi)
		if from == nil || to == nil {
			return candidate{}, false
		}
		sides, secants = append(sides, span{lo[j%s.inputs], hi[j%s.inputs]}), append(secants, combine(1, to, -1, from))
	}
	c := candidate{near: root, boxes: [2][]span{sides[:s.inputs], sides[s.inputs:]}}
	duals, ok := dualBasis(secants)
	for j, dual := range duals {
		if dual != nil {
			c.rows = append(c.rows, combine(1/sumAbs(dual), dual, 0, dual))
		} else {
			x := root[j/s.inputs][j%s.inputs]
			sides[j] = span{x, x}
		}
	}
	return c, ok
}

// climb improves the ends and the weights one at a time, with steps that shrink when they stop paying.
func (s *search) climb(c candidate, softness float64) candidate {
	best, step := s.score(c, softness), 0.25
	for round := 0; round < climbRounds && step > softness/16 && best.margin > 0; round++ {
		before := best.margin
		for _, move := range []float64{step, -step} {
			for j := range 2 * s.inputs {
				k, i := j/s.inputs, j%s.inputs
				shifts, length := []span{{-move, 0}, {0, move}}, best.boxes[k][i].width()
				if length == 0 { // a point moves whole
					shifts, length = []span{{move, move}}, best.boxes[1-k][i].width()
				}
				for _, shift := range shifts {
					next, side := best.clone(), best.boxes[k][i]
					next.boxes[k][i] = span{s.sides[i].clamp(side.lo + shift.lo*length), s.sides[i].clamp(side.hi + shift.hi*length)}
					if next.boxes[k][i] == side {
						continue
					}
					if tried := s.score(next, softness); tried.margin > best.margin {
						best = tried
					}
				}
			}
			best.tilt(move, softness)
			best.tilt(move/4, softness)
		}
		if best.margin < before*(1+step/32) {
			step /= 2
		}
	}
	if best.margin > 0 {
		return best.candidate
	}
	return c
}

// tilt keeps each change of one weight that raises the margin. The samples stay as they are.
func (c *scored) tilt(move, softness float64) {
	for r := range c.rows {
		for k := range c.rows[r] {
			rows := slices.Clone(c.rows)
			rows[r] = slices.Clone(rows[r])
			rows[r][k] += move * sumAbs(rows[r])
			if margin := softMargin(levelsOf(c.grids, rows), softness); margin > c.margin {
				c.rows, c.margin = rows, margin
			}
		}
	}
}

func (c candidate) clone() candidate {
	c.boxes = [2][]span{slices.Clone(c.boxes[0]), slices.Clone(c.boxes[1])}
	return c
}

// shrunk scales the boxes towards the crossing.
func (c candidate) shrunk(factor float64) candidate {
	c = c.clone()
	for k, box := range c.boxes {
		for i, side := range box {
			x := c.near[k][i]
			box[i] = span{x + factor*(side.lo-x), x + factor*(side.hi-x)}
		}
	}
	return c
}
