package crossing

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/taylor"
)

// leastRadius keeps the centres of cells exact in float64, which only names them.
const leastRadius = 0x1p-48

// ErrTooManyCells ends a check that has made [MaxCells] enclosures.
var ErrTooManyCells = fmt.Errorf("the check needs more than the limit of %d cells", MaxCells)

var errFails = errors.New("the inequality fails, or is too close to call")

// budget ends a check that would take too long.
type budget struct {
	ctx   context.Context
	cells int
}

func (b *budget) spend() error {
	if b.cells++; b.cells > MaxCells {
		return ErrTooManyCells
	}
	return b.ctx.Err()
}

// patch is a function on a box.
type patch struct {
	*function
	work     *budget
	box      box
	varying  []int
	encloser *taylor.Encloser[big.Float]
}

// cell is part of a patch, in coordinates that map each varying side onto [-1,1].
type cell struct{ center, radius []float64 }

// newPatch takes the order of the Taylor models.
func newPatch(work *budget, f *function, b box, order int) *patch {
	arithmetic := taylor.NewBig(precision)
	problem := taylor.Compile(arithmetic, graph.Greatest(f.graph, new(expr.Domain)))
	return &patch{f, work, b, b.varying(), taylor.NewEncloser(arithmetic, problem, b.sides(), order)}
}

func (p *patch) whole() cell {
	return cell{make([]float64, len(p.varying)), slices.Repeat([]float64{1}, len(p.varying))}
}

// face returns the part of the patch where a varying side is at its lower end, -1, or its upper, 1.
func (p *patch) face(variable int, end float64) cell {
	c := p.whole()
	c.center[variable], c.radius[variable] = end, 0
	return c
}

// cover bisects c until holds accepts every part, and visits lower halves first.
func (p *patch) cover(c cell, holds func(*enclosure) bool) error {
	if err := p.work.spend(); err != nil {
		return err
	}
	if holds(p.on(c)) {
		return nil
	}
	if len(c.radius) == 0 || slices.Max(c.radius) <= leastRadius {
		return errFails
	}
	widest := slices.Index(c.radius, slices.Max(c.radius))
	for _, direction := range []float64{-1, 1} {
		half := cell{slices.Clone(c.center), slices.Clone(c.radius)}
		half.radius[widest] /= 2
		half.center[widest] += direction * half.radius[widest]
		if err := p.cover(half, holds); err != nil {
			return err
		}
	}
	return nil
}

// between proves that a weighted sum of the outputs lies in [low, high] on c. A nil end is infinite.
func (p *patch) between(c cell, weights []*interval.Interval, low, high *big.Rat) error {
	least, most := new(big.Float).SetInf(true), new(big.Float).SetInf(false)
	if low != nil {
		least = newInterval().SetRat(low).Hi()
	}
	if high != nil {
		most = newInterval().SetRat(high).Lo()
	}
	return p.cover(c, func(e *enclosure) bool {
		sum := e.along(weights)
		return sum.Lo().Cmp(least) >= 0 && sum.Hi().Cmp(most) <= 0
	})
}

// on encloses the function on a cell. The result lasts until the next call.
func (p *patch) on(c cell) *enclosure {
	inputs := make([]*interval.Interval, len(p.box))
	for i, side := range p.box {
		inputs[i] = newInterval().SetRat(side.Lo)
	}
	count := len(p.varying)
	cells := taylor.Cells[big.Float]{Lanes: 1, Center: make([]big.Float, count), Radius: make([]big.Float, count)}
	for v, i := range p.varying {
		cells.Center[v].SetFloat64(c.center[v])
		cells.Radius[v].SetFloat64(c.radius[v])
		side := p.box[i]
		share := newInterval().SetBounds(big.NewFloat(c.center[v]-c.radius[v]+1), big.NewFloat(c.center[v]+c.radius[v]+1))
		share.Mul(share.Scale2(share, -1), newInterval().SetRat(new(big.Rat).Sub(side.Hi, side.Lo)))
		inputs[i].Add(inputs[i], share)
	}
	return &enclosure{p.enclose(inputs, precision), p.encloser.Enclose(cells).Outputs}
}
