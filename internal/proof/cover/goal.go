package cover

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/taylor"
)

const (
	// maxAspect keeps a side that is never blamed from staying whole.
	maxAspect = 1 << 8
	batch     = 64
)

// Goal proves by Taylor models that a problem's goal holds at every point of its domain where the
// graph is defined. The box must be bounded, and no point. If it fails, with at most about limit
// models, it returns the open cell in which the goal's excess seems greatest.
func Goal[T any](ctx context.Context, arithmetic taylor.Arithmetic[T], p *graph.Problem, limit int) (Box, bool) {
	variables := len(taylor.Varying(p.Sides))
	m := modeller[T]{
		arithmetic: arithmetic,
		encloser:   taylor.NewEncloser(arithmetic, taylor.Compile(arithmetic, p), p.Sides, orderFor(variables)),
	}
	for atom := range p.Goal.Atoms() {
		m.strict = m.strict || atom.Strict
	}
	refine := func(cells []candidate) ([]candidate, error) {
		if limit -= len(cells); limit < 0 || ctx.Err() != nil {
			return nil, ErrOpen
		}
		return m.refine(cells)
	}
	open, err := Batches(candidate{Box: Whole(variables)}, BreadthFirst, min(batch, 8*arithmetic.Block()), refine)
	if err == nil {
		return nil, true
	}
	return slices.MaxFunc(open, func(a, b candidate) int { return cmp.Compare(a.estimate, b.estimate) }).Box, false
}

func orderFor(variables int) int {
	switch {
	case variables <= 3:
		return 3
	case variables <= 8:
		return 2
	}
	return 1
}

// candidate is a cell, with the excess that was expected in its parent.
type candidate struct {
	Box
	estimate float64
}

type modeller[T any] struct {
	arithmetic taylor.Arithmetic[T]
	encloser   *taylor.Encloser[T]
	strict     bool // an excess of 0 may break the goal
}

// refine returns the halves of the cells that it cannot close.
func (m modeller[T]) refine(cells []candidate) (parts []candidate, err error) {
	boxes := make([]Box, len(cells))
	for i, c := range cells {
		boxes[i] = c.Box
	}
	placed := Place(m.arithmetic, boxes...)
	bounds := m.encloser.Bound(m.encloser.Enclose(placed))
	for lane, box := range boxes {
		if m.closes(bounds, lane) {
			continue
		}
		blame := func(v int) float64 { return m.hint(bounds.Blame, v*placed.Lanes+lane) }
		halves := box.Halves(box.variableToHalve(blame))
		if halves == nil {
			return nil, ErrOpen
		}
		for _, half := range halves {
			parts = append(parts, candidate{half, m.hint(bounds.Estimate, lane)})
		}
	}
	return parts, nil
}

func (m modeller[T]) closes(bounds taylor.Bounds[T], lane int) bool {
	if bounds.Excess != nil {
		if excess := m.arithmetic.Big(&bounds.Excess[lane%len(bounds.Excess)]); excess != nil && excess.Sign() > 0 {
			return true
		}
	}
	upper := m.arithmetic.Big(&bounds.Upper[lane])
	return upper != nil && (upper.Sign() < 0 || upper.Sign() == 0 && !m.strict)
}

func (m modeller[T]) hint(row []T, lane int) float64 {
	if len(row) > 0 {
		if x := m.arithmetic.Big(&row[lane%len(row)]); x != nil {
			value, _ := x.Float64()
			return value
		}
	}
	return math.Inf(-1)
}

func (b Box) variableToHalve(blame func(v int) float64) int {
	widest, blamed := b.Widest(), 0
	for v := range b {
		if blame(v) > blame(blamed) {
			blamed = v
		}
	}
	if blame(blamed) <= 0 || b[blamed].Radius*maxAspect < b[widest].Radius {
		return widest
	}
	return blamed
}
