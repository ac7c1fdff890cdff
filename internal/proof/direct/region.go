package direct

import (
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// region is a convex part of [0,1]ⁿ: the points at which every wall is at least 0.
type region struct {
	walls []form
	// inside is one of those points.
	inside []*big.Rat
}

func (r region) with(wall form, inside []*big.Rat) region {
	return region{append(slices.Clip(r.walls), wall), inside}
}

// linearizer is the [graph.Algebra] of affine forms on a region. At a kink that crosses the region,
// it keeps one side and leaves the other for later. Both sides are closed, and it follows only
// continuous functions, so the forms of the regions cover every value of the graph.
type linearizer struct {
	*budget
	region
	later []region
}

// isNonNegative reports whether f ≥ 0 on the region, and otherwise f ≤ 0 there.
func (l *linearizer) isNonNegative(f form) bool {
	opposite := l.negated(f)
	if l.greatest(opposite).Sign() <= 0 {
		return true
	}
	if l.greatest(f).Sign() <= 0 {
		return false
	}
	// Without a value the budget has run out, and the walk ends with an error.
	depth, low := l.maximin([]form{opposite}, l.walls, l.inside)
	if depth == nil || depth.Sign() <= 0 {
		return true
	}
	height, high := l.maximin([]form{f}, l.walls, l.inside)
	if height == nil || height.Sign() <= 0 {
		return false
	}
	l.later = append(l.later, l.with(opposite, low))
	l.region = l.with(f, high)
	return true
}

func (l *linearizer) constant(c *big.Rat) form { return constantForm(c, len(l.inside)) }

func (l *linearizer) Constant(c expr.Const) form {
	if r, ok := c.Rat(); ok {
		return l.constant(r)
	}
	return nil
}

func (l *linearizer) Sum(row graph.Row, bias expr.Const, x []form) form {
	sum := l.Constant(bias)
	for k, w := range row.Weights {
		if w.IsZero() {
			continue
		}
		r, ok := w.Rat()
		if !ok || sum == nil || l.Err() != nil {
			return nil
		}
		sum = l.plus(sum, r, x[row.Column(k)])
	}
	return sum
}

func (l *linearizer) Operate(operation expr.Node, a, b form) form {
	switch op := operation.Op; {
	case a == nil || b == nil:
	case op == expr.OpAdd:
		return l.plus(a, big.NewRat(1, 1), b)
	case op == expr.OpSub:
		return l.plus(a, big.NewRat(-1, 1), b)
	case op == expr.OpNeg:
		return l.negated(a)
	case op == expr.OpMul && a.isConstant():
		return l.scaled(b, a[0])
	case op == expr.OpMul && b.isConstant():
		return l.scaled(a, b[0])
	case op == expr.OpDiv && b.isConstant() && b[0].Sign() != 0:
		return l.scaled(a, new(big.Rat).Inv(b[0]))
	case op == expr.OpMax || op == expr.OpMin:
		if l.isNonNegative(l.plus(a, big.NewRat(-1, 1), b)) == (op == expr.OpMax) {
			return a
		}
		return b
	case a.isConstant() && b.isConstant():
		if value := operation.Exact(a[0], b[0]); value != nil {
			return l.constant(value)
		}
	case op == expr.OpActivate:
		return l.activate(operation.Act, a)
	}
	return nil
}

func (l *linearizer) activate(function activation.Activation, x form) form {
	f, ok := function.Linear()
	if !ok {
		return nil
	}
	piece := 0
	for _, knot := range f.Knots() {
		if !l.isNonNegative(l.plus(x, big.NewRat(-1, 1), l.constant(knot.X))) {
			break
		}
		piece++
	}
	slope, intercept := f.Piece(piece)
	return l.plus(l.constant(intercept), slope, x)
}

// Choose does not split, as a choice may jump.
func (l *linearizer) Choose(test, then, otherwise form) form {
	switch {
	case test == nil:
	case l.greatest(l.negated(test)).Sign() <= 0:
		return then
	case l.greatest(test).Sign() < 0:
		return otherwise
	}
	return nil
}
