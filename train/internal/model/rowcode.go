package model

import (
	"slices"

	"github.com/minwidth/minwidth/internal/vector"
	"github.com/minwidth/minwidth/taylor"
)

// rowCode is straight-line code on rows of Lanes numbers. Each instruction writes its own register,
// and none is written twice.
type rowCode struct{ instructions []instruction }

type opcode int

const (
	opNumber opcode = iota
	opInput
	opMul
	opMulAdd
	opDiv
	opMax
	opMin
	opSelect
	opKernel // and those after it: opKernel plus a taylor.Function
)

type instruction struct {
	op        opcode
	registers [4]int
	arity     int
	number    float64
}

// operand is scale·register + shift, which is worked out only when an instruction needs it.
type operand struct {
	register     int
	scale, shift float64
}

func number(x float64) operand { return operand{shift: x} }

func (o operand) isNumber() bool { return o.scale == 0 }

func (o operand) affine(scale, shift float64) operand {
	if scale == 0 {
		return number(shift)
	}
	return operand{o.register, scale * o.scale, scale*o.shift + shift}
}

// input is register 0.
var input = operand{scale: 1}

func newRowCode() *rowCode { return &rowCode{[]instruction{{op: opInput}}} }

func (c *rowCode) write(in instruction) int {
	if i := slices.Index(c.instructions, in); i >= 0 {
		return i
	}
	c.instructions = append(c.instructions, in)
	return len(c.instructions) - 1
}

// load returns a register that holds o.
func (c *rowCode) load(o operand) int {
	switch {
	case o.isNumber():
		return c.write(instruction{op: opNumber, number: o.shift})
	case o.scale == 1 && o.shift == 0:
		return o.register
	}
	return c.emit(opMulAdd, operand{o.register, 1, 0}, number(o.scale), number(o.shift)).register
}

func (c *rowCode) emit(op opcode, operands ...operand) operand {
	in := instruction{op: op, arity: len(operands)}
	for i, o := range operands {
		in.registers[i] = c.load(o)
	}
	return operand{register: c.write(in), scale: 1}
}

func (c *rowCode) add(a, b operand) operand {
	if a.isNumber() || b.scale != 1 && a.scale == 1 && !b.isNumber() {
		a, b = b, a
	}
	if b.isNumber() {
		return a.affine(1, b.shift)
	}
	// The sum is b.scale·(a.register·a.scale/b.scale + b.register), plus the shifts.
	first, second := operand{a.register, 1, 0}, operand{b.register, 1, 0}
	return c.emit(opMulAdd, first, number(a.scale/b.scale), second).affine(b.scale, a.shift+b.shift)
}

func (c *rowCode) mul(a, b operand) operand {
	if a.isNumber() {
		a, b = b, a
	}
	if b.isNumber() {
		return a.affine(b.shift, 0)
	}
	factor := 1.0
	for _, o := range []*operand{&a, &b} {
		if o.shift == 0 {
			factor, o.scale = factor*o.scale, 1
		}
	}
	return c.emit(opMul, a, b).affine(factor, 0)
}

// finish returns a function that replaces a row z with the value, and sets another row to the slope.
func (c *rowCode) finish(value, slope operand) func(z, slope []float64) {
	slopeAt, valueAt := c.load(slope), c.load(value)
	needed := make([]bool, len(c.instructions))
	needed[valueAt], needed[slopeAt] = true, true
	registers := make([][]float64, len(c.instructions))
	var steps []int
	for i, in := range slices.Backward(c.instructions) {
		if !needed[i] {
			continue
		}
		for _, r := range in.registers[:in.arity] {
			needed[r] = true
		}
		registers[i] = make([]float64, Lanes)
		if fill(registers[i], in.number); in.arity > 0 {
			steps = append(steps, i)
		}
	}
	slices.Reverse(steps)
	// The last instruction can overwrite z, and the one for the slope can write to its place.
	valueInPlace := len(steps) > 0 && steps[len(steps)-1] == valueAt && c.instructions[valueAt].op < opKernel
	slopeInPlace := slices.Contains(steps, slopeAt) && slopeAt != valueAt
	v, radius := vector.New(vector.Best()), make([]float64, Lanes)
	return func(z, slope []float64) {
		if registers[input.register] = z; valueInPlace {
			registers[valueAt] = z
		}
		if slopeInPlace {
			registers[slopeAt] = slope
		}
		for _, i := range steps {
			c.instructions[i].run(v, registers[i], registers, radius)
		}
		if !slopeInPlace {
			copy(slope, registers[slopeAt])
		}
		if !valueInPlace {
			copy(z, registers[valueAt])
		}
	}
}

func (in *instruction) run(v *vector.Arithmetic, dst []float64, registers [][]float64, radius []float64) {
	a, b := registers[in.registers[0]], registers[in.registers[1]]
	switch in.op {
	case opMul:
		v.Mul(dst, a, b)
	case opMulAdd:
		v.MulAdd(dst, a, b, registers[in.registers[2]])
	case opDiv:
		v.Div(dst, a, b)
	case opMax:
		v.Max(dst, a, b)
	case opMin:
		v.Min(dst, a, b)
	case opSelect:
		v.Select(dst, a, b, registers[in.registers[2]], registers[in.registers[3]])
	default:
		v.Enclose(taylor.Function(in.op-opKernel), dst, radius, a)
	}
}
