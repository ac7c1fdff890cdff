package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func base(slice string) reg.Register   { return build.Load(build.Param(slice).Base(), build.GP64()) }
func length(slice string) reg.Register { return build.Load(build.Param(slice).Len(), build.GP64()) }
func integer(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

// address returns where an argument lies.
func address(argument gotypes.Component) operand.Mem {
	resolved, err := argument.Resolve()
	if err != nil {
		panic(err)
	}
	return resolved.Addr
}

// inBytes turns a number of lanes into one of bytes.
func inBytes(lanes reg.Register) reg.Register {
	build.SHLQ(operand.U8(3), lanes)
	return lanes
}

func clone(from operand.Op) reg.Register {
	r := build.GP64()
	build.MOVQ(from, r)
	return r
}

// local returns a place on the stack that starts with the value of a register.
func local(from reg.Register) operand.Mem {
	place := build.AllocLocal(8)
	build.MOVQ(from, place)
	return place
}

func at(pointer reg.Register, offset int) operand.Mem {
	return operand.Mem{Base: pointer, Disp: offset}
}

func indexed(pointer, index reg.Register, scale uint8) operand.Mem {
	return operand.Mem{Base: pointer, Index: index, Scale: scale}
}

func advance(by int, pointers ...reg.Register) {
	for _, pointer := range pointers {
		build.ADDQ(operand.I32(by), pointer)
	}
}

var labels int

func newLabel() operand.LabelRef {
	labels++
	return operand.LabelRef(fmt.Sprintf("l%d", labels))
}

func mark(label operand.LabelRef) { build.Label(string(label)) }

// countDown runs the body until count, which is positive and falls by step each time, is used up.
func countDown(count operand.Op, step int, body func()) {
	top := newLabel()
	mark(top)
	body()
	build.SUBQ(operand.I32(step), count)
	build.JG(top)
}

// whileAtLeast runs the body, and takes step off count, for as long as there is that much left.
func whileAtLeast(count operand.Op, step int, body func()) {
	top, done := newLabel(), newLabel()
	build.CMPQ(count, operand.I32(step))
	build.JL(done)
	mark(top)
	body()
	build.SUBQ(operand.I32(step), count)
	build.CMPQ(count, operand.I32(step))
	build.JGE(top)
	mark(done)
}
