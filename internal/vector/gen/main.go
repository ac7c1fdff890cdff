// Gen writes the AVX2 and AVX-512 kernels of package vector. Each follows its portable form,
// which says what it computes and why that is right.
package main

import (
	"flag"
	"strings"

	"github.com/mmcloughlin/avo/build"
)

func main() {
	doubleDoubles := flag.Bool("doubledouble", false, "write the kernels of package doubledouble instead")
	flag.Parse()
	for _, set := range []isa{{name: "AVX2", width: 4}, {name: "AVX512", width: 8}} {
		if *doubleDoubles {
			set.doubleDoubles()
			continue
		}
		set.exact()
		set.rounded()
		set.directed()
		set.reductions()
		set.allLessEqual()
		set.horner("horner", false)
		set.horner("oddHorner", true)
		set.absSumUp()
		set.matMul()
		set.convolve()
	}
	build.Generate()
}

// begin opens a kernel. Its signature is that of a function literal, less the keyword.
func (s isa) begin(name, signature string) {
	build.TEXT(name+s.name, build.NOSPLIT, "func"+signature)
	build.Pragma("noescape")
}

// end returns from a kernel, with the upper halves cleared so that SSE code does not stall.
func end() {
	build.VZEROUPPER()
	build.RET()
}

// slices returns the parameter list of float64 slices with the given names.
func slices(names ...string) string { return "(" + strings.Join(names, ", ") + " []float64)" }
