package cover

import (
	"context"
	"math"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/taylor"
)

// Box is a cell in coordinates that map each side that is not flat onto [-1,1].
type Box []Side

// Side is an interval that comes from halving [-1,1] so few times that its ends are exact.
type Side struct{ Center, Radius float64 }

const (
	leastRadius = 0x1p-48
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
	whole := candidate{Box: slices.Repeat(Box{{0, 1}}, variables)}
	open := Batches(ctx, whole, limit, min(batch, arithmetic.Block()*8), m.refine)
	if len(open) == 0 {
		return nil, true
	}
	worst := open[0]
	for _, c := range open {
		if c.estimate > worst.estimate {
			worst = c
		}
	}
	return worst.Box, false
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
func (m modeller[T]) refine(cells []candidate) (parts []candidate, hopeless bool) {
	block, variables := m.arithmetic.Block(), len(cells[0].Box)
	lanes := (len(cells) + block - 1) / block * block
	placed := taylor.Cells[T]{Lanes: lanes, Center: make([]T, variables*lanes), Radius: make([]T, variables*lanes)}
	for lane := range lanes {
		for v, s := range cells[lane%len(cells)].Box {
			m.arithmetic.SetBig(&placed.Center[v*lanes+lane], big.NewFloat(s.Center))
			m.arithmetic.SetBig(&placed.Radius[v*lanes+lane], big.NewFloat(s.Radius))
		}
	}
	bounds := m.encloser.Bound(m.encloser.Enclose(placed))
	for lane, c := range cells {
		if m.closes(bounds, lane) {
			continue
		}
		c.estimate = m.hint(bounds.Estimate, lane)
		blame := func(v int) float64 { return m.hint(bounds.Blame, v*lanes+lane) }
		v := c.variableToHalve(blame)
		if c.Box[v].Radius <= leastRadius {
			parts, hopeless = append(parts, c), true
			continue
		}
		for _, direction := range []float64{-1, 1} {
			half := candidate{slices.Clone(c.Box), c.estimate}
			half.Box[v].Radius /= 2
			half.Box[v].Center += direction * half.Box[v].Radius
			parts = append(parts, half)
		}
	}
	return parts, hopeless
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
	widest, blamed := 0, 0
	for v := range b {
		if b[v].Radius > b[widest].Radius {
			widest = v
		}
		if blame(v) > blame(blamed) {
			blamed = v
		}
	}
	if blame(blamed) <= 0 || b[blamed].Radius*maxAspect < b[widest].Radius {
		return widest
	}
	return blamed
}
