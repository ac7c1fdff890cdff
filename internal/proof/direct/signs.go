package direct

import (
	"context"
	"math/big"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/proof/defined"
)

const (
	// maxSignsOperations keeps algebra to graphs of a few hundred weights, beyond which it only costs time.
	maxSignsOperations = 5_000
	// operationsPerStep converts the work of package defined.
	operationsPerStep = 10
)

// bySigns reports whether algebra and monotonicity show that the goal holds on a cell.
func (p *Prover) bySigns(ctx context.Context, c Cell) (holds bool, operations int) {
	if Operations(p.problem.Graph) > maxSignsOperations || !isContinuous(p.problem.Graph) {
		return false, 0
	}
	part := *p.problem
	part.Sides = make([]expr.Side, len(c.Sides))
	lows, highs := c.Ends()
	for i, side := range c.Sides {
		part.Sides[i].Lo = endWithin(side, lows[i].Exact, lows[i].Enclosure.Lo(), side.Lo)
		part.Sides[i].Hi = endWithin(side, highs[i].Exact, highs[i].Enclosure.Hi(), side.Hi)
	}
	holds, work := defined.Holds(ctx, &part)
	return holds, operationsPerStep * work
}

// endWithin is a cell's exact end if it has one, or else a bound beyond that. The problem may be undefined
// outside the side, so a bound that leaves the side gives way to the side's own end.
func endWithin(side expr.Side, exact *big.Rat, beyond *big.Float, own *expr.Const) *expr.Const {
	if exact == nil {
		const longest = 1 << 12
		if exponent := beyond.MantExp(nil); beyond.IsInf() || max(exponent, -exponent) > longest {
			return own
		}
		exact, _ = beyond.Rat(nil)
	}
	if end := expr.FromRat(exact); side.Contains(end) {
		return &end
	}
	return own
}
