package graph

import (
	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
)

// arithmetic returns the derivative of y, which is the node n.
func (d *differentiator) arithmetic(y ID, n *Node) ID {
	a, b := n.Operands[0], n.Operands[len(n.Operands)-1]
	if n.Op == expr.OpProvided {
		return d.stillProvided(n)
	}
	da, db := d.of(a), d.of(b)
	if da == none && db == none {
		return none
	}
	switch n.Op {
	case expr.OpAdd:
		return d.plus(da, db)
	case expr.OpSub:
		return d.minus(da, db)
	case expr.OpNeg:
		return d.minus(none, da)
	case expr.OpMul:
		return d.plus(d.times(da, b), d.times(a, db))
	case expr.OpDiv:
		return d.over(d.minus(da, d.times(y, db)), b)
	case expr.OpPowInt:
		return d.times(d.powerSlope(a, n), da)
	case expr.OpPow:
		lowered := d.Arithmetic(expr.OpPow, a, d.minus(b, d.filled(n.Size, 1)))
		byExponent := none
		if db != none { // an unused logarithm would lend its origin to one that is written later
			byExponent = d.times(d.times(y, db), d.Apply(a, activation.Of(activation.Log)))
		}
		return d.plus(d.times(d.times(b, lowered), da), byExponent)
	case expr.OpMax:
		return d.acrossKink(d.minus(a, b), da, db)
	case expr.OpMin:
		return d.acrossKink(d.minus(a, b), db, da)
	case expr.OpAtan2:
		// The angle jumps where a = 0 ≥ b.
		fromCut := d.Arithmetic(expr.OpMax, d.Apply(a, activation.Of(activation.Abs)), b)
		turn := d.over(d.minus(d.times(b, da), d.times(a, db)), d.squaredLength(a, b))
		return d.withoutJump(turn, fromCut, n.Name)
	case expr.OpRotX, expr.OpRotY:
		return d.rotation(y, n, da, db)
	case expr.OpLookup:
		return d.lookup(n, da, db)
	case expr.OpNumber, expr.OpPi, expr.OpE, expr.OpVar, expr.OpActivate, expr.OpProvided:
	}
	panic("graph: no derivative for the operation " + n.Op.String())
}

// stillProvided keeps the condition of a derivative on the next one.
func (d *differentiator) stillProvided(n *Node) ID {
	next := *n
	next.Operands = []ID{d.orZero(d.of(n.Operands[0]), n.Size), n.Operands[1]}
	return d.Add(next)
}

func (d *differentiator) powerSlope(a ID, n *Node) ID {
	switch n.N {
	case 0:
		return none
	case 1:
		return d.filled(n.Size, 1)
	case 2:
		return d.plus(a, a)
	}
	// Below -1 the division keeps the least exponent from overflowing.
	if n.N < 0 {
		return d.times(d.filled(n.Size, n.N), d.over(d.Operate(n.Operation(0), a), a))
	}
	return d.times(d.filled(n.Size, n.N), d.Operate(expr.Node{Op: expr.OpPowInt, N: n.N - 1}, a))
}

func (b *Builder) squaredLength(x, y ID) ID {
	square := expr.Node{Op: expr.OpPowInt, N: 2}
	return b.plus(b.Operate(square, x), b.Operate(square, y))
}

// rotation rests on d(r·e^(iNt)) = r·e^(iNt)·(dr/r + iN·dt).
func (d *differentiator) rotation(y ID, n *Node, da, db ID) ID {
	a, b := n.Operands[0], n.Operands[1]
	other := d.Operate(expr.Node{Op: expr.OpRotX + expr.OpRotY - n.Op, N: n.N}, a, b)
	stretch := d.times(y, d.plus(d.times(a, da), d.times(b, db)))
	turn := d.times(d.times(d.filled(n.Size, n.N), other), d.minus(d.times(a, db), d.times(b, da)))
	if n.Op == expr.OpRotX {
		turn = d.minus(none, turn)
	}
	return d.over(d.plus(stretch, turn), d.squaredLength(a, b))
}

func (d *differentiator) lookup(n *Node, da, db ID) ID {
	if n.N != expr.TableValue {
		d.err = ErrTableJumps
		return none
	}
	slope := func(part int64) ID {
		return d.Operate(expr.Node{Op: expr.OpLookup, N: part, Table: n.Table}, n.Operands...)
	}
	total := d.times(slope(expr.TableSlopeA), da)
	if n.Table.Arguments() == 2 {
		total = d.plus(total, d.times(slope(expr.TableSlopeB), db))
	}
	return total
}

// step is 1 where test > 0 and 0 where test < 0.
func (b *Builder) step(test ID) ID { return b.Apply(test, activation.Of(activation.ReLU).Slope()) }

// acrossKink is the derivative of a continuous function, given those where test > 0 and where test < 0.
func (d *differentiator) acrossKink(test, above, below ID) ID {
	return d.plus(below, d.times(d.step(test), d.minus(above, below)))
}
