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

// leastRadius keeps the centres of cells exact in float64.
const leastRadius = 0x1p-50

// Whole returns the box of that many sides as a cell.
func Whole(sides int) taylor.Cell {
	return taylor.Cell{Center: make([]float64, sides), Radius: slices.Repeat([]float64{1}, sides)}
}

// Halve splits a cell along one side. It fails if the cell is too thin there.
func Halve(cell taylor.Cell, side int) (lower, upper taylor.Cell, ok bool) {
	radius := slices.Clone(cell.Radius)
	radius[side] /= 2
	lower = taylor.Cell{Center: slices.Clone(cell.Center), Radius: radius}
	upper = taylor.Cell{Center: slices.Clone(cell.Center), Radius: radius}
	lower.Center[side] -= radius[side]
	upper.Center[side] += radius[side]
	return lower, upper, radius[side] >= leastRadius
}

// walk visits the leaves. If it returns nil, they cover the box.
func (s Subdivision) walk(sides int, visit func(taylor.Cell) error) error {
	errMalformed := errors.New("the subdivision is not a tree of halvings of the box")
	stack := []taylor.Cell{Whole(sides)}
	for _, side := range s {
		if len(stack) == 0 || side < Leaf || side >= sides {
			return errMalformed
		}
		cell := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if side == Leaf {
			if err := visit(cell); err != nil {
				return err
			}
			continue
		}
		lower, upper, ok := Halve(cell, side)
		if !ok {
			return errMalformed
		}
		stack = append(stack, upper, lower)
	}
	if len(stack) > 0 {
		return errMalformed
	}
	return nil
}
