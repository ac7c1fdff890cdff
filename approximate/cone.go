package approximate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/minwidth/minwidth/approximate/internal/machine"
)

// maxSteepness keeps a cone wide enough for float64.
const maxSteepness = 1e7

// cone is the set z > Σ steep_i·|y_i| in the coordinates (z, y) of a basis at an apex. One layer
// that bends every y_i can take that sum from z, which flattens the cone to a half-space. A
// hinge there moves only what is inside the cone, and a third layer undoes the first.
type cone struct {
	apex        []float64
	basis, dual [][]float64 // dual is nil if the basis is degenerate
	steep       []float64   // by coordinate; 0 for z
}

// newCone gives y_1 the first steepness and the other y_i the second.
func newCone(apex []float64, basis [][]float64, first, others float64) *cone {
	k := &cone{apex: apex, basis: basis, steep: slices.Repeat([]float64{others}, len(apex))}
	k.steep[0], k.steep[1] = 0, first
	k.dual, _ = machine.Inverse(transposed(basis))
	return k
}

func transposed(rows [][]float64) [][]float64 {
	columns := make([][]float64, len(rows))
	for _, row := range rows {
		for i, x := range row {
			columns[i] = append(columns[i], x)
		}
	}
	return columns
}

func (k *cone) coordinates(point []float64) []float64 {
	offset, c := plus(point, -1, k.apex), make([]float64, len(point))
	for i, row := range k.dual {
		c[i] = floats.Dot(row, offset)
	}
	return c
}

// wall returns Σ steep_i·|y_i|.
func (k *cone) wall(c []float64) (sum float64) {
	for i, y := range c {
		sum += k.steep[i] * math.Abs(y)
	}
	return sum
}

// misses reports whether the polyline through the vertices stays clear of the cone. Along an edge
// z less the wall is concave, and greatest at an end or where some y_i is 0. By the same token
// the edge from the last vertex to a corner on the cone's boundary needs no check.
func (k *cone) misses(vertices [][]float64) bool {
	if k.dual == nil {
		return false
	}
	outside := func(c []float64) bool { return c[0] < 0.99*k.wall(c) }
	var next []float64
	for _, vertex := range slices.Backward(vertices) {
		c := k.coordinates(vertex)
		if !outside(c) {
			return false
		}
		for i := 1; i < len(next); i++ {
			if c[i]*next[i] < 0 && !outside(plus(c, c[i]/(c[i]-next[i]), plus(next, -1, c))) {
				return false
			}
		}
		next = c
	}
	return true
}

// turn changes the velocity of a tail of that length, which starts on the cone's boundary and
// stays in one orthant of y before and after.
func (k *cone) turn(at, from, to []float64, length float64) step {
	return func(m *machine.Machine) {
		ratio := m.Strong()
		flattened := func(point []float64) []float64 {
			c := k.coordinates(point)
			c[0] -= k.wall(c)
			for i := 1; i < len(c); i++ {
				c[i] += (ratio - 1) * max(c[i], 0)
			}
			return c
		}
		start := flattened(at)
		velocity := func(v []float64) []float64 {
			return scaled(1/length, plus(flattened(plus(at, length, v)), -1, start))
		}

		// |y| is 2·max(y,0) - y, so the wall is an affine map and then one hinge for each y_i.
		var enter, leave []machine.Form
		var bends, undoing []machine.Hinge
		for i, row := range k.dual {
			enter = append(enter, m.Form(-floats.Dot(row, k.apex), row...))
			leave = append(leave, m.Form(k.apex[i], transposed(k.basis)[i]...))
			if i > 0 {
				h := m.Hinge(m.Register(i), -2*k.steep[i])
				h.Push[i] = ratio - 1
				bends, undoing = append(bends, h), append(undoing, m.Hinge(h.Side, scaled(-1/ratio, h.Push)...))
			}
		}
		m.Map(enter)
		m.Add(0, m.Form(0, k.steep...))
		m.Bend(ratio, bends...)
		turn(m, m.Register(0).Linear(), start, velocity(from), velocity(to))
		m.Bend(1/ratio, undoing...)
		m.Add(0, m.Form(0, scaled(-1, k.steep)...))
		m.Map(leave)
	}
}
