package taylor

import (
	"slices"

	"github.com/minwidth/minwidth/expr"
)

// program is an expression with its constants rounded, and a place for each value.
type program[T any] struct {
	steps   []step[T]
	outputs []int
	// slots counts the places; one is reused once its value has been read for the last time.
	slots int
}

type step[T any] struct {
	expr.Node
	slot     int
	value    ball[T]
	function function[T]
}

func (m *machine[T]) program(source *expr.Program) program[T] {
	if source == nil {
		return program[T]{}
	}
	operands := func(node expr.Node) []int { return slices.Compact([]int{node.A, node.B}[:node.Op.Arity()]) }
	lastUse := make([]int, len(source.Nodes))
	for i, node := range source.Nodes {
		for _, operand := range operands(node) {
			lastUse[operand] = i
		}
	}
	for _, output := range source.Outputs {
		lastUse[output] = len(source.Nodes)
	}
	p := program[T]{outputs: source.Outputs}
	var free []int
	for i, node := range source.Nodes {
		s := m.step(node)
		if last := len(free) - 1; last >= 0 {
			s.slot, free = free[last], free[:last]
		} else {
			s.slot = p.slots
			p.slots++
		}
		for _, operand := range operands(node) {
			if lastUse[operand] == i {
				free = append(free, p.steps[operand].slot)
			}
		}
		p.steps = append(p.steps, s)
	}
	return p
}

func (m *machine[T]) step(node expr.Node) step[T] {
	s := step[T]{Node: node}
	switch node.Op {
	case expr.OpNumber:
		s.value = m.rational(node.Value)
	case expr.OpPi:
		s.value = m.constant("pi")
	case expr.OpE:
		s.value = m.constant("e")
	case expr.OpActivate:
		s.function = m.activation(node.Act)
	case expr.OpAbs:
		s.function = m.newHinge(m.fraction(-1, 1), m.point(m.one)).approximate
	case expr.OpExp:
		s.function = (*machine[T]).exp
	case expr.OpExpm1:
		s.function = (*machine[T]).expm1
	case expr.OpLog:
		s.function = (*machine[T]).log
	case expr.OpLog1p:
		s.function = (*machine[T]).log1p
	case expr.OpSqrt:
		s.function = (*machine[T]).squareRoot
	case expr.OpSin:
		s.function = (*machine[T]).sin
	case expr.OpCos:
		s.function = (*machine[T]).cos
	case expr.OpAtan:
		s.function = (*machine[T]).atan
	case expr.OpTanh:
		s.function = (*machine[T]).tanh
	case expr.OpErf:
		s.function = (*machine[T]).erf
	case expr.OpVar, expr.OpAdd, expr.OpSub, expr.OpMul, expr.OpDiv, expr.OpNeg, expr.OpPowInt, expr.OpPow,
		expr.OpTan, expr.OpMin, expr.OpMax, expr.OpRotX, expr.OpRotY:
	}
	return s
}

// evaluate models the program's outputs. It adds to blame each variable's part in their
// remainders.
func (e *Encloser[T]) evaluate(p *program[T], x inputs[T], blame []T) []Model[T] {
	if len(p.steps) == 0 {
		return nil
	}
	m, lanes := e.machine, x.lanes
	slotSize := (m.basis.size(m.basis.order) + 1) * lanes
	slots := m.take(p.slots * slotSize)
	c := calculator[T]{machine: m}
	if m.basis.variables > 1 {
		c.blame, c.errors = m.copyTo(m.take(len(blame)), m.zero), m.copyTo(m.take(lanes), m.tiny)
	}
	e.values = slices.Grow(e.values[:0], len(p.steps))
	for i := range p.steps {
		before, s := m.mark(), &p.steps[i]
		var value Model[T]
		switch s.Op { //nolint:exhaustive // operate lists the rest
		case expr.OpVar:
			value = e.inputModel(x, int(s.N))
		case expr.OpNumber, expr.OpPi, expr.OpE:
			value = m.constantModel(s.value, lanes)
		default:
			value = c.operate(s, e.values)
		}
		e.values = append(e.values, m.stored(row(slots, s.slot, slotSize), value))
		m.release(before)
	}
	outputs, worst := make([]Model[T], len(p.outputs)), m.zero
	for i, node := range p.outputs {
		outputs[i] = e.values[node]
		worst = m.max(worst, outputs[i].Rem)
	}
	if c.blame != nil {
		scale := m.div(m.tighter(worst, m.huge), c.errors)
		m.arithmetic.Add(blame, blame, m.finiteOrZero(m.scaleRows(c.blame, scale, lanes)))
	}
	return outputs
}
