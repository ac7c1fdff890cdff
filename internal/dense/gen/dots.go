package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// rows addresses four rows that lie a stride apart.
type rows struct{ first, stride, triple reg.Register }

func rowsAt(first, stride reg.Register) rows {
	triple := build.GP64()
	build.LEAQ(operand.Mem{Base: stride, Index: stride, Scale: 2}, triple)
	return rows{first, stride, triple}
}

func (r rows) at(i int) operand.Mem {
	return [...]operand.Mem{
		{Base: r.first},
		{Base: r.first, Index: r.stride, Scale: 1},
		{Base: r.first, Index: r.stride, Scale: 2},
		{Base: r.first, Index: r.triple, Scale: 1},
	}[i]
}

// dots writes the kernel for four rows of a and count rows of b.
func (s isa) dots(name string, count int) {
	s.begin(name, "(dst, a, b []float64, dstStride, stride, length int)")
	dst := rowsAt(base("dst"), bytesOf("dstStride"))
	a := rowsAt(base("a"), bytesOf("stride"))
	b := rows{base("b"), a.stride, a.triple}
	length := bytesOf("length")

	// Sixteen registers hold the sums for only two rows of b at a time.
	group := min(count, s.width/2)
	for start := 0; start < count; start += group {
		sums := make([][4]reg.VecVirtual, group)
		for j := range sums {
			sums[j] = [4]reg.VecVirtual{s.zero(), s.zero(), s.zero(), s.zero()}
		}
		left := build.GP64()
		build.MOVQ(length, left)
		loop := fmt.Sprint("loop", start)
		build.Label(loop)
		x := [4]reg.VecVirtual{s.load(a.at(0)), s.load(a.at(1)), s.load(a.at(2)), s.load(a.at(3))}
		for j := range sums {
			y := s.load(b.at(start + j))
			for i := range x {
				build.VFMADD231PD(x[i], y, sums[j][i])
			}
		}
		step := operand.U8(8 * s.width)
		build.ADDQ(step, a.first)
		build.ADDQ(step, b.first)
		build.SUBQ(step, left)
		build.JG(operand.LabelRef(loop))
		build.SUBQ(length, a.first)
		build.SUBQ(length, b.first)

		for j := range sums {
			total := s.totals(sums[j])
			build.VADDPD(dst.at(start+j), total, total)
			build.VMOVUPD(total, dst.at(start+j))
		}
	}
	end()
}

// totals returns the four sums of the lanes of four registers.
func (s isa) totals(v [4]reg.VecVirtual) reg.Register {
	// Afterwards each 128 bits of v[0] hold parts of sums 0 and 1, and those of v[2] of 2 and 3.
	for i := 0; i < 4; i += 2 {
		low := s.register()
		build.VUNPCKLPD(v[i+1], v[i], low)
		build.VUNPCKHPD(v[i+1], v[i], v[i])
		build.VADDPD(low, v[i], v[i])
	}
	even := s.register()
	if !s.wide() {
		build.VPERM2F128(operand.U8(0x20), v[2], v[0], even)
		build.VPERM2F128(operand.U8(0x31), v[2], v[0], v[0])
		build.VADDPD(even, v[0], v[0])
		return v[0]
	}
	build.VSHUFF64X2(operand.U8(0x88), v[2], v[0], even)
	build.VSHUFF64X2(operand.U8(0xdd), v[2], v[0], v[0])
	build.VADDPD(even, v[0], v[0])
	build.VSHUFF64X2(operand.U8(0x08), v[0], v[0], even)
	build.VSHUFF64X2(operand.U8(0x0d), v[0], v[0], v[0])
	build.VADDPD(even, v[0], v[0])
	return v[0].AsY()
}
