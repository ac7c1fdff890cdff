package counterexample

import (
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/piecewise"
)

// Escape is a family of polygons. For each d in (0, MaxShift] the one whose first vertex is moved
// right by d is injective, and within the margin plus d of the paper's polygon.
type Escape struct {
	Vertices [][3]*big.Rat // the parameter, x and y at d = 0
	MaxShift *big.Rat
}

// paperEscape starts just right of its own last edge, where g starts left of it.
func paperEscape() *Escape {
	e := &Escape{MaxShift: big.NewRat(1, 1)}
	for _, tenths := range [][3]int64{{0, -5, 0}, {3, 20, 0}, {5, 20, 20}, {7, -5, 20}, {10, -5, -10}} {
		e.Vertices = append(e.Vertices, [3]*big.Rat{big.NewRat(tenths[0], 10), big.NewRat(tenths[1], 10), big.NewRat(tenths[2], 10)})
	}
	return e
}

// heights returns a*x + b*y at each vertex, for the shift d.
func (e *Escape) heights(a, b int64, d *big.Rat) []*big.Rat {
	heights := make([]*big.Rat, len(e.Vertices))
	for i, v := range e.Vertices {
		x := new(big.Rat).Set(v[1])
		if i == 0 {
			x.Add(x, d)
		}
		heights[i] = x.Add(x.Mul(x, big.NewRat(a, 1)), new(big.Rat).Mul(v[2], big.NewRat(b, 1)))
	}
	return heights
}

// approaches reports whether the polygon at d = 0 is within the margin of the curve. The shift moves
// no point by more than d.
func (e *Escape) approaches(curve [2]*piecewise.Func, margin *big.Rat) bool {
	for k, f := range curve {
		var knots []piecewise.Point
		for _, v := range e.Vertices {
			knots = append(knots, piecewise.Point{X: v[0], Y: v[1+k]})
		}
		own, err := piecewise.New(new(big.Rat), knots, new(big.Rat))
		if err != nil {
			return false
		}
		// Both are constant beyond their ends.
		if distance, _ := own.Sub(f).SupAbs(piecewise.Span{}); distance.Cmp(margin) > 0 {
			return false
		}
	}
	return true
}

// injective reports whether every polygon of the family is. Two edges in a row need a direction in
// which both rise, and any other two a direction in which one lies wholly below the other.
func (e *Escape) injective() bool {
	for i := 0; i+2 < len(e.Vertices); i++ {
		if !e.ordered([][2]int{{i, i + 1}, {i + 1, i + 2}}) {
			return false
		}
		for j := i + 2; j+1 < len(e.Vertices); j++ {
			if !e.ordered([][2]int{{i, j}, {i, j + 1}, {i + 1, j}, {i + 1, j + 1}}) {
				return false
			}
		}
	}
	return true
}

// ordered reports whether in some direction the first vertex of each pair is below the second, for
// every shift. A difference of heights is affine in d, so it is positive on (0, MaxShift] if it is
// at MaxShift and is not negative at 0.
func (e *Escape) ordered(pairs [][2]int) bool {
	for a := int64(-1); a <= 1; a++ {
		for b := int64(-1); b <= 1; b++ {
			start, end := e.heights(a, b, new(big.Rat)), e.heights(a, b, e.MaxShift)
			fails := func(p [2]int) bool { return start[p[0]].Cmp(start[p[1]]) > 0 || end[p[0]].Cmp(end[p[1]]) >= 0 }
			if !slices.ContainsFunc(pairs, fails) {
				return true
			}
		}
	}
	return false
}
