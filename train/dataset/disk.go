package dataset

import (
	"cmp"
	"slices"

	"github.com/minwidth/minwidth/expr"
)

func isDisk(d *expr.Domain) bool {
	disk, err := expr.ParseDomain("disk")
	return err == nil && disk.String() == d.String()
}

// disk returns the points of DISK: the multiples of 1/50 in the closed unit disk, and the
// multiples of 1/20 there that are not among them. Membership is decided in integers, since
// -1+0.02i in float64 loses four points of the first set and lets 97 more into the second.
func disk() (training, validation [][]float64) {
	return diskGrid(50, func(_, _ int) bool { return true }),
		diskGrid(20, func(i, j int) bool { return i%2 != 0 || j%2 != 0 })
}

// diskGrid lists the points (i,j)/n in the disk that keep accepts. They are sorted by an ordered
// dither, which spreads every prefix evenly.
func diskGrid(n int, keep func(i, j int) bool) [][]float64 {
	type node struct {
		i, j   int
		dither uint32
	}
	var nodes []node
	for i := -n; i <= n; i++ {
		for j := -n; j <= n; j++ {
			if i*i+j*j <= n*n && keep(i, j) {
				// The factors are 2^32/ρ and 2^32/ρ², where ρ³ = ρ+1.
				nodes = append(nodes, node{i, j, uint32(i)*3242174889 + uint32(j)*2447445414})
			}
		}
	}
	slices.SortFunc(nodes, func(a, b node) int { return cmp.Compare(a.dither, b.dither) })
	points := make([][]float64, len(nodes))
	for k, p := range nodes {
		points[k] = []float64{float64(p.i) / float64(n), float64(p.j) / float64(n)}
	}
	return points
}
