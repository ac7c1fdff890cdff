package certificate

import (
	"context"
	"fmt"
	"math/big"
	"strings"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/taylor"
)

// spareModels is how many models of its own the checker may spend on a leaf. A model's
// heuristic choices depend on rounding, so it can be a little wider here than in the search.
const spareModels = 256

// bounder does jobs on one goroutine.
type bounder struct {
	*checker
	sides     []expr.Side
	variables int
	// compiled and enclosers have an entry for each setting.
	compiled  []func() *taylor.Problem[big.Float]
	enclosers []*taylor.Encloser[big.Float]
}

func (b *bounder) do(ctx context.Context, j job) error {
	for _, leaf := range j.leaves {
		if err := ctx.Err(); err != nil {
			return err
		}
		models, err := b.restrict(j.model, leaf)
		if err != nil {
			return err
		}
		if bounds := b.encloser(j.setting).Bound(models); !b.closes(bounds) {
			if err := b.subdivide(ctx, leaf, j.setting); err != nil {
				return err
			}
		}
		b.done.Add(1)
	}
	return nil
}

func (b *bounder) encloser(setting int) *taylor.Encloser[big.Float] {
	if s := b.proof.Settings[setting]; b.enclosers[setting] == nil {
		b.enclosers[setting] = taylor.NewEncloser(taylor.NewBig(s.Precision), b.compiled[setting](), b.sides, s.Order)
	}
	return b.enclosers[setting]
}

// place gives a cell's coordinates within an ancestor. Rounding them could leave a gap.
func (b *bounder) place(cell, ancestor *Cell, setting int) (taylor.Cells[big.Float], error) {
	box, bits := cell.Within(ancestor, b.variables)
	prec := b.proof.Settings[setting].Precision
	if bits > prec {
		return taylor.Cells[big.Float]{}, invalid("a cell is too small for the %d bits of its model", prec)
	}
	lanes := make([]big.Float, len(box))
	for i, x := range box {
		lanes[i].SetPrec(prec).Set(x)
	}
	return taylor.Cells[big.Float]{Lanes: 1, Center: lanes[:b.variables], Radius: lanes[b.variables:]}, nil
}

func (b *bounder) enclose(cell *Cell, setting int) (taylor.Models[big.Float], error) {
	cells, err := b.place(cell, nil, setting)
	if err != nil {
		return taylor.Models[big.Float]{}, err
	}
	return b.encloser(setting).Enclose(cells), nil
}

// restrict returns a model's expansion on a leaf.
func (b *bounder) restrict(m *model, leaf *Cell) (taylor.Models[big.Float], error) {
	m.once.Do(func() {
		m.made, m.err = b.enclose(m.cell, m.setting)
		m.made = taylor.Models[big.Float]{Outputs: cloneModels(m.made.Outputs)}
	})
	if m.err != nil || leaf == m.cell {
		return m.made, m.err
	}
	parts, err := b.place(leaf, m.cell, m.setting)
	if err != nil {
		return m.made, err
	}
	return b.encloser(m.setting).Restrict(m.made, parts), nil
}

// cloneModels copies models out of an encloser's memory.
func cloneModels(models []taylor.Model[big.Float]) (clones []taylor.Model[big.Float]) {
	clone := func(lanes []big.Float) []big.Float {
		copies := make([]big.Float, len(lanes))
		for i := range lanes {
			copies[i].Copy(&lanes[i])
		}
		return copies
	}
	for _, p := range models {
		clones = append(clones, taylor.Model[big.Float]{Degree: p.Degree, Coef: clone(p.Coef), Rem: clone(p.Rem)})
	}
	return clones
}

// closes reports whether a cell is outside the domain, or its error within the claim. An
// infinity of either sign is a lost bound.
func (b *bounder) closes(bounds taylor.Bounds[big.Float]) bool {
	if bounds.Excess != nil && !bounds.Excess[0].IsInf() && bounds.Excess[0].Sign() > 0 {
		return true
	}
	return !bounds.Upper[0].IsInf() && atMost(&bounds.Upper[0], b.Upper)
}

// subdivide bounds a leaf by models of its own, breadth first.
func (b *bounder) subdivide(ctx context.Context, leaf *Cell, setting int) error {
	cells := []*Cell{leaf}
	for i := 0; i < len(cells); i++ {
		if i == spareModels || ctx.Err() != nil {
			return invalid("the leaf around %s does not show that the error is at most the upper bound", b.describe(leaf))
		}
		models, err := b.enclose(cells[i], setting)
		if err != nil {
			return err
		}
		if bounds := b.encloser(setting).Bound(models); !b.closes(bounds) {
			halves := cells[i].Halves(mostBlamed(bounds.Blame))
			cells = append(cells, halves[:]...)
		}
	}
	return nil
}

func mostBlamed(blame []big.Float) (variable int) {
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
