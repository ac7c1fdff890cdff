package crossing

import (
	"context"
	"errors"
	"fmt"
	"math/big"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/proof/cover"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/taylor"
)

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
type cell = cover.Box

// newPatch takes the order of the Taylor models.
func newPatch(work *budget, f *function, b box, order int) *patch {
	arithmetic := taylor.NewBig(precision)
	problem := taylor.Compile(arithmetic, graph.Greatest(f.graph, new(expr.Domain)))
	return &patch{f, work, b, b.varying(), taylor.NewEncloser(arithmetic, problem, b.sides(), order)}
}

func (p *patch) whole() cell { return cover.Whole(len(p.varying)) }

// face returns the part of the patch where a varying side is at its lower end, -1, or its upper, 1.
func (p *patch) face(variable int, end float64) cell {
	c := p.whole()
	c[variable] = cover.Side{Center: end}
	return c
}

// cover bisects c until holds accepts every part, and visits lower halves first.
func (p *patch) cover(c cell, holds func(*enclosure) bool) error {
	return cover.Cells(c, cover.DepthFirst, func(c cell) ([]cell, error) {
		if err := p.work.spend(); err != nil || holds(p.on(c)) {
			return nil, err
		}
		if halves := c.Halves(c.Widest()); halves != nil {
			return halves, nil
		}
		return nil, errFails
	})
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
	for v, i := range p.varying {
		side, part := p.box[i], c[v]
		share := newInterval().SetBounds(big.NewFloat(part.Center-part.Radius+1), big.NewFloat(part.Center+part.Radius+1))
		share.Mul(share.Scale2(share, -1), newInterval().SetRat(new(big.Rat).Sub(side.Hi, side.Lo)))
		inputs[i].Add(inputs[i], share)
	}
	cells := cover.Place(taylor.NewBig(precision), c)
	return &enclosure{p.enclose(inputs, precision), p.encloser.Enclose(cells).Outputs}
}
