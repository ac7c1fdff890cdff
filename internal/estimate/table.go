package estimate

import (
	"math"
	"math/big"
	"sort"

	"github.com/minwidth/minwidth/expr"
)

// lookup returns a part of a table in float64.
func lookup(t *expr.Table, part int64) func(a, b float64) float64 {
	floats := func(exact []*big.Rat) (values []float64) {
		for _, r := range exact {
			values = append(values, Rat(r))
		}
		return values
	}
	rows, columns, entries := floats(t.Grid(0)), floats(t.Grid(1)), floats(t.Entries())
	return func(a, b float64) float64 {
		return interpolate(rows, a, part == expr.TableSlopeA, func(i int) float64 {
			entry := func(j int) float64 { return entries[i*t.Columns()+j] }
			return interpolate(columns, b, part == expr.TableSlopeB, entry)
		})
	}
}

func interpolate(grid []float64, x float64, slope bool, value func(line int) float64) float64 {
	if len(grid) == 0 {
		return value(0)
	}
	if x < grid[0] || x > grid[len(grid)-1] {
		return math.NaN()
	}
	cell := sort.SearchFloat64s(grid[1:len(grid)-1], x)
	start := value(cell)
	rate := (value(cell+1) - start) / (grid[cell+1] - grid[cell])
	if slope {
		return rate
	}
	return start + rate*(x-grid[cell])
}
