package main

import (
	"math"
	"strings"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/minwidth/minwidth/internal/vector/ieee"
)

// formula emits the work on one register of each operand, which it may overwrite.
type formula func(x []vec) vec

// cursor walks through an operand that may repeat.
type cursor struct{ pointer, step reg.Register }

func newCursor(name string) cursor {
	c := cursor{base(name), length(name)}
	// The comparison borrows only for an operand of one block, whose step is then 0.
	build.CMPQ(c.step, operand.I8(block+1))
	build.MOVQ(operand.I32(blockBytes), c.step)
	build.SBBQ(operand.I8(0), c.step)
	build.ANDQ(operand.I8(blockBytes), c.step)
	return c
}

// eachRegister runs the body on the operands' registers, for the given number of lanes.
// The body is told the offset in the current block, after which the outputs move on.
func (s isa) eachRegister(lanes reg.Register, operands []string, outputs []reg.Register, body func(x []vec, offset int)) {
	var cursors []cursor
	for _, name := range operands {
		cursors = append(cursors, newCursor(name))
	}
	countDown(lanes, block, func() {
		for _, offset := range s.offsets(1) {
			var x []vec
			for _, c := range cursors {
				x = append(x, s.load(at(c.pointer, offset)))
			}
			body(x, offset)
		}
		for _, c := range cursors {
			build.ADDQ(c.step, c.pointer)
		}
		advance(blockBytes, outputs...)
	})
}

// lanewise emits a kernel with one result. The setup loads the constants of its formula.
func (s isa) lanewise(name, operands string, setup func() formula) {
	names := strings.Fields(operands)
	s.begin(name, slices(append([]string{"dst"}, names...)...))
	f, dst := setup(), base("dst")
	s.eachRegister(length("dst"), names, []reg.Register{dst}, func(x []vec, offset int) {
		build.VMOVUPD(f(x), at(dst, offset))
	})
	end()
}

// plain is the setup of a formula that has no constants.
func plain(f formula) func() formula { return func() formula { return f } }

// with is the setup of a formula that has one constant.
func (s isa) with(pattern uint64, f func(x []vec, constant vec) vec) func() formula {
	return func() formula {
		constant := s.bits(pattern)
		return func(x []vec) vec { return f(x, constant) }
	}
}

func (s isa) exact() {
	s.lanewise("copy", "a", plain(func(x []vec) vec { return x[0] }))
	s.lanewise("neg", "a", s.with(ieee.SignBit, func(x []vec, sign vec) vec { return s.xor(x[0], sign) }))
	s.lanewise("abs", "a", s.with(ieee.SignBit-1, func(x []vec, magnitude vec) vec { return s.and(x[0], magnitude) }))
	s.lanewise("copySign", "a b", s.with(ieee.SignBit, func(x []vec, sign vec) vec {
		return s.xor(x[0], s.and(s.xor(x[0], x[1]), sign))
	}))
	s.lanewise("max", "a b", s.extremum(build.VMAXPD))
	s.lanewise("min", "a b", s.extremum(build.VMINPD))
	s.lanewise("pick", "a b then otherwise", plain(func(x []vec) vec {
		return s.blend(s.compare(lessEqual, x[0], x[1]), x[2], x[3])
	}))
	s.lanewise("clamp", "x lo hi", plain(func(x []vec) vec {
		return s.add(s.apply(build.VMINPD, s.apply(build.VMAXPD, x[0], x[1]), x[2]), s.sub(x[0], x[0]))
	}))
	s.lanewise("pow2", "k", s.with(math.Float64bits(ieee.Shifter+ieee.Bias), func(x []vec, shifter vec) vec {
		return s.apply(build.VPSLLQ, s.add(x[0], shifter), operand.U8(ieee.FractionBits))
	}))
	s.lanewise("negateOdd", "x k", s.with(math.Float64bits(ieee.Shifter), func(x []vec, shifter vec) vec {
		return s.xor(x[0], s.apply(build.VPSLLQ, s.add(x[1], shifter), operand.U8(63)))
	}))
}

// extremum mends VMAXPD and VMINPD, which pass on a NaN only from their second operand.
func (s isa) extremum(instruction func(...operand.Op)) func() formula {
	return plain(func(x []vec) vec {
		return s.blend(s.compare(unordered, x[0], x[0]), x[0], s.apply(instruction, x[0], x[1]))
	})
}

func (s isa) rounded() {
	s.lanewise("add", "a b", plain(func(x []vec) vec { return s.add(x[0], x[1]) }))
	s.lanewise("sub", "a b", plain(func(x []vec) vec { return s.sub(x[0], x[1]) }))
	s.lanewise("mul", "a b", plain(func(x []vec) vec { return s.mul(x[0], x[1]) }))
	s.lanewise("div", "a b", plain(func(x []vec) vec { return s.div(x[0], x[1]) }))
	s.lanewise("sqrt", "a", plain(func(x []vec) vec { return s.apply(build.VSQRTPD, x[0]) }))
	s.lanewise("mulAdd", "a b c", plain(func(x []vec) vec { return mulAdd(x[0], x[1], x[2]) }))
}

func (s isa) allLessEqual() {
	s.begin("allLessEqual", slices("a", "b")+" bool")
	lanes, other, done := length("a"), length("b"), newLabel()
	build.CMPQ(lanes, other)
	build.CMOVQLT(other, lanes)
	result := address(build.ReturnIndex(0))
	build.MOVB(operand.U8(0), result)
	s.eachRegister(lanes, []string{"a", "b"}, nil, func(x []vec, _ int) {
		s.jumpIfAny(s.compare(notLessEqual, x[0], x[1]), done)
	})
	build.MOVB(operand.U8(1), result)
	mark(done)
	end()
}
