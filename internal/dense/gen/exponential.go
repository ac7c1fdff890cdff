package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// degree leaves a relative error of 4e-13 in Taylor's series of exp on ±ln(2)/2.
const degree = 10

// The rows of the table, each a constant in eight lanes.
const (
	floorRow = iota // exp is negligible below it
	log2eRow
	ln2Row
	shiftRow  // adding it rounds to an integer, which lands in the last bits
	seriesRow // 1/n! for n from 0 to degree
)

func exponentialTable() operand.Mem {
	values := []float64{floorRow: -100, log2eRow: math.Log2E, ln2Row: math.Ln2, shiftRow: 0x1.8p52, seriesRow: 1}
	for n := 1.0; n <= degree; n++ {
		values = append(values, values[len(values)-1]/n)
	}
	table := build.GLOBL("expTable", build.RODATA|build.NOPTR)
	for i := range 8 * len(values) {
		build.DATA(8*i, operand.U64(math.Float64bits(values[i/8])))
	}
	return table
}

func (s isa) exponential(table operand.Mem) {
	s.begin("exponential", "(value, slope, z []float64, gain, scale, rate float64)")
	spread := func(name string) reg.VecVirtual {
		r := s.register()
		argument, err := build.Param(name).Resolve()
		if err != nil {
			panic(err)
		}
		build.VBROADCASTSD(argument.Addr, r)
		return r
	}
	gain, scale, rate, zero := spread("gain"), spread("scale"), spread("rate"), s.zero()
	value, slope, z := base("value"), base("slope"), base("z")
	lanes, i := build.Load(build.Param("z").Len(), build.GP64()), build.GP64()
	build.XORQ(i, i)

	// Each step waits for the one before it, so several vectors go through them side by side.
	type chain struct {
		offset  int
		r, k, e reg.VecVirtual
	}
	chains := make([]chain, s.width/2)
	for n := range chains {
		chains[n] = chain{8 * s.width * n, s.register(), s.register(), s.register()}
	}
	each := func(step func(c chain)) {
		for _, c := range chains {
			step(c)
		}
	}
	at := func(slice reg.Register, c chain) operand.Mem {
		return operand.Mem{Base: slice, Index: i, Scale: 8, Disp: c.offset}
	}
	constant := func(row int) reg.VecVirtual { return s.load(table.Offset(64 * row)) }

	build.Label("loop")
	each(func(c chain) {
		build.VMINPD(at(z, c), zero, c.r)
		build.VMULPD(rate, c.r, c.r)
		build.VMAXPD(table.Offset(64*floorRow), c.r, c.r)
	})
	shift, log2e, ln2 := constant(shiftRow), constant(log2eRow), constant(ln2Row)
	each(func(c chain) {
		build.VMOVAPD(shift, c.k)
		build.VFMADD231PD(log2e, c.r, c.k)
		build.VSUBPD(shift, c.k, c.e)
		build.VFNMADD231PD(ln2, c.e, c.r)
		build.VMOVUPD(table.Offset(64*(seriesRow+degree)), c.e)
	})
	for n := degree - 1; n >= 0; n-- {
		coefficient := constant(seriesRow + n)
		each(func(c chain) { build.VFMADD213PD(coefficient, c.r, c.e) })
	}
	each(func(c chain) {
		build.VPSLLQ(operand.U8(52), c.k, c.k)
		build.VPADDQ(c.k, c.e, c.e)
		build.VMULPD(scale, c.e, c.e)

		x := s.load(at(z, c))
		build.VSUBPD(scale, c.e, c.k)
		build.VMAXPD(x, zero, c.r)
		build.VFMADD231PD(gain, c.r, c.k)
		build.VMOVUPD(c.k, at(value, c))

		build.VMULPD(rate, c.e, c.e)
		if s.wide() {
			negative := build.K()
			build.VPMOVQ2M(x, negative)
			build.VBLENDMPD(c.e, gain, negative, c.e)
		} else {
			build.VBLENDVPD(x, c.e, gain, c.e)
		}
		build.VMOVUPD(c.e, at(slope, c))
	})
	build.ADDQ(operand.U8(s.width*len(chains)), i)
	build.CMPQ(i, lanes)
	build.JL(operand.LabelRef("loop"))
	end()
}
