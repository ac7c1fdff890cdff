package main

import (
	"math"
	"strings"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/minwidth/minwidth/internal/vector/ieee"
)

// reductions emits the kernels that take an argument x apart.
func (s isa) reductions() {
	s.parting("split", "exponent fraction x", s.split)
	s.parting("reduce", "k r x period", s.reduce)
}

// parting emits a kernel whose first two parameters are results.
func (s isa) parting(name, parameters string, setup func() func(x vec) (vec, vec)) {
	names := strings.Fields(parameters)
	s.begin(name, slices(names...))
	f, outputs := setup(), []reg.Register{base(names[0]), base(names[1])}
	s.eachRegister(length("x"), []string{"x"}, outputs, func(x []vec, offset int) {
		first, second := f(x[0])
		build.VMOVUPD(first, at(outputs[0], offset))
		build.VMOVUPD(second, at(outputs[1], offset))
	})
	end()
}

func (s isa) split() func(x vec) (vec, vec) {
	carry, mask, rootHalf := s.bits(ieee.OneBits-ieee.RootHalfBits), s.bits(ieee.FractionMask), s.bits(ieee.RootHalfBits)
	one, shifter, unbias := s.constant(1), s.constant(ieee.Shifter), s.constant(ieee.Shifter+ieee.Bias)
	least, greatest, nan := s.constant(ieee.MinNormal), s.constant(math.MaxFloat64), s.constant(math.NaN())
	return func(x vec) (exponent, fraction vec) {
		bits := s.apply(build.VPADDQ, x, carry)
		fraction = s.sub(s.apply(build.VPADDQ, s.and(bits, mask), rootHalf), one)
		exponent = s.sub(s.or(s.apply(build.VPSRLQ, bits, operand.U8(ieee.FractionBits)), shifter), unbias)
		exponent = s.blend(s.compare(lessEqual, least, x), exponent, nan)
		return s.blend(s.compare(lessEqual, x, greatest), exponent, nan), fraction
	}
}

func (s isa) reduce() func(x vec) (vec, vec) {
	var period [5]vec
	pointer := base("period")
	for i := range period {
		period[i] = s.broadcast(at(pointer, i*laneBytes))
	}
	inverse, phase, shifter := period[0], period[1], s.constant(ieee.Shifter)
	return func(x vec) (k, r vec) {
		k = s.sub(s.add(mulAdd(s.load(x), inverse, phase), shifter), shifter)
		j := s.sub(k, phase)
		for _, part := range period[2:] {
			build.VFNMADD231PD(part, j, x)
		}
		return k, x
	}
}

// horner evaluates several registers side by side, to hide the latency of each step.
func (s isa) horner(name string, odd bool) {
	s.begin(name, slices("dst", "x", "coefficients"))
	dst, x, left := base("dst"), base("x"), length("dst")
	coefficients, terms := base("coefficients"), length("coefficients")
	tiles := []int{3, 2, 1}
	if s.masked() {
		tiles = []int{8, 4, 2, 1}
	}
	for _, blocks := range tiles {
		whileAtLeast(left, blocks*block, func() {
			var points, sums []vec
			for _, offset := range s.offsets(blocks) {
				point := s.load(at(x, offset))
				if odd {
					point = s.mul(point, point)
				}
				points = append(points, point)
				sums = append(sums, s.broadcast(indexed(coefficients, terms, laneBytes).Offset(-laneBytes)))
			}
			remaining := clone(terms)
			build.DECQ(remaining)
			countDown(remaining, 1, func() {
				c := s.broadcast(indexed(coefficients, remaining, laneBytes).Offset(-laneBytes))
				for i, sum := range sums {
					mulAdd(sum, points[i], c)
				}
			})
			for i, offset := range s.offsets(blocks) {
				if odd {
					build.VMULPD(at(x, offset), sums[i], sums[i])
				}
				build.VMOVUPD(sums[i], at(dst, offset))
			}
			advance(blocks*blockBytes, dst, x)
		})
	}
	end()
}
