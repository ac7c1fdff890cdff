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
	// AVX-512 has the registers to hold the table.
	var constant [seriesRow + degree + 1]operand.Op
	for row := range constant {
		constant[row] = table.Offset(64 * row)
		if s.wide() {
			constant[row] = s.load(table.Offset(64 * row))
		}
	}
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
	at := func(slice reg.Register) operand.Mem { return operand.Mem{Base: slice, Index: i, Scale: 8} }
	build.XORQ(i, i)

	build.Label("loop")
	x, r, k, whole, e := s.load(at(z)), s.register(), s.register(), s.register(), s.register()
	build.VMINPD(x, zero, r)
	build.VMULPD(rate, r, r)
	build.VMAXPD(constant[floorRow], r, r)
	build.VMOVUPD(constant[shiftRow], k)
	build.VFMADD231PD(constant[log2eRow], r, k)
	build.VSUBPD(constant[shiftRow], k, whole)
	build.VFNMADD231PD(constant[ln2Row], whole, r)
	build.VMOVUPD(constant[seriesRow+degree], e)
	for n := degree - 1; n >= 0; n-- {
		build.VFMADD213PD(constant[seriesRow+n], r, e)
	}
	build.VPSLLQ(operand.U8(52), k, k)
	build.VPADDQ(k, e, e)
	build.VMULPD(scale, e, e)

	build.VSUBPD(scale, e, whole)
	build.VMAXPD(x, zero, r)
	build.VFMADD231PD(gain, r, whole)
	build.VMOVUPD(whole, at(value))

	build.VMULPD(rate, e, e)
	if s.wide() {
		negative := build.K()
		build.VPMOVQ2M(x, negative)
		build.VBLENDMPD(e, gain, negative, e)
	} else {
		build.VBLENDVPD(x, e, gain, e)
	}
	build.VMOVUPD(e, at(slope))
	build.ADDQ(operand.U8(s.width), i)
	build.CMPQ(i, lanes)
	build.JL(operand.LabelRef("loop"))
	end()
}
