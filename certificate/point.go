package certificate

import (
	"context"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/proof/direct"
	"github.com/minwidth/minwidth/internal/proof/exact"
	"github.com/minwidth/minwidth/taylor"
)

const (
	// startBits is the accuracy at which the error at a point is first tried.
	startBits = 32
	// Past deepLayers, plain intervals can need so many bits that a model is tried first.
	deepLayers = 1000
)

func (c *checker) proveLower(ctx context.Context) error {
	switch {
	case c.Witness == nil && c.Lower.Sign() > 0:
		return invalid("a positive lower bound needs a witness")
	case c.Witness == nil:
		return nil
	case c.WitnessEnd != nil:
		return c.proveOnSegment(ctx)
	case !c.Domain.Contains(c.Witness):
		return invalid("the witness is not in the domain")
	case c.Lower.Sign() <= 0:
		return nil
	}
	reaches := func(e PointError) bool {
		return atLeast(e.Lower, c.Lower) || e.Exact != nil && e.Exact.Cmp(c.Lower) >= 0
	}
	fallsShort := func(e PointError) bool { return !atLeast(e.Upper, c.Lower) }
	// Intervals never show a tie, so an exact claim tries algebra before ever more bits.
	isTie := c.Upper != nil && c.Upper.Cmp(c.Lower) == 0
	isDeep := c.Network.Depth() > deepLayers && c.proof.Method == Subdivision
	if isTie && c.reachesByAlgebra(ctx) || isDeep && c.reachesByModel(ctx) {
		return nil
	}
	e := c.errorAt(ctx, c.Witness, startBits, func(e PointError) bool { return reaches(e) || fallsShort(e) })
	isOpen := e.Exact == nil && !fallsShort(e)
	if reaches(e) || isOpen && (!isTie && c.reachesByAlgebra(ctx) || !isDeep && c.reachesByModel(ctx)) {
		return nil
	}
	return invalid("the error at the witness does not reach the lower bound")
}

// proveOnSegment serves a witness that solves an equation.
func (c *checker) proveOnSegment(ctx context.Context) error {
	isInBox := func(point []expr.Const) bool { return slices.EqualFunc(c.Domain.Sides, point, expr.Side.Contains) }
	if c.Against != nil || !isInBox(c.Witness) || !isInBox(c.WitnessEnd) {
		return invalid("the witness is not in the domain")
	}
	e, ok := direct.New(c.Objective()).Between(ctx, c.Witness, c.WitnessEnd)
	switch {
	case !ok:
		return invalid("no point between the witness's two ends is shown to be in the domain")
	case c.Lower.Sign() > 0 && (e.Upper.IsInf() || !atLeast(e.Lower, c.Lower)):
		return invalid("the error at the witness does not reach the lower bound")
	}
	return nil
}

// atWitness is the domain that holds just the witness.
func (c *checker) atWitness() *expr.Domain {
	domain := &expr.Domain{Sides: make([]expr.Side, len(c.Witness))}
	for i := range c.Witness {
		domain.Sides[i] = expr.Side{Lo: &c.Witness[i], Hi: &c.Witness[i]}
	}
	return domain
}

// reachesByAlgebra serves an error that is rational, though the values in it are irrational or
// too long for a plain evaluation.
func (c *checker) reachesByAlgebra(ctx context.Context) bool {
	var value *big.Rat
	switch c.proof.Method {
	case Constant:
		value = c.ConstantError(ctx)
	case Exact:
		if answer, ok := exact.Sup(ctx, c.Network, c.Target, c.atWitness(), nil); ok {
			value = answer.Sup
		}
	case None, Convexity, Point, Intervals, Subdivision, Growth, Nearby, Identical, Layerwise, Composed:
	}
	return value != nil && value.Cmp(c.Lower) >= 0
}

// reachesByModel serves a network so deep that plain intervals lose every bit.
func (c *checker) reachesByModel(ctx context.Context) bool {
	if c.Against != nil || !c.DefinedAt(ctx, c.Witness) {
		return false
	}
	prec := uint(2 * MinPrecision)
	for _, s := range c.proof.Settings {
		prec = max(prec, s.Precision)
	}
	arithmetic := taylor.NewBig(prec)
	encloser := taylor.NewEncloser(arithmetic, taylor.Compile(arithmetic, Problem{c.Network, c.Target, c.atWitness()}.Objective()), c.atWitness().Sides, 0)
	lower := arithmetic.Big(&encloser.Evaluate(taylor.Cells[big.Float]{Lanes: 1}).Lower[0])
	return lower != nil && atLeast(lower, c.Lower)
}

func (c *checker) isWithinAtOnlyPoint(ctx context.Context) bool {
	var point []expr.Const
	for _, side := range c.Domain.Sides {
		if !side.IsFlat() {
			return false
		}
		point = append(point, *side.Lo)
	}
	within := func(e PointError) bool { return atMost(e.Upper, c.Upper) || c.allows(e.Exact) }
	return within(c.ErrorAt(ctx, point, startBits, func(e PointError) bool { return within(e) || !atMost(e.Lower, c.Upper) }))
}
