package construct

import (
	"math"
	"slices"

	"github.com/minwidth/minwidth/network"
)

// This file lays polylines along a smooth activation. It only plans, so float64 will do.

type vertex struct{ x, y float64 }

// tube is the strip within radius of a fine, strictly increasing polyline.
type tube struct {
	guide  []vertex
	radius float64
}

// edge is a stretch of a planned polyline, from the x where the one before it ends.
type edge struct {
	end, slope float64
	power      int // of the ratio, where slopes are limited to those
}

// newTube returns a tube that lies within 0.95·eps of f on [lo, hi], unless that takes too many
// vertices. f is convex or concave on each side of 0.
func newTube(f func(float64) float64, lo, hi, eps float64) (tube, bool) {
	const maxVertices = 16 * network.MaxDepth
	t := tube{[]vertex{{lo, f(lo)}}, eps * 7 / 8}
	pending := []vertex{{hi, f(hi)}}
	if lo < 0 && 0 < hi {
		pending = append(pending, vertex{0, f(0)})
	}
	for len(pending) > 0 && len(t.guide) < maxVertices {
		from, to := t.guide[len(t.guide)-1], pending[len(pending)-1]
		// A convex function is at most twice as far from its chord as it is in the middle.
		x := from.x/2 + to.x/2
		if y := f(x); math.Abs(y-from.y/2-to.y/2) > eps/64 && from.x < x && x < to.x {
			pending = append(pending, vertex{x, y})
		} else {
			t.guide, pending = append(t.guide, to), pending[:len(pending)-1]
		}
	}
	for i, v := range t.guide {
		t.guide[i].y += eps / 32 * (v.x - lo) / (hi - lo)
	}
	return t, len(pending) == 0
}

// leave follows a line from a point of the tube, before guide[next], until it leaves. It returns
// that place, the next vertex after it, and the side: +1 for the top, -1 for the bottom, and 0
// for the far end.
func (t tube) leave(from vertex, next int, slope float64) (at vertex, after, side int) {
	height := func(v vertex) float64 { return from.y + slope*(v.x-from.x) - v.y }
	for ; next < len(t.guide); next++ {
		a, b := t.guide[next-1], t.guide[next]
		if math.Abs(height(b)) > t.radius {
			wall := math.Copysign(t.radius, height(b))
			x := b.x - (height(b)-wall)/(slope-(b.y-a.y)/(b.x-a.x))
			if x = min(x, b.x); !(x > max(from.x, a.x)) {
				x = max(from.x, a.x)
			}
			return vertex{x, from.y + slope*(x-from.x)}, next, int(math.Copysign(1, wall))
		}
	}
	return t.guide[next-1], next, 0
}

// farthest returns the positive slope that stays longest in the tube.
func (t tube) farthest(from vertex, next int) float64 {
	least, most, radius := 0.0, math.Inf(1), t.radius*0.999
	for _, v := range t.guide[next:] {
		if v.x <= from.x {
			continue
		}
		low, high := (v.y-radius-from.y)/(v.x-from.x), (v.y+radius-from.y)/(v.x-from.x)
		switch {
		case low > most:
			return most
		case high < least && least > 0:
			return least
		case high > 0:
			least, most = max(least, low), min(most, high)
		}
	}
	return (least + most) / 2
}

// thread returns the edges of a polyline through the tube, from its first vertex. If ratio is
// not 0, each slope is the one before, multiplied or divided by that number below 1.
func (t tube) thread(ratio float64) ([]edge, bool) {
	at, next := t.guide[0], 1
	e := edge{slope: t.farthest(at, next)}
	var edges []edge
	for len(edges) <= network.MaxDepth && e.slope > 0 && !math.IsInf(e.slope, 0) {
		var side int
		at, next, side = t.leave(at, next, e.slope)
		e.end = at.x
		if edges = append(edges, e); side == 0 {
			return slices.Clip(edges), true
		}
		if ratio == 0 {
			e.slope = t.farthest(at, next)
		} else {
			e.slope, e.power = e.slope*math.Pow(ratio, float64(side)), e.power+side
		}
	}
	return nil, false
}
