package crossing

import (
	"context"
	"errors"
	"fmt"
	"math/big"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/proof/defined"
	"github.com/minwidth/minwidth/interval"
)

// Miranda returns nil only if f has a zero in the box by the Poincaré-Miranda theorem: f is continuous
// there, and its output i is at most 0 on one face of side i and at least 0 on the opposite face.
// An error does not show that there is no zero.
//
// This is condition (6) of Yang, Zhou and Zhou. Their (7) is not sufficient: x+5 on [0,1] meets it.
func Miranda(ctx context.Context, f *expr.Program, sides Box) error {
	b, err := readBox(sides)
	if err != nil {
		return err
	}
	n := len(b)
	if f.Inputs != n || len(f.Outputs) != n || len(b.varying()) != n || n > MaxInputs {
		return fmt.Errorf("the test needs as many inputs and outputs as sides, at most %d, and no side that is a point", MaxInputs)
	}
	if f.Jumps() {
		return ErrJumps
	}
	if err := defined.Check(ctx, f, &expr.Domain{Sides: b.sides()}); err != nil {
		return err
	}
	p, zero := newPatch(&budget{ctx: ctx}, programFunction(f), b, 1), new(big.Rat)
	for i := range n {
		weights := axis(n, i)
		if p.rises(i, weights, zero, zero) == nil {
			continue
		}
		weights[i].Neg(weights[i])
		if err := p.rises(i, weights, zero, zero); err != nil {
			return fmt.Errorf("output %d is not shown to change sign between its faces: %w", i+1, err)
		}
	}
	return nil
}

// rises proves that a weighted sum of the outputs is at most low on the lower face of a varying
// side, and at least high on the upper face.
func (p *patch) rises(variable int, weights []*interval.Interval, low, high *big.Rat) error {
	if err := p.between(p.face(variable, -1), weights, nil, low); err != nil {
		return err
	}
	return p.between(p.face(variable, 1), weights, high, nil)
}

// checkRows applies the theorem to L(f(s)-f(t)), where the rows of L are the weights.
//
// Row i changes by less than gap times the sum of its magnitudes when f replaces T, so it keeps
// strictly opposite signs on the two faces of side i, and the product has a zero. For f = T the
// strict signs show that the product also takes every small value. So the square matrix L is onto,
// hence invertible, and the zero is one of f(s)-f(t).
func checkRows(patches [2]*patch, rows []Row, gap *big.Rat) error {
	outputs := patches[0].outputs()
	if sides := len(patches[0].varying) + len(patches[1].varying); sides != outputs || len(rows) != outputs {
		return fmt.Errorf("%d outputs need as many rows and sides that are not points, not %d and %d", outputs, len(rows), sides)
	}
	done := 0
	for k, own := range patches {
		for variable := range own.varying {
			if err := checkRow(own, patches[1-k], variable, rows[done], gap); err != nil {
				return fmt.Errorf("row %d: %w", done+1, err)
			}
			done++
		}
	}
	return nil
}

func checkRow(own, other *patch, variable int, row Row, gap *big.Rat) error {
	if len(row.Weights) != own.outputs() {
		return errors.New("it needs one weight for each output")
	}
	values, err := readRats(append([]string{row.Low, row.High}, row.Weights...)...)
	if err != nil {
		return err
	}
	low, high, reach := values[0], values[1], new(big.Rat)
	var weights []*interval.Interval
	for _, weight := range values[2:] {
		weights = append(weights, newInterval().SetRat(weight))
		reach.Add(reach, weight.Abs(weight))
	}
	if reach.Mul(reach, gap).Sign() == 0 {
		return errors.New("every weight is zero")
	}
	if err := own.rises(variable, weights, new(big.Rat).Sub(low, reach), new(big.Rat).Add(high, reach)); err != nil {
		return fmt.Errorf("on the faces: %w", err)
	}
	if err := other.between(other.whole(), weights, low, high); err != nil {
		return fmt.Errorf("on the other box: %w", err)
	}
	return nil
}
