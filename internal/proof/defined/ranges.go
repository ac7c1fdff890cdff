package defined

import (
	"context"
	"math"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/interval"
)

// termRange holds the values of a term, and their signs, at the points where it is defined.
type termRange struct {
	enclosure *interval.Interval
	signs     signs
}

func rangeIn(x *interval.Interval) termRange { return termRange{x, signsOf(x)} }

// rangeWith knows only the signs.
func rangeWith(s signs) termRange {
	lo, hi := new(big.Float), new(big.Float)
	if s&negative != 0 {
		lo.SetFloat64(math.Inf(-1))
	}
	if s&positive != 0 {
		hi.SetFloat64(math.Inf(1))
	}
	return termRange{interval.New(basePrec).SetBounds(lo, hi), s}
}

func operated(n expr.Node, a, b termRange, prec uint, bothSlopes bool) termRange {
	x := n.EncloseInBox(interval.New(prec), a.enclosure, b.enclosure, bothSlopes)
	return termRange{x, signsOf(x) & resultSigns(n, a.signs, b.signs)}
}

// chosen never reports Defined, which keeps the rules of calculus away from a jump.
func chosen(test, then, otherwise termRange, prec uint) termRange {
	switch {
	case test.signs.within(nonNegative):
		otherwise = then
	case test.signs.within(negative):
		then = otherwise
	}
	x := interval.New(prec).Hull(then.enclosure, otherwise.enclosure)
	return termRange{x.Restricted(false), then.signs | otherwise.signs}
}

// ranger is the [graph.Algebra] of ranges on the whole box. Once its context ends it knows nothing.
type ranger struct {
	context.Context
	// rough keeps only the signs of a long sum, and so does no arithmetic on a network's weights.
	rough       bool
	hasFlatSide bool
}

func (ranger) Constant(c expr.Const) termRange { return rangeIn(c.Enclose(interval.New(basePrec))) }

func (r ranger) Sum(row graph.Row, bias expr.Const, x []termRange) termRange {
	const shortSum = 2
	if r.Err() != nil {
		return rangeWith(anySign)
	}
	total, weight := r.Constant(bias), interval.New(basePrec)
	signsOnly := r.rough && len(row.Weights) > shortSum
	for k, w := range row.Weights {
		if signsOnly && total.signs == anySign {
			break
		}
		if w.IsZero() {
			continue
		}
		v := x[row.Column(k)]
		product := resultSigns(expr.Node{Op: expr.OpMul}, signsOf(w.Enclose(weight)), v.signs)
		total.signs = resultSigns(expr.Node{Op: expr.OpAdd}, total.signs, product)
		if !signsOnly {
			total.enclosure.Add(total.enclosure, weight.Mul(weight, v.enclosure))
		}
	}
	if signsOnly {
		return rangeWith(total.signs)
	}
	total.signs &= signsOf(total.enclosure)
	return total
}

func (r ranger) Operate(operation expr.Node, a, b termRange) termRange {
	if r.Err() != nil {
		return rangeWith(anySign)
	}
	result := operated(operation, a, b, basePrec, r.hasFlatSide)
	if operation.Op == expr.OpMul && a.enclosure == b.enclosure {
		result.signs &= nonNegative // one entry, times itself
	}
	return result
}

func (ranger) Choose(test, then, otherwise termRange) termRange {
	return chosen(test, then, otherwise, basePrec)
}

// abstractGuard returns an entry's guard in two variables that stand for its operands.
func (c *checker) abstractGuard(e graph.Entry, r rule) (guard, bool) {
	return r(e, c.whole.variable(0), c.whole.variable(1))
}

// isPlain reports whether an entry has no guard, or one that the ranges of its operands meet.
func (c *checker) isPlain(ranges *graph.Lazy[termRange], e graph.Entry, r rule) bool {
	before := c.whole.work
	defer func() { c.whole.work = before }() // this much is done for every entry
	g, ok := c.abstractGuard(e, r)
	if !ok {
		return true
	}
	a, b := c.operands(e)
	operands := c.whole.newCell(nil, nil, basePrec)
	operands.ranges[c.whole.variable(0)], operands.ranges[c.whole.variable(1)] = ranges.At(a), ranges.At(b)
	return g.holds(func(k condition) bool { return operands.signsOn(k.term).within(k.allowed) })
}

// isLayered reports whether an obligation or its premise involves a matrix or a choice.
func (c *checker) isLayered(o obligation) bool {
	layered := func(e graph.Entry) bool { return c.layered[e.Node] }
	for known := o.known; known != nil; known = known.before {
		for atom := range known.condition.Atoms() {
			if layered(known.outputs[atom.Output]) {
				return true
			}
		}
	}
	a, b := c.operands(o.Entry)
	return slices.ContainsFunc([]graph.Entry{a, b}, layered)
}
