package vector

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/minwidth/minwidth/taylor"
)

// measure reports the time of a call, and of each of the units of work in it, at every level.
func measure(b *testing.B, name string, units int, unit string, call func(v taylor.Arithmetic[float64])) {
	for _, level := range Available() {
		b.Run(name+"/"+level.String(), func(b *testing.B) {
			v := New(level)
			for b.Loop() {
				call(v)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(units), "ns/"+unit)
		})
	}
}

func uniform(n int) []float64 { return generate(n, rand.Float64) }

func BenchmarkLanewise(b *testing.B) {
	for _, n := range []int{8, 64, 512} {
		dst, x, y := uniform(n), uniform(n), uniform(n)
		measure(b, fmt.Sprint("Add/", n), n, "lane", func(v taylor.Arithmetic[float64]) { v.Add(dst, x, y) })
		measure(b, fmt.Sprint("AbsMulAddUp/", n), n, "lane", func(v taylor.Arithmetic[float64]) { v.AbsMulAddUp(dst, x, y, x) })
	}
}

func BenchmarkEnclose(b *testing.B) {
	const n = 256
	mid, rad, x := uniform(n), uniform(n), uniform(n)
	for _, fn := range functions {
		measure(b, fn.name, n, "lane", func(v taylor.Arithmetic[float64]) { v.Enclose(fn.f, mid, rad, x) })
	}
}

func BenchmarkMatMul(b *testing.B) {
	for _, s := range [][4]int{{4, 4, 8, 21}, {8, 8, 64, 15}, {20, 20, 8, 1}, {20, 20, 8, 252}, {32, 32, 256, 1}, {50, 784, 256, 1}} {
		rows, cols, lanes, matrices := s[0], s[1], s[2], s[3]
		dst, w, src := uniform(matrices*rows*lanes), uniform(rows*cols), uniform(matrices*cols*lanes)
		measure(b, fmt.Sprintf("%dx%dx%dx%d", rows, cols, lanes, matrices), len(dst)*cols/block, "block",
			func(v taylor.Arithmetic[float64]) { v.MatMul(dst, w, src, rows, cols, lanes) })
	}
}

// productPlan multiplies polynomials in some variables, and keeps the terms up to a degree.
func productPlan(variables, degree int) *taylor.Plan {
	// A monomial is its exponents as hexadecimal digits, after its degree.
	monomials, row := []int{0}, map[int]int{0: 0}
	for i := 0; i < len(monomials) && monomials[i]>>(4*variables) < degree; i++ {
		for variable := range variables {
			if next := monomials[i] + 1<<(4*variables) + 1<<(4*variable); row[next] == 0 {
				row[next] = len(monomials)
				monomials = append(monomials, next)
			}
		}
	}
	var plan taylor.Plan
	for _, product := range monomials {
		var pairs []taylor.Pair
		for i, factor := range monomials {
			if j, ok := row[product-factor]; ok {
				pairs = append(pairs, taylor.Pair{A: int32(i), B: int32(j)})
			}
		}
		plan.AddRow(pairs...)
	}
	return &plan
}

func BenchmarkConvolve(b *testing.B) {
	for _, shape := range [][2]int{{2, 5}, {3, 5}, {5, 5}} {
		plan := productPlan(shape[0], shape[1])
		rows := len(plan.Ends())
		for _, lanes := range []int{8, 128, 256, 512} {
			dst, x, y := uniform(rows*lanes), uniform(rows*lanes), uniform(rows*lanes)
			measure(b, fmt.Sprintf("%dx%d", rows, lanes), len(plan.Pairs())*lanes/block, "block",
				func(v taylor.Arithmetic[float64]) { v.Convolve(dst, x, y, lanes, plan) })
		}
	}
}
