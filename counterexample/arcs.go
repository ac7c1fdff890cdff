package counterexample

import (
	"cmp"
	"math"
	"slices"
)

const (
	growthWork = 40 << 20 // segments measured while growing all arcs
	keptArcs   = 4
)

// growArcs returns the best pairs of arcs of a plane curve.
func (s *search) growArcs() []candidate {
	type grown struct {
		candidate
		clearance float64
	}
	line, work, best := s.trace(s.sides[0]), 0, 0.0
	var all []grown
	for _, m := range line.meetings() {
		if work > growthWork || s.ctx.Err() != nil {
			break
		}
		if m.reach <= best {
			continue
		}
		ends, clearance := line.grow(m, &work)
		boxes := [2][]span{{{line[ends[0]].t, line[ends[1]].t}}, {{line[ends[2]].t, line[ends[3]].t}}}
		known := func(g grown) bool { return g.boxes[0][0] == boxes[0][0] && g.boxes[1][0] == boxes[1][0] }
		if clearance > 0 && !slices.ContainsFunc(all, known) {
			all, best = append(all, grown{candidate{near: line.parameters(m), boxes: boxes}, clearance}), max(best, clearance)
		}
	}
	slices.SortStableFunc(all, func(a, b grown) int { return cmp.Compare(b.clearance, a.clearance) })
	var candidates []candidate
	for _, g := range all[:min(len(all), keptArcs)] {
		if near, ok := s.solve(g.near); ok {
			g.near = near
		}
		candidates = append(candidates, g.candidate)
	}
	return candidates
}

// grow lengthens two arcs from a meeting, and returns the ends at which they were best. On the edge
// of the rectangle of (s,t), the least |T(s)-T(t)| is the least distance from an end of one arc to
// the other arc. Lengthening the other arc cannot raise that, so the worst end is the one to move.
func (p polyline) grow(m meeting, work *int) (best [4]int, clearance float64) {
	ends := [4]int{m.first, m.first + 1, m.second, m.second + 1}
	arc := func(end int) polyline { return p[ends[end&2] : ends[end|1]+1] }
	var distances [4]float64
	for end := range ends {
		distances[end] = arc(end ^ 2).distance(p[ends[end]])
	}
	for {
		least := slices.Min(distances[:])
		if math.IsNaN(least) {
			return best, clearance
		}
		if least > clearance*(1+1e-9) && winding(arc(0), arc(2)) != 0 {
			best, clearance = ends, least
		}
		end := slices.Index(distances[:], least)
		from := ends[end]
		ends[end] += 2*(end&1) - 1
		if ends[0] < 0 || ends[1] == ends[2] || ends[3] == len(p) {
			return best, clearance
		}
		added := p[min(from, ends[end]):][:2]
		for _, other := range []int{end ^ 2, end ^ 3} {
			distances[other] = min(distances[other], added.distance(p[ends[other]]))
		}
		distances[end] = arc(end ^ 2).distance(p[ends[end]])
		*work += len(arc(0)) + len(arc(2))
	}
}

// winding is the number of turns of T(s)-T(t) as (s,t) goes anticlockwise round the two arcs' rectangle.
func winding(a, b polyline) int {
	angle := a.turning(b[0]) + b.turning(a[len(a)-1]) - a.turning(b[len(b)-1]) - b.turning(a[0])
	return wholeTurns(angle)
}

// estimateArcs samples two arcs afresh. The margin is not positive if they seem not to cross.
func (s *search) estimateArcs(first, second span) (margin float64, turns int) {
	a, b := s.trace(first), s.trace(second)
	if turns = winding(a, b); turns == 0 {
		return 0, 0
	}
	return min(a.distance(b[0]), a.distance(b[len(b)-1]), b.distance(a[0]), b.distance(a[len(a)-1])) / 2, turns
}
