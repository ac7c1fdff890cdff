package graph

import (
	"math/big"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
)

// The derivative of a choice depends on what happens where its test is 0.

func (d *differentiator) choice(n *Node) ID {
	test, then, otherwise := n.Operands[0], n.Operands[1], n.Operands[2]
	everyEntry := func(is func(test, then, otherwise Entry) bool) bool {
		for i := range n.Size {
			if !is(Entry{test, i}, Entry{then, i}, Entry{otherwise, i}) {
				return false
			}
		}
		return true
	}
	switch t := d.Node(test); {
	case d.of(test) == none, t.Kind == Arithmetic && t.Op == expr.OpProvided && t.N == expr.IfNoKink:
		return d.eachSide(test, then, otherwise)
	case everyEntry(d.isContinuous):
		return d.continuous(test, d.of(then), d.of(otherwise))
	case everyEntry(d.isSoftplusSwitch):
		// The jump leaves no derivative at the switch, unless the first branch is taken all round it.
		return d.eachSide(d.provided(test, test, expr.IfNoKink), then, otherwise)
	}
	return d.acrossJump(test, then, otherwise, n.Name)
}

func (d *differentiator) eachSide(test, then, otherwise ID) ID {
	above, below, size := d.of(then), d.of(otherwise), d.Node(test).Size
	if above == none && below == none {
		return none
	}
	return d.Choose(test, d.orZero(above, size), d.orZero(below, size))
}

// acrossJump is the derivative of a choice whose switch must not be reached, nor be jumped over.
func (d *differentiator) acrossJump(test, then, otherwise ID, name string) ID {
	sides, size := d.eachSide(test, then, otherwise), d.Node(test).Size
	if d.of(test) == none {
		return sides
	}
	sides = d.orZero(sides, size)
	if d.isPartial(d.of(test), map[ID]bool{}) {
		sides = d.provided(sides, d.of(test), expr.IfDefined)
	}
	return d.withoutJump(sides, test, name)
}

// continuous is like acrossKink, but needs each side's derivative only on its own side and at the switch.
func (d *differentiator) continuous(test, above, below ID) ID {
	either := d.acrossKink(test, above, below)
	if either == none || !d.isPartial(either, map[ID]bool{}) {
		return either
	}
	size := d.Node(test).Size
	above, below = d.orZero(above, size), d.orZero(below, size)
	result := d.Choose(test, d.Choose(d.minus(none, test), either, above), below)
	d.branches[result] = [3]ID{test, above, below}
	return result
}

// line is scale·pivot + shift.
type line struct {
	pivot        Entry
	scale, shift *big.Rat
}

// lineOf follows an entry back through whatever only scales and shifts it by rationals.
func (b *Builder) lineOf(e Entry) line {
	n, one, zero := b.Node(e.Node), big.NewRat(1, 1), new(big.Rat)
	through := func(operand Entry, scale, shift *big.Rat) line {
		l := b.lineOf(operand)
		moved := new(big.Rat).Mul(scale, l.shift)
		return line{l.pivot, new(big.Rat).Mul(scale, l.scale), moved.Add(moved, shift)}
	}
	reads := b.graph.Reads(e)
	switch {
	case n.Kind == Gather:
		return b.lineOf(reads[0])
	case n.Kind == Affine && len(reads) == 1:
		shift, rational := n.Constants[e.Index].Rat()
		for _, w := range n.Matrix.Row(e.Index).Weights {
			if scale, ok := w.Rat(); ok && rational && !w.IsZero() {
				return through(reads[0], scale, shift)
			}
		}
	case n.Kind == Arithmetic && n.Op == expr.OpNeg:
		return through(reads[0], big.NewRat(-1, 1), zero)
	case n.Kind == Arithmetic && len(reads) == 2:
		for k, operand := range reads {
			c, isConstant := b.constantAt(reads[1-k])
			r, rational := c.Rat()
			linear := n.Op == expr.OpAdd || n.Op == expr.OpSub || n.Op == expr.OpMul || n.Op == expr.OpDiv && k == 0
			if !isConstant || !rational || !linear {
				continue
			}
			at := func(x *big.Rat) *big.Rat {
				operands := [2]*big.Rat{r, r}
				operands[k] = x
				return n.Operation(0).Exact(operands[0], operands[1])
			}
			if shift, next := at(zero), at(one); shift != nil && next != nil && next.Cmp(shift) != 0 {
				return through(operand, new(big.Rat).Sub(next, shift), shift)
			}
		}
	}
	return line{e, one, zero}
}

// isSoftplusSwitch recognises how PyTorch replaces softplus(z) by z itself past a threshold.
func (b *Builder) isSoftplusSwitch(test, then, otherwise Entry) bool {
	for _, branches := range [2][2]Entry{{then, otherwise}, {otherwise, then}} {
		curve, straight := b.lineOf(branches[0]), b.lineOf(branches[1])
		n := b.Node(curve.pivot.Node)
		if n.Kind != Apply || n.Function(curve.pivot.Index).Kind() != activation.Softplus {
			continue
		}
		z := b.lineOf(Entry{n.Operands[0], curve.pivot.Index})
		// The file may hold 1/β rounded to float32.
		ratio, _ := new(big.Rat).Quo(new(big.Rat).Mul(curve.scale, z.scale), straight.scale).Float64()
		const slack = 1e-6
		if z.pivot == straight.pivot && z.pivot == b.lineOf(test).pivot && 1-slack < ratio && ratio < 1+slack {
			return true
		}
	}
	return false
}

// isContinuous reports whether the branches are shown to agree wherever the test is 0: because the test
// is their difference, or because they are functions of one pivot, with one exact value at each root.
func (b *Builder) isContinuous(test, then, otherwise Entry) bool {
	t := b.lineOf(test)
	root := new(big.Rat).Quo(t.shift, t.scale)
	root.Neg(root)
	agreeAt := func(known map[Entry]*big.Rat) bool {
		u, v := b.exactly(then, known), b.exactly(otherwise, known)
		return u != nil && v != nil && u.Cmp(v) == 0
	}
	n, reads := b.Node(t.pivot.Node), b.graph.Reads(t.pivot)
	switch {
	case agreeAt(map[Entry]*big.Rat{t.pivot: root}):
		return true
	case n.Kind == Arithmetic && n.Op == expr.OpSub && root.Sign() == 0:
		same := func(e, f Entry) bool { return b.Gather(e) == b.Gather(f) }
		return same(reads[0], then) && same(reads[1], otherwise) || same(reads[1], then) && same(reads[0], otherwise)
	case n.Kind == Apply && n.Function(t.pivot.Index).Kind() == activation.Abs:
		inner := b.lineOf(reads[0])
		agreeWhere := func(value *big.Rat) bool {
			x := new(big.Rat).Sub(value, inner.shift)
			return agreeAt(map[Entry]*big.Rat{inner.pivot: x.Quo(x, inner.scale)})
		}
		return agreeWhere(root) && agreeWhere(new(big.Rat).Neg(root))
	}
	return false
}

// exactly returns the rational value of an entry if it follows from the known ones, and otherwise nil.
func (b *Builder) exactly(e Entry, known map[Entry]*big.Rat) *big.Rat {
	const maxEntries = 256
	value, seen := known[e]
	if seen || len(known) > maxEntries {
		return value
	}
	known[e] = nil
	switch n, l := b.Node(e.Node), b.lineOf(e); {
	case n.Kind == Constant:
		value, _ = n.Constants[e.Index].Rat()
	case l.pivot != e:
		if x := b.exactly(l.pivot, known); x != nil {
			value = new(big.Rat).Mul(l.scale, x)
			value.Add(value, l.shift)
		}
	case n.Kind == Apply || n.Kind == Arithmetic:
		reads := b.graph.Reads(e)
		value = n.Operation(e.Index).Exact(b.exactly(reads[0], known), b.exactly(reads[len(reads)-1], known))
	}
	known[e] = value
	return value
}
