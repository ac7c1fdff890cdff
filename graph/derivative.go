package graph

import (
	"errors"
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
)

// The derivatives that are refused whatever the domain.
var (
	ErrThirdDerivative = errors.New("derivatives go only to the second order")
	ErrTableJumps      = errors.New("a table has no second derivative: its slope jumps at each grid line")
)

// none stands for a derivative that is 0 in every entry.
const none ID = -1

// tangent names the derivative of a node by an input.
type tangent struct {
	node  ID
	input int
}

// Derivative adds the partial derivatives of some entries by an input, counted from 0, in forward mode.
// All the derivatives in one builder share their work.
//
// A result is undefined where its entry is, and where a jump is reached, so whoever proves a problem
// defined also refuses the derivative of a jump. At a kink a result has no value, but its enclosures hold
// those on each side. So they hold the derivative wherever the entry is differentiable, and a point at which a
// result reports Defined is one where the derivative exists.
func (b *Builder) Derivative(input int, entries ...Entry) ([]Entry, error) {
	if b.tangents == nil {
		b.tangents, b.branches = map[tangent]ID{}, map[ID][3]ID{}
	}
	d := differentiator{Builder: b, input: input}
	results := make([]Entry, len(entries))
	for k, e := range entries {
		results[k] = d.entry(e)
		if b.isPartial(e.Node, map[ID]bool{}) {
			results[k] = Entry{Node: b.provided(b.Gather(results[k]), b.Gather(e), expr.IfDefined)}
		}
	}
	if d.err != nil {
		clear(b.tangents)
		return nil, d.err
	}
	return results, nil
}

// isPartial reports whether a node depends on an operation that may be undefined.
func (b *Builder) isPartial(id ID, seen map[ID]bool) bool {
	if seen[id] {
		return false
	}
	seen[id] = true
	n := b.Node(id)
	return n.Partial() || slices.ContainsFunc(n.Operands, func(operand ID) bool { return b.isPartial(operand, seen) })
}

func (b *Builder) provided(value, witness ID, condition int64) ID {
	return b.Operate(expr.Node{Op: expr.OpProvided, N: condition}, value, witness)
}

// withoutJump is the value, which is undefined where the distance to a jump in the named node is 0.
func (b *Builder) withoutJump(value, distance ID, name string) ID {
	return b.Add(Node{
		Kind: Arithmetic, Size: b.Node(value).Size, Operands: []ID{value, distance},
		Op: expr.OpProvided, N: expr.IfNoJump, Name: name,
	})
}

type differentiator struct {
	*Builder
	input int
	err   error
}

func (d *differentiator) entry(e Entry) Entry {
	if n := d.Node(e.Node); n.Kind == Gather {
		return d.entry(n.Entries[e.Index])
	}
	id := d.of(e.Node)
	if id == none || d.isZero(Entry{id, e.Index}) {
		return Entry{Node: d.filled(1, 0)}
	}
	return Entry{id, e.Index}
}

// of returns the derivative of a node.
func (d *differentiator) of(id ID) ID {
	key := tangent{id, d.input}
	result, known := d.tangents[key]
	if !known {
		result = d.derive(id)
		d.tangents[key] = result
	}
	return result
}

func (d *differentiator) derive(id ID) ID {
	n := *d.Node(id)
	if parts, ok := d.branches[id]; ok {
		return d.acrossJump(parts[0], parts[1], parts[2], n.Name)
	}
	switch n.Kind {
	case Input:
		unit := make([]expr.Const, n.Size)
		unit[d.input] = expr.FromInt(1)
		return d.Constant(unit...)
	case Gather:
		entries := make([]Entry, n.Size)
		for i, e := range n.Entries {
			entries[i] = d.entry(e)
		}
		if slices.ContainsFunc(entries, func(e Entry) bool { return !d.isZero(e) }) {
			return d.Gather(entries...)
		}
	case Affine:
		return d.affine(&n)
	case Apply:
		return d.applied(&n)
	case Arithmetic:
		return d.arithmetic(id, &n)
	case Choice:
		return d.choice(&n)
	case Constant:
	}
	return none
}

func (d *differentiator) affine(n *Node) ID {
	x := d.of(n.Operands[0])
	for i := 0; i < n.Size && x != none; i++ {
		row := n.Matrix.Row(i)
		for k, w := range row.Weights {
			if !w.IsZero() && !d.isZero(Entry{x, row.Column(k)}) {
				return d.Add(Node{
					Kind: Affine, Size: n.Size, Operands: []ID{x}, Matrix: n.Matrix,
					Constants: make([]expr.Const, n.Size), Scaling: n.Scaling,
				})
			}
		}
	}
	return none
}

func (d *differentiator) applied(n *Node) ID {
	z := n.Operands[0]
	dz := d.of(z)
	if dz == none {
		return none
	}
	slopes := make([]activation.Activation, len(n.Functions))
	for i, f := range n.Functions {
		if _, order := f.Base(); order > 1 {
			d.err = ErrThirdDerivative
			return none
		}
		slopes[i] = f.Slope()
	}
	slope := d.Add(Node{Kind: Apply, Size: n.Size, Operands: []ID{z}, Functions: slopes, Name: n.Name})
	for _, distance := range d.distancesToJumps(n) {
		slope = d.withoutJump(slope, distance, n.Name)
	}
	return d.times(slope, dz)
}

// distancesToJumps returns vectors that have a 0 wherever the argument of a function is at one of its jumps.
func (d *differentiator) distancesToJumps(n *Node) (distances []ID) {
	var factors, shifts [][]expr.Const
	for i := range n.Size {
		count := 0
		for _, point := range n.Function(i).Breakpoints() {
			if !point.Jumps {
				continue
			}
			if count == len(factors) {
				factors = append(factors, make([]expr.Const, n.Size))
				shifts = append(shifts, slices.Repeat([]expr.Const{expr.FromInt(1)}, n.Size))
			}
			factors[count][i], shifts[count][i] = expr.FromInt(-1), expr.FromRat(point.At)
			count++
		}
	}
	for k := range factors {
		distances = append(distances, d.Affine(n.Operands[0], Diagonal(factors[k]), shifts[k]))
	}
	return distances
}

// The arithmetic of derivatives, in which none is 0.

func (b *Builder) filled(size int, n int64) ID {
	key := [2]int64{int64(size), n}
	id, known := b.fills[key]
	if !known {
		if b.fills == nil {
			b.fills = map[[2]int64]ID{}
		}
		id = b.Constant(slices.Repeat([]expr.Const{expr.FromInt(n)}, size)...)
		b.fills[key] = id
	}
	return id
}

func (b *Builder) orZero(x ID, size int) ID {
	if x == none {
		return b.filled(size, 0)
	}
	return x
}

func (b *Builder) constantAt(e Entry) (expr.Const, bool) {
	switch n := b.Node(e.Node); n.Kind { //nolint:exhaustive // no other kind is a plain constant
	case Gather:
		return b.constantAt(n.Entries[e.Index])
	case Constant:
		return n.Constants[e.Index], true
	}
	return expr.Const{}, false
}

func (b *Builder) isZero(e Entry) bool {
	c, ok := b.constantAt(e)
	return ok && c.IsZero()
}

func (b *Builder) plus(x, y ID) ID {
	if x == none || y == none {
		return max(x, y)
	}
	return b.Arithmetic(expr.OpAdd, x, y)
}

func (b *Builder) minus(x, y ID) ID {
	switch {
	case y == none:
		return x
	case x == none:
		return b.Arithmetic(expr.OpNeg, y)
	}
	return b.Arithmetic(expr.OpSub, x, y)
}

func (b *Builder) times(x, y ID) ID {
	if x == none || y == none {
		return none
	}
	return b.Arithmetic(expr.OpMul, x, y)
}

func (b *Builder) over(x, y ID) ID {
	if x == none {
		return none
	}
	return b.Arithmetic(expr.OpDiv, x, y)
}
