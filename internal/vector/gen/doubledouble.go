package main

import (
	"strings"

	"github.com/mmcloughlin/avo/build"

	"github.com/minwidth/minwidth/internal/vector/ieee"
)

// double is a register of high parts and one of low parts.
type double struct{ hi, lo vec }

// doubleDoubles emits the kernels of package doubledouble.
func (s isa) doubleDoubles() {
	s.doubleKernel("add", "a b", func(x []double) double { return s.doubleAdd(x[0], x[1]) })
	s.doubleKernel("sub", "a b", func(x []double) double { return s.doubleSub(x[0], x[1]) })
	s.doubleKernel("mul", "a b", func(x []double) double { return s.doubleMul(x[0], x[1]) })
	s.doubleKernel("mulAdd", "a b c", func(x []double) double { return s.doubleAdd(s.doubleMul(x[0], x[1]), x[2]) })
	s.doubleKernel("addUp", "a b", func(x []double) double { return s.doubleMoved(s.doubleAdd(x[0], x[1]), s.add) })
	s.doubleKernel("subUp", "a b", func(x []double) double { return s.doubleMoved(s.doubleSub(x[0], x[1]), s.add) })
	s.doubleKernel("subDown", "a b", func(x []double) double { return s.doubleMoved(s.doubleSub(x[0], x[1]), s.sub) })
	s.doubleKernel("absMulUp", "a b", func(x []double) double { return s.doubleGrown(s.size(s.mul(x[0].hi, x[1].hi))) })
	s.doubleKernel("absMulAddUp", "a b c", func(x []double) double {
		return s.doubleGrown(mulAdd(s.size(x[0].hi), s.size(x[1].hi), s.size(x[2].hi)))
	})
}

// doubleKernel emits a lane-wise kernel. In memory the two parts alternate. Unpacking two registers parts them, in
// a shuffled order of lanes that the same instructions undo.
func (s isa) doubleKernel(name, operands string, formula func(x []double) double) {
	names := strings.Fields(operands)
	s.begin(name, "(dst, "+strings.Join(names, ", ")+" []struct{ Hi, Lo float64 })")
	unpacked := func(a, b vec) double { return double{s.apply(build.VUNPCKLPD, a, b), s.apply(build.VUNPCKHPD, a, b)} }
	dst, register := base("dst"), s.width*laneBytes
	var cursors []cursor
	for _, name := range names {
		cursors = append(cursors, newCursor(name))
	}
	countDown(length("dst"), block, func() {
		for offset := 0; offset < 2*blockBytes; offset += 2 * register {
			var x []double
			for _, c := range cursors {
				x = append(x, unpacked(s.load(at(c.pointer, offset)), s.load(at(c.pointer, offset+register))))
			}
			result := formula(x)
			result = unpacked(result.hi, result.lo)
			build.VMOVUPD(result.hi, at(dst, offset))
			build.VMOVUPD(result.lo, at(dst, offset+register))
		}
		for _, c := range cursors {
			build.LEAQ(indexed(c.pointer, c.step, 2), c.pointer)
		}
		advance(2*blockBytes, dst)
	})
	end()
}

func (s isa) size(a vec) vec { return s.and(a, s.bits(ieee.SignBit-1)) }

func (s isa) twoSum(a, b vec) double {
	sum := s.add(a, b)
	fromB := s.sub(sum, a)
	return double{sum, s.add(s.sub(a, s.sub(sum, fromB)), s.sub(b, fromB))}
}

func (s isa) fastTwoSum(a, b vec) double {
	sum := s.add(a, b)
	return double{sum, s.sub(b, s.sub(sum, a))}
}

func (s isa) doubleAdd(a, b double) double {
	high, low := s.twoSum(a.hi, b.hi), s.twoSum(a.lo, b.lo)
	sum := s.fastTwoSum(high.hi, s.add(high.lo, low.hi))
	return s.fastTwoSum(sum.hi, s.add(sum.lo, low.lo))
}

func (s isa) doubleSub(a, b double) double {
	sign := s.bits(ieee.SignBit)
	return s.doubleAdd(a, double{s.xor(b.hi, sign), s.xor(b.lo, sign)})
}

func (s isa) doubleMul(a, b double) double {
	product := s.mul(a.hi, b.hi)
	rest := s.load(product)
	build.VFMSUB231PD(a.hi, b.hi, rest)
	build.VFMADD231PD(a.hi, b.lo, rest)
	build.VFMADD231PD(a.lo, b.hi, rest)
	return s.fastTwoSum(product, rest)
}

func (s isa) doubleMoved(sum double, move func(a, b vec) vec) double {
	margin := mulAdd(s.size(sum.hi), s.constant(ieee.DoubleMargin), s.constant(ieee.DoublePad))
	sum = s.twoSum(sum.hi, move(sum.lo, margin))
	return s.fastTwoSum(sum.hi, sum.lo)
}

func (s isa) doubleGrown(t vec) double {
	return double{mulAdd(t, s.constant(ieee.Growth), s.constant(ieee.DoublePad)), s.zero()}
}
