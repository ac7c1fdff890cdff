package twin

import (
	"errors"
	"slices"

	"github.com/minwidth/minwidth/taylor"
)

// Subdivision is a tree of halvings of a box, in preorder. An entry is Leaf, or the side to
// halve, counted from 0; the lower half comes first.
type Subdivision []int

// Leaf is a cell that is not divided. Subdivision{Leaf} is the whole box.
const Leaf = -1

// LeastRadius keeps the centres of cells exact in float64.
const LeastRadius = 0x1p-50

// Whole returns the box of that many sides as a cell.
func Whole(sides int) taylor.Cell {
	return taylor.Cell{Center: make([]float64, sides), Radius: slices.Repeat([]float64{1}, sides)}
}

var errMalformed = errors.New("the subdivision is not a tree of halvings of the box, or halves a side more than 50 times")

// Walk gives visit a copy of each leaf. If it returns nil, the leaves cover the box.
func (s Subdivision) Walk(sides int, visit func(taylor.Cell) error) error {
	rest, err := s.walk(Whole(sides), visit)
	if err == nil && len(rest) > 0 {
		return errMalformed
	}
	return err
}

// walk takes the tree of a cell off the front. It halves the cell in place, since a copy at
// every level would take memory in the square of the sides.
func (s Subdivision) walk(cell taylor.Cell, visit func(taylor.Cell) error) (rest Subdivision, err error) {
	if len(s) == 0 || s[0] < Leaf || s[0] >= len(cell.Radius) {
		return nil, errMalformed
	}
	side, rest := s[0], s[1:]
	if side == Leaf {
		return rest, visit(taylor.Cell{Center: slices.Clone(cell.Center), Radius: slices.Clone(cell.Radius)})
	}
	center, radius := cell.Center[side], cell.Radius[side]
	if cell.Radius[side] /= 2; cell.Radius[side] < LeastRadius {
		return nil, errMalformed
	}
	for _, cell.Center[side] = range []float64{center - radius/2, center + radius/2} {
		if rest, err = rest.walk(cell, visit); err != nil {
			return nil, err
		}
	}
	cell.Center[side], cell.Radius[side] = center, radius
	return rest, nil
}
