// Gen writes the AVX2 and AVX-512 kernels of package dense. Each follows its portable form.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// isa is an instruction set.
type isa struct {
	name  string
	width int // lanes in a register
}

func main() {
	table := exponentialTable()
	for _, set := range []isa{{"AVX2", 4}, {"AVX512", 8}} {
		set.dots("dots4x4", 4)
		set.dots("dots4x1", 1)
		set.exponential(table)
	}
	build.Generate()
}

func (s isa) wide() bool { return s.width == 8 }

func (s isa) register() reg.VecVirtual {
	if s.wide() {
		return build.ZMM()
	}
	return build.YMM()
}

func (s isa) zero() reg.VecVirtual {
	r := s.register()
	build.VXORPD(r, r, r)
	return r
}

func (s isa) load(from operand.Mem) reg.VecVirtual {
	r := s.register()
	build.VMOVUPD(from, r)
	return r
}

func (s isa) begin(name, signature string) {
	build.TEXT(name+s.name, build.NOSPLIT, "func"+signature)
	build.Pragma("noescape")
}

func end() {
	build.VZEROUPPER()
	build.RET()
}

func base(slice string) reg.Register { return build.Load(build.Param(slice).Base(), build.GP64()) }

// bytesOf loads an argument that counts lanes, and turns it to bytes.
func bytesOf(name string) reg.Register {
	r := build.Load(build.Param(name), build.GP64())
	build.SHLQ(operand.U8(3), r)
	return r
}
