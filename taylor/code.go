package taylor

import (
	"math/big"

	"github.com/minwidth/minwidth/activation"
)

// code is a formula of one variable with its constants rounded. Instruction 0 is the variable, and
// the last one is the result.
type code[T any] []instruction[T]

type opcode uint8

const (
	opVariable opcode = iota
	opConstant
	opAffine
	opAdd
	opMul
	opSquare
	opApply
)

type instruction[T any] struct {
	op   opcode
	a, b int
	// A constant is value. An affine map is factor times its operand, plus value unless that is nil.
	value  span[T]
	factor factor[T]
	// centred and scale are value and factor again, as balls.
	centred, scale ball[T]
	// An application has a source and its image. It has a function once the code is fit for series.
	source   activation.Activation
	image    imager[T]
	function function[T]
}

func (m *machine[T]) compile(f activation.Formula) code[T] {
	c := coder[T]{m, &code[T]{{op: opVariable}}}
	return (*c.code)[:activation.Evaluate[int](f, c, 0)+1]
}

// coder is the algebra whose values are places in code. It works out whatever is constant.
type coder[T any] struct {
	m    *machine[T]
	code *code[T]
}

func (c coder[T]) constant(value span[T]) int {
	centred := c.m.point(value.low)
	if !value.isPoint() {
		centred = c.m.lastingBall(c.m.ballOf(value))
	}
	*c.code = append(*c.code, instruction[T]{op: opConstant, value: value, centred: centred})
	return len(*c.code) - 1
}

func (c coder[T]) write(in instruction[T]) int {
	if a, b := (*c.code)[in.a], (*c.code)[in.b]; a.op == opConstant && b.op == opConstant {
		return c.constant(c.m.lastingSpan(in.onSpans(c.m, a.value, b.value)))
	}
	*c.code = append(*c.code, in)
	return len(*c.code) - 1
}

func (c coder[T]) Number(r *big.Rat) int { return c.constant(c.m.rationalSpan(r)) }
func (c coder[T]) Pi() int               { return c.constant(c.m.lastingSpan(c.m.spanOf(c.m.constant("pi")))) }
func (c coder[T]) Add(u, v int) int      { return c.write(instruction[T]{op: opAdd, a: u, b: v}) }
func (c coder[T]) Mul(u, v int) int      { return c.write(instruction[T]{op: opMul, a: u, b: v}) }
func (c coder[T]) Square(v int) int      { return c.write(instruction[T]{op: opSquare, a: v, b: v}) }

func (c coder[T]) Affine(v int, scale, shift *big.Rat) int {
	in := instruction[T]{op: opAffine, a: v, b: v, factor: c.m.factor(scale), scale: c.m.rational(scale)}
	if in.centred = c.m.rational(shift); shift.Sign() != 0 {
		in.value = c.m.rationalSpan(shift)
	}
	return c.write(in)
}

func (c coder[T]) Apply(f activation.Activation, v int) int {
	return c.write(instruction[T]{op: opApply, a: v, b: v, source: f, image: c.m.imageOf(f)})
}

// image evaluates the code in interval arithmetic.
func (c code[T]) image(m *machine[T], x span[T]) span[T] {
	values := m.spans.take(len(c))
	values[0] = x
	for i := 1; i < len(c); i++ {
		values[i] = c[i].onSpans(m, values[c[i].a], values[c[i].b])
	}
	return values[len(c)-1]
}

func (in *instruction[T]) onSpans(m *machine[T], a, b span[T]) span[T] {
	switch in.op {
	case opAffine:
		if a = m.spanScale(a, in.factor); in.value.low == nil {
			return a
		}
		return m.spanAdd(a, in.value)
	case opAdd:
		return m.spanAdd(a, b)
	case opMul:
		return m.spanMul(a, b)
	case opSquare:
		return m.spanSquare(a)
	case opApply:
		return in.image(m, a)
	case opVariable, opConstant:
	}
	return in.value
}

// series returns the approximant of a formula that is smooth.
func (m *machine[T]) series(f activation.Formula) function[T] {
	c := m.compile(f)
	for i := range c {
		if c[i].op == opApply {
			c[i].function = m.newActivation(c[i].source)
		}
	}
	return func(m *machine[T], x ball[T]) approximant[T] {
		values := m.approximants.take(len(c))
		values[0] = m.identity(x)
		for i := 1; i < len(c); i++ {
			values[i] = m.economized(c[i].onApproximants(m, values[c[i].a], values[c[i].b], x), x.rad)
		}
		return values[len(c)-1]
	}
}

func (in *instruction[T]) onApproximants(m *machine[T], a, b approximant[T], x ball[T]) approximant[T] {
	switch {
	case in.op == opConstant:
		return m.flat(in.centred)
	case in.op == opAffine && a.identity:
		return m.line(in.scale, in.centred, x)
	case in.op == opAffine && in.value.low == nil:
		return m.multiple(a, in.scale, x.rad)
	case in.op == opAffine:
		return m.sum(m.multiple(a, in.scale, x.rad), m.flat(in.centred), x.rad)
	case in.op == opAdd:
		return m.sum(a, b, x.rad)
	case in.op == opApply && a.identity:
		return in.function(m, x)
	case in.op == opApply:
		return m.composed(in.function, a, x)
	case a.identity:
		return m.timesArgument(b, x)
	case b.identity:
		return m.timesArgument(a, x)
	}
	return m.truncatedProduct(a, b, m.basis.order+1, x.rad)
}
