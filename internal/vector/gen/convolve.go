package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	indexBytes = 4
	pairBytes  = 2 * indexBytes
)

// convolve runs the whole plan on one tile of lanes after another.
func (s isa) convolve() {
	// The generator knows no named types, so the pairs come as the address of their first index.
	s.begin("convolve", "(dst, a, b []float64, pairs *int32, ends []int32, width, dstStride, srcStride int)")
	a, b, pairs, stride := base("a"), base("b"), integer("pairs"), inBytes(integer("srcStride"))
	dst, left, dstStride := local(base("dst")), local(integer("width")), local(inBytes(integer("dstStride")))
	for _, blocks := range []int{4, 2, 1} {
		offsets := s.offsets(blocks)
		whileAtLeast(left, blocks*block, func() {
			row, ends, next := clone(dst), base("ends"), build.GP64()
			build.XORQ(next, next)
			// factor returns the row of an operand that one side of the next pair names.
			factor := func(rows reg.Register, side int) reg.Register {
				r := build.GP64()
				build.MOVLQSX(indexed(pairs, next, pairBytes).Offset(side*indexBytes), r)
				build.IMULQ(stride, r)
				build.ADDQ(rows, r)
				return r
			}
			countDown(length("ends"), 1, func() {
				last := build.GP64()
				build.MOVLQSX(at(ends, 0), last)
				// Narrow tiles hide the latency by summing odd and even pairs apart.
				banks := [][]vec{s.zeros(len(offsets))}
				if len(offsets) < 4 {
					banks = append(banks, s.zeros(len(offsets)))
				}
				top, done := newLabel(), newLabel()
				mark(top)
				for bank, sums := range banks {
					if bank > 0 {
						build.JGE(done)
					}
					x, y := factor(a, 0), factor(b, 1)
					for i, offset := range offsets {
						build.VFMADD231PD(at(y, offset), s.load(at(x, offset)), sums[i])
					}
					build.INCQ(next)
					build.CMPQ(next, last)
				}
				build.JL(top)
				mark(done)
				for i, offset := range offsets {
					sum := banks[0][i]
					for _, sums := range banks[1:] {
						sum = s.add(sum, sums[i])
					}
					build.VMOVUPD(sum, at(row, offset))
				}
				build.ADDQ(dstStride, row)
				advance(indexBytes, ends)
			})
			build.ADDQ(operand.I32(blocks*blockBytes), dst)
			advance(blocks*blockBytes, a, b)
		})
	}
	end()
}
