package certificate

import (
	"cmp"
	"context"
	"fmt"
	"math/big"
	"strings"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/proof/cover"
	"github.com/minwidth/minwidth/internal/proof/direct"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/taylor"
)

// spareModels is how many models of its own the checker may spend on one subdivision of a leaf. A model's
// heuristic choices depend on rounding, so it can be a little wider here than in the search.
const spareModels = 256

// bounder does jobs on one goroutine.
type bounder struct {
	Replay
	sides     []expr.Side
	variables int
	// methods and bounders have an entry for each setting.
	methods  []taylor.Method[big.Float]
	bounders []taylor.Bounder[big.Float]
	prover   func() *direct.Prover
}

func (b *bounder) do(ctx context.Context, j job) error {
	for _, leaf := range j.leaves {
		if err := cmp.Or(ctx.Err(), b.confirm(ctx, leaf, j.model)); err != nil {
			return err
		}
		if b.Done != nil {
			b.Done.Add(1)
		}
	}
	return nil
}

// confirm tries the model in force, which may be nil, then a direct bound, and then models of its own.
func (b *bounder) confirm(ctx context.Context, leaf *Cell, m *model) error {
	if m != nil {
		from := m
		if leaf == m.cell {
			from = m.parent
		}
		if bounds, err := b.bound(leaf, m.setting, from); err != nil || b.closes(bounds) {
			return err
		}
	}
	place, _ := leaf.Within(nil, b.variables)
	switch {
	case b.closesDirectly(b.prover().Bound(ctx, direct.Cell{Sides: b.sides, Place: place}, b.closesDirectly)):
		return nil
	case m == nil:
		return invalid("a leaf has no model above it, and nothing else bounds it")
	}
	if b.subdivide(ctx, leaf, m.setting, mostBlamed) == nil {
		return nil
	}
	// Blame can miss the cause, and then one side is halved for ever.
	return b.subdivide(ctx, leaf, m.setting, func(cell *Cell, _ []big.Float) int {
		halvings := 0
		for ; cell != leaf; cell = cell.parent {
			halvings++
		}
		return halvings % b.variables
	})
}

// bound starts from the state of an ancestor's model, unless that is nil.
func (b *bounder) bound(cell *Cell, setting int, from *model) (bounds taylor.Bounds[big.Float], err error) {
	// Rounding a cell's coordinates could leave a gap.
	box, bits := cell.Within(nil, b.variables)
	prec := b.Settings[setting].Precision
	if bits > prec {
		return bounds, invalid("a cell is too small for the %d bits of its model", prec)
	}
	lanes := make([]big.Float, len(box))
	for i, x := range box {
		lanes[i].SetPrec(prec).Set(x)
	}
	var states [][]big.Float
	if from != nil {
		from.once.Do(func() {
			if _, from.err = b.bound(from.cell, setting, from.parent); from.err == nil {
				from.state = b.bounders[setting].State(0)
			}
		})
		if from.err != nil {
			return bounds, from.err
		}
		if from.state != nil {
			states = [][]big.Float{from.state}
		}
	}
	if b.bounders[setting] == nil {
		b.bounders[setting] = b.methods[setting].New(taylor.NewBig(prec), b.sides)
	}
	cells := taylor.Cells[big.Float]{Lanes: 1, Center: lanes[:b.variables], Radius: lanes[b.variables:]}
	return b.bounders[setting].Bound(cells, states), nil
}

func (b *bounder) closes(bounds taylor.Bounds[big.Float]) bool {
	if bounds.Excess == nil {
		return b.closesBy(nil, &bounds.Upper[0])
	}
	return b.closesBy(&bounds.Excess[0], &bounds.Upper[0])
}

// closesBy reports whether a cell is outside the domain, or its upper bound within the claim.
// Nil, and an infinity of either sign, is a lost bound.
func (b *bounder) closesBy(excess, upper *big.Float) bool {
	if excess != nil && !excess.IsInf() && excess.Sign() > 0 {
		return true
	}
	return upper != nil && !upper.IsInf() && b.isWithin(upper)
}

func (b *bounder) isWithin(upper *big.Float) bool {
	if b.AtMost == nil {
		return upper.Sign() < 0
	}
	return atMost(upper, b.AtMost)
}

func (b *bounder) closesDirectly(bound direct.Bound) bool {
	switch {
	case bound.Outside || b.isWithin(bound.Upper):
		return true
	case b.AtMost == nil:
		return bound.Holds
	}
	return bound.Exact != nil && bound.Exact.Cmp(b.AtMost) <= 0
}

// subdivide bounds a leaf by models of its own, breadth first.
func (b *bounder) subdivide(ctx context.Context, leaf *Cell, setting int, side func(cell *Cell, blame []big.Float) int) error {
	models := 0
	return cover.Cells(leaf, cover.BreadthFirst, func(cell *Cell) ([]*Cell, error) {
		if models++; models > spareModels || ctx.Err() != nil {
			claim := "the error is at most the upper bound"
			if b.AtMost == nil {
				claim = "the claim holds"
			}
			return nil, invalid("the leaf around %s does not show that %s", b.describe(leaf), claim)
		}
		bounds, err := b.bound(cell, setting, nil)
		if err != nil || b.closes(bounds) {
			return nil, err
		}
		halves := cell.Halves(side(cell, bounds.Blame))
		return halves[:], nil
	})
}

func mostBlamed(_ *Cell, blame []big.Float) (variable int) {
	for v := range blame {
		if blame[v].Cmp(&blame[variable]) > 0 {
			variable = v
		}
	}
	return variable
}

// describe gives a cell's centre, roughly.
func (b *bounder) describe(cell *Cell) string {
	box, _ := cell.Within(nil, b.variables)
	coordinates := make([]string, len(b.sides))
	for i, side := range b.sides {
		x := side.Lo.Enclose(interval.New(64))
		if !side.IsFlat() {
			fraction := interval.New(64).SetFloat(box[0])
			fraction.Scale2(fraction.Add(fraction, interval.New(64).SetInt64(1)), -1)
			length := side.Hi.Enclose(interval.New(64))
			x.Add(x, length.Mul(length.Sub(length, x), fraction))
			box = box[1:]
		}
		near, _ := x.Lo().Float64()
		coordinates[i] = fmt.Sprintf("%.6g", near)
	}
	return "(" + strings.Join(coordinates, ", ") + ")"
}
