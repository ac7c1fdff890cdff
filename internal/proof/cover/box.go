package cover

import (
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/taylor"
)

// Box is a cell in coordinates that map each side that is not flat onto [-1,1].
type Box []Side

// Side is an interval that comes from halving [-1,1], or one of its ends.
type Side struct{ Center, Radius float64 }

// leastRadius keeps the ends of every side exact in float64.
const leastRadius = 0x1p-48

// Whole returns [-1,1]ⁿ.
func Whole(variables int) Box { return slices.Repeat(Box{{0, 1}}, variables) }

// Widest returns the first of the widest sides, or 0 if there is no side.
func (b Box) Widest() (widest int) {
	for v := range b {
		if b[v].Radius > b[widest].Radius {
			widest = v
		}
	}
	return widest
}

// Halves returns the lower and the upper half along a variable, or nil if that side cannot be halved.
func (b Box) Halves(variable int) (halves []Box) {
	if len(b) == 0 || b[variable].Radius <= leastRadius {
		return nil
	}
	for _, direction := range []float64{-1, 1} {
		half, radius := slices.Clone(b), b[variable].Radius/2
		half[variable] = Side{b[variable].Center + direction*radius, radius}
		halves = append(halves, half)
	}
	return halves
}

// Place gives each box a lane, and fills the last block with copies.
func Place[T any](arithmetic taylor.Arithmetic[T], boxes ...Box) taylor.Cells[T] {
	block, variables := arithmetic.Block(), len(boxes[0])
	lanes := (len(boxes) + block - 1) / block * block
	cells := taylor.Cells[T]{Lanes: lanes, Center: make([]T, variables*lanes), Radius: make([]T, variables*lanes)}
	for lane := range lanes {
		for v, s := range boxes[lane%len(boxes)] {
			arithmetic.SetBig(&cells.Center[v*lanes+lane], big.NewFloat(s.Center))
			arithmetic.SetBig(&cells.Radius[v*lanes+lane], big.NewFloat(s.Radius))
		}
	}
	return cells
}
