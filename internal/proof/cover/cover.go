// Package cover proves a statement about a region by cutting it into cells on which it is plain.
//
// It is the one subdivision that the checkers trust. It has no bounds and no priorities: a region is
// covered when no cell is left.
package cover

import (
	"errors"
	"slices"
)

// Order says which open cell comes next.
type Order int

const (
	// BreadthFirst keeps a cell that can never be closed from hiding a failure elsewhere.
	BreadthFirst Order = iota
	// DepthFirst visits the leaves in the order of their parts, and holds few cells.
	DepthFirst
)

// ErrOpen is for a refinement that gives up, and has nothing more to say.
var ErrOpen = errors.New("a cell is left open")

// Cells refines cells until none is left. The function refine returns no parts if it closes its cell,
// and otherwise parts that cover it. The first error ends the work.
func Cells[C any](whole C, order Order, refine func(C) (parts []C, err error)) error {
	_, err := Batches(whole, order, 1, func(cells []C) ([]C, error) { return refine(cells[0]) })
	return err
}

// Batches is like [Cells], but refines up to size cells at a time. With an error it returns the cells
// that were still open.
func Batches[C any](whole C, order Order, size int, refine func([]C) (parts []C, err error)) ([]C, error) {
	for open := []C{whole}; len(open) > 0; {
		count := min(len(open), size)
		parts, err := refine(open[:count])
		if err != nil {
			return open, err
		}
		clear(open[:count])
		if order == DepthFirst {
			open = slices.Concat(parts, open[count:])
		} else {
			open = append(open[count:], parts...)
		}
	}
	return nil, nil
}
