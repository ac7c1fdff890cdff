package defined

import (
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/expr"
)

// condition says which signs a term may have.
type condition struct {
	term    *term
	allowed signs
}

// cell is a box cut down by constraints, each of which is defined where those before it hold.
// What it says of a term is true at all of its points where that term is defined.
type cell struct {
	*algebra
	sides       []*side
	constraints []condition
	prec        uint
	ranges      map[*term]termRange
}

func (g *algebra) newCell(sides []*side, constraints []condition, prec uint) *cell {
	g.work += 1 + len(sides)/64
	return &cell{g, sides, constraints, prec, map[*term]termRange{nil: {signs: anySign}}}
}

// with returns the cell in which each of the variables has the side that change makes of its own.
func (c *cell) with(variables []*term, change func(k int, s *side) *side) *cell {
	const sideCost = 4
	sides, prec := slices.Clone(c.sides), c.prec
	for k, x := range variables {
		sides[x.N] = change(k, sides[x.N])
		prec = max(prec, sides[x.N].prec())
		c.work += sideCost + int(prec/64)
	}
	return c.newCell(sides, c.constraints, prec)
}

// pin returns the cell in which each of the variables is fixed at the point chosen from its side.
func (c *cell) pin(variables []*term, choose func(k int, s *side) expr.Const) *cell {
	return c.with(variables, func(k int, s *side) *side { return pinned(choose(k, s)) })
}

// cut returns the cell with one more constraint, of the form term <= 0 or term < 0.
// One that bounds a single variable by a rational also moves the end of that side.
func (c *cell) cut(k condition) *cell {
	result := c.newCell(c.sides, append(slices.Clip(c.constraints), k), c.prec)
	variables := c.find([]*term{k.term}, expr.OpVar)
	if len(variables) != 1 {
		return result
	}
	parts := c.byPowersOf(c.expand(k.term), variables[0])
	slope, offset := c.sum(parts[1]).Value, c.sum(parts[0]).Value
	delete(parts, 0)
	if len(parts) != 1 || slope == nil || slope.Sign() == 0 || offset == nil {
		return result
	}
	root := new(big.Rat).Quo(offset, slope)
	end := expr.FromRat(root.Neg(root))
	return result.with(variables, func(_ int, s *side) *side {
		switch {
		case !s.Contains(end):
			return s
		case slope.Sign() > 0:
			return &side{Side: expr.Side{Lo: s.Lo, Hi: &end}}
		}
		return &side{Side: expr.Side{Lo: &end, Hi: s.Hi}}
	})
}

// rangeOf bounds t on the whole box, by interval arithmetic and the rules of signs.
func (c *cell) rangeOf(t *term) termRange {
	r, known := c.ranges[t]
	if known {
		return r
	}
	a, b := c.rangeOf(t.a), c.rangeOf(t.b)
	cost := 1 + int(c.prec/256)
	if t.Op >= expr.OpPow {
		cost *= 4 * cost
	}
	c.work += cost
	switch t.Op { //nolint:exhaustive // an operation encloses itself
	case expr.OpVar:
		r = rangeIn(c.sides[t.N].enclose(c.prec))
	case opChoice:
		r = chosen(a, c.rangeOf(t.b.a), c.rangeOf(t.b.b), c.prec)
	case opBranches:
		r = rangeWith(anySign)
	default:
		// An operand may have been rewritten by what holds only on the constraints, so both slopes at a kink count.
		r = operated(t.Node, a, b, c.prec, true)
	}
	c.ranges[t] = r
	return r
}

// isEmpty reports whether a constraint certainly fails on the whole box.
func (c *cell) isEmpty() bool {
	return slices.ContainsFunc(c.constraints, func(k condition) bool { return c.rangeOf(k.term).signs&k.allowed == 0 })
}

// isWhole reports whether the constraints certainly hold on the whole box, going by signsOf.
func (c *cell) isWhole(signsOf func(*term) signs) bool {
	return !slices.ContainsFunc(c.constraints, func(k condition) bool { return !signsOf(k.term).within(k.allowed) })
}

func (c *cell) signsOn(t *term) signs { return c.rangeOf(t).signs }

// signsAt is for a cell that pins every variable of t. Where rounding leaves doubt, it works exactly.
func (c *cell) signsAt(t *term) signs {
	const extraBits = 512
	s := c.signsOn(t)
	if s == negative || s == zero || s == positive {
		return s
	}
	value := c.normal(c.rewrite(t, func(part *term) *term {
		if part.Op == expr.OpVar {
			return c.constant(*c.sides[part.N].Lo)
		}
		return part
	}))
	return s & c.newCell(nil, nil, c.prec+extraBits).signsOn(value)
}

// variables returns those of the terms and of the constraints.
func (c *cell) variables(terms ...*term) []*term {
	terms = slices.Clone(terms)
	for _, k := range c.constraints {
		terms = append(terms, k.term)
	}
	return c.find(terms, expr.OpVar)
}
