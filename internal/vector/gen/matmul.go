package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// tileRows is the most rows in a tile. Its sums then fill three quarters of the registers.
const tileRows = 6

// ruler addresses up to four places that are a fixed number of bytes apart.
type ruler struct{ step, triple reg.Register }

func newRuler(step reg.Register, places int) ruler {
	r := ruler{step: step}
	if places > 3 {
		r.triple = build.GP64()
		build.LEAQ(indexed(step, step, 2), r.triple)
	}
	return r
}

func (r ruler) at(pointer reg.Register, place int) operand.Mem {
	switch place {
	case 0:
		return at(pointer, 0)
	case 3:
		return indexed(pointer, r.triple, 1)
	}
	return indexed(pointer, r.step, uint8(place))
}

// product is the state of the matMul kernel while it works down one tile of strips.
type product struct {
	isa
	blocks      int
	dst, w      reg.Register // the next row
	src         operand.Mem
	stride      reg.Register // between rows of dst, and of src
	weightsStep reg.Register // between rows of w
}

func (s isa) matMul() {
	s.begin("matMul", "(dst, w, src []float64, rows, cols, lanes, inner, innerDst, innerSrc, outer, outerDst, outerSrc int)")
	stride, weightsStep := inBytes(integer("lanes")), inBytes(integer("cols"))
	lineDst, lineSrc := local(base("dst")), local(base("src"))
	countDown(local(integer("outer")), 1, func() {
		dst, src, left := local(clone(lineDst)), local(clone(lineSrc)), local(integer("inner"))
		for _, blocks := range s.tiles() {
			whileAtLeast(left, blocks, func() {
				p := product{s, blocks, clone(dst), base("w"), src, stride, weightsStep}
				rows := integer("rows")
				for _, height := range []int{tileRows, 4, 2, 1} {
					whileAtLeast(rows, height, func() { p.tile(height) })
				}
				skip(dst, "innerDst", blocks)
				skip(src, "innerSrc", blocks)
			})
		}
		skip(lineDst, "outerDst", 1)
		skip(lineSrc, "outerSrc", 1)
	})
	end()
}

// skip moves a pointer by a multiple of a parameter that counts lanes.
func skip(pointer operand.Op, parameter string, times int) {
	bytes := integer(parameter)
	build.IMUL3Q(operand.I32(times*laneBytes), bytes, bytes)
	build.ADDQ(bytes, pointer)
}

// tile computes the next rows of dst, and moves past them.
func (p product) tile(height int) {
	sums := make([][]vec, height)
	for row := range sums {
		sums[row] = p.zeros(len(p.offsets(p.blocks)))
	}

	src, strips := clone(p.src), p.strips("innerSrc")
	weights, thirds := ruler{step: p.weightsStep}, []reg.Register{p.w}
	if height > 3 {
		thirds = append(thirds, build.GP64())
		build.LEAQ(weights.at(p.w, 2), thirds[1])
		build.ADDQ(p.weightsStep, thirds[1])
	}
	countDown(integer("cols"), 1, func() {
		var x []vec
		for _, place := range strips(src) {
			x = append(x, p.load(place))
		}
		for row := range sums {
			weight := p.broadcast(weights.at(thirds[row/3], row%3))
			for i, sum := range sums[row] {
				build.VFMADD231PD(x[i], weight, sum)
			}
		}
		build.ADDQ(p.stride, src)
		advance(laneBytes, thirds...)
	})
	// The loop has moved w past one row.
	skip(p.w, "cols", height-1)

	strips = p.strips("innerDst")
	for row := range sums {
		for i, place := range strips(p.dst) {
			build.VMOVUPD(sums[row][i], place)
		}
		build.ADDQ(p.stride, p.dst)
	}
}

// strips returns the way to address one row of the tile, when its strips are a parameter apart.
func (p product) strips(parameter string) func(row reg.Register) []operand.Mem {
	var r ruler
	if p.blocks > 1 {
		r = newRuler(inBytes(integer(parameter)), p.blocks)
	}
	return func(row reg.Register) (places []operand.Mem) {
		for strip := range p.blocks {
			for _, offset := range p.offsets(1) {
				places = append(places, r.at(row, strip).Offset(offset))
			}
		}
		return places
	}
}
