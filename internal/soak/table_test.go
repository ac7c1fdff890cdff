package soak

import (
	"fmt"
	"math"
	"math/rand/v2"
	"sort"
	"strings"
)

// drawTable returns a table on an uneven grid over [-1,1]², as CSV and as an oracle. One in four has
// more cells than a model visits.
func drawTable(random *rand.Rand) (string, field) {
	most := []int{3, 6, 12, 80}[random.IntN(4)]
	grid := func() []float64 {
		lines := make([]float64, 2+random.IntN(most))
		for i := 1; i < len(lines)-1; i++ {
			lines[i] = math.Round(1e4*(2*(float64(i)+0.4*random.Float64())/float64(len(lines)-1)-1)) / 1e4
		}
		lines[0], lines[len(lines)-1] = -1, 1
		return lines
	}
	xs, ys := grid(), grid()
	var text strings.Builder
	writeRow := func(first any, values []float64) {
		fmt.Fprint(&text, first)
		for _, value := range values {
			fmt.Fprint(&text, ",", value)
		}
		fmt.Fprintln(&text)
	}
	writeRow("x/y", ys)
	entries := make([][]float64, len(xs))
	for i, x := range xs {
		for _, y := range ys {
			entries[i] = append(entries[i], math.Round(1e3*(math.Sin(2*x+y)+random.NormFloat64()/float64(most)))/1e3)
		}
		writeRow(x, entries[i])
	}
	locate := func(lines []float64, at float64) (cell int, share float64) {
		cell = sort.SearchFloat64s(lines[1:len(lines)-1], at)
		return cell, (at - lines[cell]) / (lines[cell+1] - lines[cell])
	}
	return text.String(), func(x, y float64) float64 {
		i, s := locate(xs, x)
		j, t := locate(ys, y)
		return (1-s)*((1-t)*entries[i][j]+t*entries[i][j+1]) + s*((1-t)*entries[i+1][j]+t*entries[i+1][j+1])
	}
}
