package approximate

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/minwidth/minwidth/approximate/internal/machine"
)

const (
	// maxSteepness keeps a cone wide enough for float64.
	maxSteepness = 1e7
	// sinking is the K of [cone].
	sinking = 2
)

// cone is the set where each of its forms, one for each register, is positive. One layer that
// bends all but the first takes K·Σ max(-form, 0) from the first, which sinks what is well outside
// the cone below 0 and leaves the inside alone. A hinge on the first form then moves only the tail,
// and a third layer undoes the bends. Since the tail is strictly inside, the steep walls do not
// magnify its errors from one corner to the next.
type cone []machine.Form

// newCone returns the cone with those normals whose first face passes through at. The other
// forms have the value slack there.
func newCone(at []float64, slack float64, normals ...[]float64) cone {
	k := make(cone, len(normals))
	for i, normal := range normals {
		k[i] = append(slices.Clone(normal), min(float64(i), 1)*slack-floats.Dot(normal, at))
	}
	return k
}

func (k cone) normals() (normals [][]float64) {
	for _, form := range k {
		normals = append(normals, form.Linear())
	}
	return normals
}

// steepness is about the length of the cone over its thickness.
func (k cone) steepness() (steepness float64) {
	for _, form := range k {
		steepness = max(steepness, floats.Norm(form.Linear(), 2))
	}
	return steepness
}

// walls returns one normal more than there are directions across. Together they hold what is ahead
// of the front within about 1/steep of the flat that is orthogonal to those directions.
func walls(front []float64, steep float64, across [][]float64) [][]float64 {
	normals := [][]float64{front}
	for _, direction := range across {
		normals[0] = plus(normals[0], -steep, direction)
		normals = append(normals, plus(front, steep, direction))
	}
	return normals
}

// needle returns the normals of a thin cone round the first vector of an orthonormal basis.
// The first normal leans towards the second vector.
func needle(basis [][]float64, steep float64) [][]float64 {
	return append([][]float64{plus(basis[0], steep, basis[1])}, walls(plus(basis[0], -steep, basis[1]), steep, basis[2:])...)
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

// turn changes the velocity of a tail that leaves the first face at that point, and is inside
// the cone before and after.
func (k cone) turn(at, from, to []float64) step {
	axes := duals(k.normals())
	return func(m *machine.Machine) {
		ratio := m.Strong()
		var bends, undoing []machine.Hinge
		for i := 1; i < len(k); i++ {
			side, push := scaled(-1, k[i]), plus(scaled(1-ratio, axes[i]), -sinking, axes[0])
			bends, undoing = append(bends, m.Hinge(side, push...)), append(undoing, m.Hinge(side, scaled(-1/ratio, push)...))
		}
		m.Bend(ratio, bends...)
		turn(m, k[0].Linear(), at, from, to)
		m.Bend(1/ratio, undoing...)
	}
}
