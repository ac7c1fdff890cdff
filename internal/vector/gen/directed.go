package main

import (
	"github.com/mmcloughlin/avo/build"

	"github.com/minwidth/minwidth/internal/vector/ieee"
)

func (s isa) directed() {
	s.lanewise("addUp", "a b", s.moved(s.add, s.add))
	s.lanewise("subUp", "a b", s.moved(s.sub, s.add))
	s.lanewise("subDown", "a b", s.moved(s.sub, s.sub))
	s.lanewise("absMulUp", "a b", s.grown(func(x []vec, mask vec) vec { return s.and(s.mul(x[0], x[1]), mask) }))
	s.lanewise("absDivUp", "a b", s.grown(func(x []vec, mask vec) vec { return s.and(s.div(x[0], x[1]), mask) }))
	s.lanewise("absMulAddUp", "a b c", s.grown(func(x []vec, mask vec) vec {
		return mulAdd(s.and(x[0], mask), s.and(x[1], mask), s.and(x[2], mask))
	}))
}

// moved combines two operands, and moves the result by its margin.
func (s isa) moved(combine, move func(a, b vec) vec) func() formula {
	return func() formula {
		magnitude, margin, pad := s.bits(ieee.SignBit-1), s.constant(ieee.Margin), s.constant(ieee.Pad)
		return func(x []vec) vec {
			sum := combine(x[0], x[1])
			return move(sum, mulAdd(s.and(sum, magnitude), margin, pad))
		}
	}
}

// grown inflates a formula that is not negative. It is given the mask that clears a sign.
func (s isa) grown(f func(x []vec, magnitude vec) vec) func() formula {
	return func() formula {
		magnitude, growth, pad := s.bits(ieee.SignBit-1), s.constant(ieee.Growth), s.constant(ieee.Pad)
		return func(x []vec) vec { return mulAdd(f(x, magnitude), growth, pad) }
	}
}

func (s isa) absSumUp() {
	s.begin("absSumUp", "(dst, rows []float64, growth float64)")
	magnitude, growth, pad := s.bits(ieee.SignBit-1), s.broadcast(address(build.Param("growth"))), s.constant(ieee.Pad)
	dst, rows, left := base("dst"), base("rows"), length("dst")
	stride, size := inBytes(length("dst")), inBytes(length("rows"))
	for _, blocks := range []int{4, 2, 1} {
		whileAtLeast(left, blocks*block, func() {
			offsets := s.offsets(blocks)
			sums, row, bytes, top := s.zeros(len(offsets)), clone(rows), clone(size), newLabel()
			mark(top)
			for i, offset := range offsets {
				build.VADDPD(s.apply(build.VANDPD, magnitude, at(row, offset)), sums[i], sums[i])
			}
			build.ADDQ(stride, row)
			build.SUBQ(stride, bytes)
			build.JG(top)
			for i, offset := range offsets {
				build.VMOVUPD(mulAdd(sums[i], growth, pad), at(dst, offset))
			}
			advance(blocks*blockBytes, dst, rows)
		})
	}
	end()
}
