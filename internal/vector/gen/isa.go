package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	block      = 8
	laneBytes  = 8
	blockBytes = block * laneBytes
)

// The predicates of VCMPPD. An ordered one is false if either side is NaN.
const (
	unordered    = operand.U8(0x03)
	lessEqual    = operand.U8(0x12)
	notLessEqual = operand.U8(0x16)
)

type vec = reg.VecVirtual

// isa is an instruction set. It hides all the differences between them.
type isa struct {
	name  string
	width int // lanes in a register
}

func (s isa) masked() bool { return s.width == block }

// tiles returns the widths of tile, in blocks and widest first, that the registers hold.
func (s isa) tiles() []int {
	if s.masked() {
		return []int{4, 2, 1}
	}
	return []int{1}
}

// offsets returns the byte offsets of the registers that cover some consecutive blocks.
func (s isa) offsets(blocks int) (offsets []int) {
	for lane := 0; lane < blocks*block; lane += s.width {
		offsets = append(offsets, lane*laneBytes)
	}
	return offsets
}

func (s isa) vec() vec {
	if s.masked() {
		return build.ZMM()
	}
	return build.YMM()
}

// apply returns a new register that holds the result of an instruction. It takes the operands
// in their natural order, which is the reverse of the assembler's.
func (s isa) apply(instruction func(...operand.Op), operands ...operand.Op) vec {
	result := s.vec()
	ops := []operand.Op{result}
	for _, op := range operands {
		ops = append([]operand.Op{op}, ops...)
	}
	instruction(ops...)
	return result
}

func (s isa) load(from operand.Op) vec     { return s.apply(build.VMOVUPD, from) }
func (s isa) broadcast(at operand.Mem) vec { return s.apply(build.VBROADCASTSD, at) }
func (s isa) add(a, b vec) vec             { return s.apply(build.VADDPD, a, b) }
func (s isa) sub(a, b vec) vec             { return s.apply(build.VSUBPD, a, b) }
func (s isa) mul(a, b vec) vec             { return s.apply(build.VMULPD, a, b) }
func (s isa) div(a, b vec) vec             { return s.apply(build.VDIVPD, a, b) }
func (s isa) and(a, b vec) vec             { return s.apply(build.VANDPD, a, b) }
func (s isa) or(a, b vec) vec              { return s.apply(build.VORPD, a, b) }
func (s isa) xor(a, b vec) vec             { return s.apply(build.VXORPD, a, b) }

// mulAdd returns a*b+c, in the register of a.
func mulAdd(a, b, c vec) vec {
	build.VFMADD213PD(c, b, a)
	return a
}

func (s isa) zero() vec {
	v := s.vec()
	build.VXORPD(v, v, v)
	return v
}

func (s isa) zeros(n int) []vec {
	vs := make([]vec, n)
	for i := range vs {
		vs[i] = s.zero()
	}
	return vs
}

var constants = map[uint64]operand.Mem{}

// bits returns a register with the pattern in every lane.
func (s isa) bits(pattern uint64) vec {
	if _, ok := constants[pattern]; !ok {
		constants[pattern] = build.ConstData(fmt.Sprintf("bits%016x", pattern), operand.U64(pattern))
	}
	return s.broadcast(constants[pattern])
}

func (s isa) constant(x float64) vec { return s.bits(math.Float64bits(x)) }

// compare returns the mask of the lanes where a and b satisfy the predicate.
func (s isa) compare(predicate operand.U8, a, b vec) reg.Register {
	var mask reg.Register = build.K()
	if !s.masked() {
		mask = s.vec()
	}
	build.VCMPPD(predicate, b, a, mask)
	return mask
}

// blend returns then in the lanes of the mask, and otherwise elsewhere.
func (s isa) blend(mask reg.Register, then, otherwise vec) vec {
	result := s.vec()
	if s.masked() {
		build.VBLENDMPD(then, otherwise, mask, result)
	} else {
		build.VBLENDVPD(mask, then, otherwise, result)
	}
	return result
}

// jumpIfAny jumps if the mask has a lane.
func (s isa) jumpIfAny(mask reg.Register, to operand.LabelRef) {
	if s.masked() {
		build.KORTESTB(mask, mask)
	} else {
		build.VTESTPD(mask, mask)
	}
	build.JNZ(to)
}
