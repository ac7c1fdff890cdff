package counterexample

import (
	"cmp"
	"math"
	"slices"
)

const (
	firstVertices = 1 << 10
	maxVertices   = 1 << 12
	maxMeetings   = 1 << 9
	farthest      = 15 // an infinite end is followed to sinh of this
)

// vertex is a plane curve at the parameter t. It is NaN where the curve has no value.
type vertex struct{ t, x, y float64 }

func (v vertex) minus(w vertex) vertex   { return vertex{v.t - w.t, v.x - w.x, v.y - w.y} }
func (v vertex) cross(w vertex) float64  { return v.x*w.y - v.y*w.x }
func (v vertex) size() float64           { return max(math.Abs(v.x), math.Abs(v.y)) }
func (v vertex) missing() bool           { return math.IsNaN(v.x) }
func (v vertex) sineTo(w vertex) float64 { return math.Abs(v.cross(w)) / v.size() / w.size() }

// polyline samples a curve at increasing parameters.
type polyline []vertex

// trace samples evenly, or ever more thinly towards an infinite end. It then closes in on bends and on
// the turning points of each coordinate, since even the smallest loop has those.
func (s *search) trace(side span) polyline {
	sample := func(t float64) vertex {
		if y := s.at([]float64{t}); y != nil {
			return vertex{t, y[0], y[1]}
		}
		return vertex{t, math.NaN(), math.NaN()}
	}
	spread := side.at
	if !finite(side.width()) {
		origin := side.clamp(0)
		reach := span{max(math.Asinh(side.lo-origin), -farthest), min(math.Asinh(side.hi-origin), farthest)}
		spread = func(share float64) float64 { return side.clamp(origin + math.Sinh(reach.at(share))) }
	}
	var line polyline
	for i := range firstVertices + 1 {
		line = append(line, sample(spread(float64(i)/firstVertices)))
	}
	for range 24 {
		finer := polyline{line[0]}
		for i := 1; i < len(line); i++ {
			if line.bends(i-1) || line.bends(i) || line[i-1].missing() != line[i].missing() {
				finer = append(finer, sample(line[i-1].t/2+line[i].t/2))
			}
			finer = append(finer, line[i])
		}
		if len(finer) == len(line) || len(finer) > maxVertices {
			break
		}
		line = finer
	}
	return line
}

func (p polyline) bends(i int) bool {
	if i == 0 || i == len(p)-1 {
		return false
	}
	in, out := p[i].minus(p[i-1]), p[i+1].minus(p[i])
	return in.x*out.x < 0 || in.y*out.y < 0 || in.sineTo(out) > 0.1
}

// meeting is where the segments that start at two vertices cross.
type meeting struct {
	first, second int
	reach         float64 // no box round it has a larger clearance
	promise       float64 // less for a shallow angle, which may be an artefact of sampling
}

// meetings returns crossings of the polyline, the most promising first.
func (p polyline) meetings() []meeting {
	var found []meeting
	stride, seen := 1, 0
	for i := 0; i+1 < len(p); i++ {
		left, right := min(p[i].x, p[i+1].x), max(p[i].x, p[i+1].x)
		for j := i + 2; j+1 < len(p); j++ {
			if p[j].x < left && p[j+1].x < left || p[j].x > right && p[j+1].x > right {
				continue
			}
			if _, _, ok := p.shares(i, j); ok {
				if seen++; seen%stride == 0 {
					found = append(found, meeting{first: i, second: j})
				}
			}
			if len(found) == 2*maxMeetings { // thin them evenly
				for k := range maxMeetings {
					found[k] = found[2*k+1]
				}
				found, stride = found[:maxMeetings], 2*stride
			}
		}
	}
	for k := range found {
		m := &found[k]
		i, j := m.first, m.second
		m.reach = min(p[:i+1].extent(p[i+1]), p[i+1:j+1].extent(p[i]), p[j+1:].extent(p[j]))
		m.promise = m.reach * p[i+1].minus(p[i]).sineTo(p[j+1].minus(p[j]))
	}
	slices.SortStableFunc(found, func(a, b meeting) int { return cmp.Compare(b.promise, a.promise) })
	return found
}

// shares returns how far along two segments they cross, if they do. A crossing at a vertex must not
// slip between its two segments, so each is taken a little longer.
func (p polyline) shares(i, j int) (along, across float64, ok bool) {
	u, v, offset := p[i+1].minus(p[i]), p[j+1].minus(p[j]), p[j].minus(p[i])
	along, across = offset.cross(v)/u.cross(v), offset.cross(u)/u.cross(v)
	parallel := math.Abs(u.cross(v)) <= 1e-12*math.Abs(u.x*v.y)
	return along, across, !parallel && max(math.Abs(along-0.5), math.Abs(across-0.5)) <= 0.5+1e-9
}

func (p polyline) parameters(m meeting) pair {
	along, across, _ := p.shares(m.first, m.second)
	return pair{{span{p[m.first].t, p[m.first+1].t}.at(along)}, {span{p[m.second].t, p[m.second+1].t}.at(across)}}
}

// extent is the greatest distance from a point to a vertex.
func (p polyline) extent(from vertex) (most float64) {
	for _, v := range p {
		if size := v.minus(from).size(); size > most {
			most = size
		}
	}
	return most
}

// distance is the least distance from a point to the polyline, in the sup norm.
func (p polyline) distance(from vertex) float64 {
	a := p[0].minus(from)
	least := a.size()
	for _, v := range p[1:] {
		b := v.minus(from)
		least = min(least, b.size())
		// Inside a segment the least distance lies on a diagonal through the point.
		if (a.x < a.y) != (b.x < b.y) {
			least = min(least, math.Abs(a.x+(b.x-a.x)*((a.x-a.y)/(a.x-a.y-b.x+b.y))))
		}
		if (a.x < -a.y) != (b.x < -b.y) {
			least = min(least, math.Abs(a.x+(b.x-a.x)*((a.x+a.y)/(a.x+a.y-b.x-b.y))))
		}
		a = b
	}
	return least
}

// turning is the angle that the polyline sweeps round a point that is not on it.
func (p polyline) turning(from vertex) (angle float64) {
	direction := func(v vertex) float64 { return math.Atan2(v.y-from.y, v.x-from.x) }
	angle = direction(p[len(p)-1]) - direction(p[0])
	for i := 1; i < len(p); i++ {
		if a, b := p[i-1].minus(from), p[i].minus(from); math.Signbit(a.y) != math.Signbit(b.y) && a.x+(b.x-a.x)*(a.y/(a.y-b.y)) < 0 {
			angle += math.Copysign(2*math.Pi, a.y) // it passed the cut of the arctangent
		}
	}
	return angle
}

// turns is the winding number of a closed polyline round a point.
func (p polyline) turns(around vertex) int { return wholeTurns(p.turning(around)) }

func wholeTurns(angle float64) int { return int(math.Round(angle / (2 * math.Pi))) }

// wiggle is the polyline's length, with each segment measured against its distance from the origin.
func (p polyline) wiggle() (length float64) {
	for i, v := range p[1:] {
		length += v.minus(p[i]).size() / max(v.size(), p[i].size())
	}
	return length
}
