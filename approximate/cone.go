package approximate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/minwidth/minwidth/approximate/internal/machine"
)

// sinking is the K of [cone].
const sinking = 2

// cone is the set where each of its forms, one for each register, is positive. One layer that
// bends all but the first takes K·Σ max(-form, 0) from the first, which sinks what is well outside
// the cone below 0 and leaves the inside alone. A hinge on the first form then moves only the tail,
// and a last layer undoes the bends. Since the tail is strictly inside, the steep walls do not
// magnify its errors from one corner to the next.
type cone []machine.Form

// coneRound returns the cone with those normals whose first face passes through the start of an
// edge, and whose walls leave a little room round that edge.
func coneRound(start, edge []float64, normals [][]float64) cone {
	const room = 0.1
	k := make(cone, len(normals))
	for i, normal := range normals {
		slack := 0.0
		if i > 0 {
			fall := -floats.Dot(normal, edge)
			slack = max(fall, 0) + room*math.Abs(fall) + room*room*floats.Norm(normal, 2)*floats.Norm(edge, 2)
		}
		k[i] = append(slices.Clone(normal), slack-floats.Dot(normal, start))
	}
	return k
}

func (k cone) normals() (normals [][]float64) {
	for _, form := range k {
		normals = append(normals, form.Linear())
	}
	return normals
}

// condition returns about how much the cone's layers magnify an error.
func (k cone) condition() float64 {
	var form, axis float64
	for i, dual := range duals(k.normals()) {
		form, axis = max(form, floats.Norm(k[i].Linear(), 2)), max(axis, floats.Norm(dual, 2))
	}
	return form * axis
}

// room returns the multiple of a move from a point at which it would meet a wall.
func (k cone) room(from, move []float64) float64 {
	room := math.Inf(1)
	for i := 1; i < len(k); i++ {
		if fall := -floats.Dot(k[i].Linear(), move); fall > 0 {
			room = min(room, k[i].At(from)/fall)
		}
	}
	return room
}

// needle returns the normals of a cone round the first vector of an orthonormal basis. The first
// normal leans towards the second vector. The cone is about 1/steep thick that way, and 1/flat
// along the others.
func needle(basis [][]float64, steep, flat float64) [][]float64 {
	back := plus(basis[0], -steep, basis[1])
	normals := [][]float64{plus(basis[0], steep, basis[1]), back}
	for _, across := range basis[2:] {
		normals[1] = plus(normals[1], -flat, across)
		normals = append(normals, plus(back, flat, across))
	}
	return normals
}

// sunk returns the first form at a point, after the bends and with a tenth of them kept in hand.
func (k cone) sunk(point []float64) float64 {
	value := k[0].At(point)
	for _, form := range k[1:] {
		value += 0.9 * sinking * min(form.At(point), 0)
	}
	return value
}

// misses reports whether the polyline through the vertices sinks below 0. Along an edge that
// value is concave, and greatest at an end or where a form is 0. By the same token the edge from
// the last vertex to a corner on the first face needs no check.
func (k cone) misses(vertices [][]float64) bool {
	for i, vertex := range slices.Backward(vertices) {
		if !(k.sunk(vertex) < 0) {
			return false
		}
		for _, form := range k[1:] {
			if i == 0 {
				break
			}
			here, there := form.At(vertex), form.At(vertices[i-1])
			if here*there < 0 && k.sunk(plus(vertex, here/(here-there), plus(vertices[i-1], -1, vertex))) >= 0 {
				return false
			}
		}
	}
	return true
}

// sink makes the layer that bends the walls, and returns what makes the one that undoes it. Neither
// does anything if there is no cone.
func (k cone) sink(m *machine.Machine) (restore func()) {
	if k == nil {
		return func() {}
	}
	axes, ratio := duals(k.normals()), m.Strong()
	var bends, undoing []machine.Hinge
	for i := 1; i < len(k); i++ {
		side, push := scaled(-1, k[i]), plus(scaled(1-ratio, axes[i]), -sinking, axes[0])
		bends = append(bends, m.Hinge(side, push...))
		undoing = append(undoing, m.Hinge(side, scaled(-1/ratio, push)...))
	}
	m.Bend(ratio, bends...)
	return func() { m.Bend(1/ratio, undoing...) }
}
