package model

import (
	"slices"

	"github.com/minwidth/minwidth/internal/vector"
	"github.com/minwidth/minwidth/taylor"
)

// rowCode is straight-line code on rows of numbers. Each instruction writes its own register,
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

func held(register int) operand { return operand{register: register, scale: 1} }

var input = held(0)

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
	return c.emit(opMulAdd, held(o.register), number(o.scale), number(o.shift)).register
}

func (c *rowCode) emit(op opcode, operands ...operand) operand {
	in := instruction{op: op, arity: len(operands)}
	for i, o := range operands {
		in.registers[i] = c.load(o)
	}
	return held(c.write(in))
}

// operands returns the operands of the instruction behind o, if it has that opcode.
func (c *rowCode) operands(o operand, op opcode) (x, y operand, ok bool) {
	in := c.instructions[o.register]
	return held(in.registers[0]), held(in.registers[1]), in.op == op
}

// add leaves the second scale pending, and fuses a product into the sum where it can.
func (c *rowCode) add(a, b operand) operand {
	if a.isNumber() {
		a, b = b, a
	}
	if b.isNumber() {
		return a.affine(1, b.shift)
	}
	if _, _, isProduct := c.operands(b, opMul); isProduct && a.scale == b.scale || a.scale == 1 && b.scale != 1 {
		a, b = b, a
	}
	x, y, isProduct := c.operands(a, opMul)
	if !isProduct || a.scale != b.scale {
		x, y = held(a.register), number(a.scale/b.scale)
	}
	return c.emit(opMulAdd, x, y, held(b.register)).affine(b.scale, a.shift+b.shift)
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
		if x, y, isProduct := c.operands(*o, opMul); isProduct && o.shift != 0 {
			*o = c.emit(opMulAdd, x, y, number(o.shift/o.scale)).affine(o.scale, 0)
		}
		if o.shift == 0 {
			factor, o.scale = factor*o.scale, 1
		}
	}
	if x, y, isQuotient := c.operands(a, opDiv); isQuotient && a.shift == 0 && x == held(c.load(number(1))) {
		return c.emit(opDiv, b, y).affine(factor, 0)
	}
	return c.emit(opMul, a, b).affine(factor, 0)
}

// stride is how many lanes an instruction takes at once: enough to pay for its dispatch, and few
// enough for the registers to stay in the cache.
const stride = 2 * Lanes

// finish returns the Activator that works out the value and the slope.
func (c *rowCode) finish(value, slope operand) Activator {
	slopeAt, valueAt := c.load(slope), c.load(value)
	v, radius := vector.New(vector.Best()), make([]float64, stride)
	needed := make([]bool, len(c.instructions))
	needed[valueAt], needed[slopeAt] = true, true
	registers := make([][]float64, len(c.instructions))
	var steps []int
	for i, in := range slices.Backward(c.instructions) {
		switch {
		case !needed[i]:
		case in.op == opNumber: // one block repeats
			registers[i] = slices.Repeat([]float64{in.number}, v.Block())
		case in.op != opInput:
			registers[i], steps = make([]float64, stride), append(steps, i)
			for _, r := range in.registers[:in.arity] {
				needed[r] = true
			}
		}
	}
	slices.Reverse(steps)
	// The last instruction can overwrite z, and the one for the slope can write to its place.
	valueInPlace := len(steps) > 0 && steps[len(steps)-1] == valueAt && c.instructions[valueAt].op < opKernel
	slopeInPlace := slices.Contains(steps, slopeAt) && slopeAt != valueAt
	return func(allZ, allSlopes []float64) {
		for start := 0; start < len(allZ); start += stride {
			n := min(stride, len(allZ)-start)
			z, slope := allZ[start:start+n], allSlopes[start:start+n]
			if registers[input.register] = z; valueInPlace {
				registers[valueAt] = z
			}
			if slopeInPlace {
				registers[slopeAt] = slope
			}
			for _, i := range steps {
				registers[i] = registers[i][:n]
				c.instructions[i].run(v, registers[i], registers, radius[:n])
			}
			if !slopeInPlace {
				v.Copy(slope, registers[slopeAt])
			}
			if !valueInPlace {
				v.Copy(z, registers[valueAt])
			}
		}
	}
}

func (in *instruction) run(v *vector.Arithmetic, dst []float64, registers [][]float64, radius []float64) {
	a, b := registers[in.registers[0]], registers[in.registers[1]]
	switch in.op { //nolint:exhaustive // numbers and the input are never run, and the rest are kernels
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
