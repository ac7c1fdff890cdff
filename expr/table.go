package expr

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"sort"

	"github.com/minwidth/minwidth/interval"
)

// MaxTableEntries is the most entries of a [Table].
const MaxTableEntries = 1 << 20

// Table is a function of one or two arguments that is given on a grid, and is linear in each argument
// between grid lines. It is undefined outside the grid, and is never modified.
type Table struct {
	name    string
	grids   [2][]*big.Rat
	entries []*big.Rat
	// least and greatest are among the entries.
	least, greatest *big.Rat
}

// The values of N in an [OpLookup].
const (
	TableValue int64 = iota
	// TableSlopeA and TableSlopeB are the derivatives by the first and the second argument. Neither has a
	// value on an inner grid line of its argument, where an enclosure holds the values on both sides.
	TableSlopeA
	TableSlopeB
)

// NewTable returns the table with entries[i*len(second)+j] at (first[i], second[j]) or, if second is
// empty, with entries[i] at first[i]. The grids must increase. The name is for messages.
func NewTable(name string, first, second, entries []*big.Rat) (*Table, error) {
	t := &Table{name: name, grids: [2][]*big.Rat{slices.Clone(first), slices.Clone(second)}}
	switch wanted := len(first) * t.Columns(); {
	case len(first) < 2 || len(second) == 1:
		return nil, errors.New("a table needs at least two values of each argument")
	case wanted > MaxTableEntries:
		return nil, fmt.Errorf("the table has %d entries, past the limit of %d", wanted, MaxTableEntries)
	case len(entries) != wanted:
		return nil, fmt.Errorf("the table has %d entries, and its grid needs %d", len(entries), wanted)
	}
	for axis, grid := range t.grids {
		for i := 1; i < len(grid); i++ {
			if grid[i-1].Cmp(grid[i]) >= 0 {
				const format = "the values of the table's argument %d must increase, but %v follows %v"
				return nil, fmt.Errorf(format, axis+1, FromRat(grid[i]), FromRat(grid[i-1]))
			}
		}
	}
	t.entries = slices.Clone(entries)
	t.least, t.greatest = slices.MinFunc(entries, (*big.Rat).Cmp), slices.MaxFunc(entries, (*big.Rat).Cmp)
	return t, nil
}

// Name returns what messages call the table.
func (t *Table) Name() string { return t.name }

// Arguments returns 1 or 2.
func (t *Table) Arguments() int { return min(t.Columns(), 2) }

// Columns returns the number of entries for each value of the first argument.
func (t *Table) Columns() int { return max(len(t.grids[1]), 1) }

// Grid returns the values of an argument, counted from 0. Do not modify them.
func (t *Table) Grid(axis int) []*big.Rat { return t.grids[axis] }

// Entries returns the entries as [NewTable] takes them. Do not modify them.
func (t *Table) Entries() []*big.Rat { return t.entries }

// Extremes returns the least and the greatest entry. Do not modify them.
func (t *Table) Extremes() (least, greatest *big.Rat) { return t.least, t.greatest }

// Equal reports whether two tables, which may be nil, have the same grid and entries.
func (t *Table) Equal(u *Table) bool {
	if t == nil || u == nil {
		return t == u
	}
	same := func(a, b []*big.Rat) bool {
		return slices.EqualFunc(a, b, func(x, y *big.Rat) bool { return x.Cmp(y) == 0 })
	}
	return same(t.grids[0], u.grids[0]) && same(t.grids[1], u.grids[1]) && same(t.entries, u.entries)
}

// station is a place along an axis: a share of the way through the cell that starts at a grid line.
type station struct {
	cell  int
	share *big.Rat
}

var ratZero, ratOne = new(big.Rat), big.NewRat(1, 1)

// stations returns the ends of the part of [lo, hi], which lies in the grid, in each cell that it touches.
func (t *Table) stations(axis int, lo, hi *big.Rat) (stations []station) {
	grid := t.grids[axis]
	at := func(cell int, x *big.Rat) station {
		share := new(big.Rat).Sub(x, grid[cell])
		return station{cell, share.Quo(share, t.width(axis, cell))}
	}
	first := sort.Search(len(grid)-2, func(i int) bool { return grid[i+1].Cmp(lo) >= 0 })
	last := sort.Search(len(grid)-2, func(i int) bool { return grid[i+1].Cmp(hi) > 0 })
	stations = append(stations, at(first, lo))
	for cell := first; cell < last; cell++ {
		stations = append(stations, station{cell, ratOne}, station{cell + 1, ratZero})
	}
	if lo.Cmp(hi) != 0 {
		stations = append(stations, at(last, hi))
	}
	return stations
}

func (t *Table) width(axis, cell int) *big.Rat {
	return new(big.Rat).Sub(t.grids[axis][cell+1], t.grids[axis][cell])
}

// along interpolates between the values at two neighbouring grid lines, or takes their slope.
func (t *Table) along(axis int, s station, slope bool, value func(line int) *big.Rat) *big.Rat {
	switch {
	case !slope && s.share == ratZero:
		return value(s.cell)
	case !slope && s.share == ratOne:
		return value(s.cell + 1)
	}
	start := value(s.cell)
	rise := new(big.Rat).Sub(value(s.cell+1), start)
	if slope {
		return rise.Quo(rise, t.width(axis, s.cell))
	}
	return rise.Add(rise.Mul(rise, s.share), start)
}

// extremes returns the least and the greatest value of a part on a box in the grid, and whether the box
// meets a grid line on which the part has no value. In a cell the part is linear in each argument, so
// its extremes are at the stations.
func (t *Table) extremes(part int64, lo, hi [2]*big.Rat) (least, greatest *big.Rat, kinked bool) {
	stations := [2][]station{1: {{0, ratZero}}}
	for axis := range t.Arguments() {
		stations[axis] = t.stations(axis, lo[axis], hi[axis])
		if all := stations[axis]; part == TableSlopeA+int64(axis) {
			kinked = all[0].cell != all[len(all)-1].cell
		} else if len(all) > 1 {
			// The part is continuous along this axis, so each grid line need be visited only once.
			stations[axis] = slices.DeleteFunc(all, func(s station) bool { return s.share == ratOne })
		}
	}
	for _, a := range stations[0] {
		for _, b := range stations[1] {
			value := t.along(0, a, part == TableSlopeA, func(i int) *big.Rat {
				return t.along(1, b, part == TableSlopeB, func(j int) *big.Rat { return t.entries[i*t.Columns()+j] })
			})
			if least == nil || value.Cmp(least) < 0 {
				least = value
			}
			if greatest == nil || value.Cmp(greatest) > 0 {
				greatest = value
			}
		}
	}
	return least, greatest, kinked
}

func (t *Table) exact(part int64, point [2]*big.Rat) *big.Rat {
	for axis, grid := range t.grids[:t.Arguments()] {
		if point[axis].Cmp(grid[0]) < 0 || point[axis].Cmp(grid[len(grid)-1]) > 0 {
			return nil
		}
	}
	if value, _, kinked := t.extremes(part, point, point); !kinked {
		return value
	}
	return nil
}

func (t *Table) enclose(z *interval.Interval, part int64, box [2]*interval.Interval) *interval.Interval {
	var lo, hi [2]*big.Rat
	defined := true
	for axis, grid := range t.grids[:t.Arguments()] {
		x, start, end := box[axis], grid[0], grid[len(grid)-1]
		if x.IsEmpty() {
			return z.Set(x)
		}
		lo[axis], hi[axis] = rationalBeyond(x.Lo(), -1), rationalBeyond(x.Hi(), +1)
		defined = defined && x.Defined()
		if lo[axis] == nil || lo[axis].Cmp(start) < 0 {
			lo[axis], defined = start, false
		}
		if hi[axis] == nil || hi[axis].Cmp(end) > 0 {
			hi[axis], defined = end, false
		}
		if lo[axis].Cmp(hi[axis]) > 0 {
			return z.Log(interval.New(z.Prec())) // defined nowhere
		}
	}
	least, greatest, kinked := t.least, t.greatest, false
	if part != TableValue || !t.isWhole(lo, hi) {
		least, greatest, kinked = t.extremes(part, lo, hi)
	}
	return z.Hull(z.SetRat(least), interval.New(z.Prec()).SetRat(greatest)).Restricted(defined && !kinked)
}

// isWhole reports whether a box in the grid is all of it.
func (t *Table) isWhole(lo, hi [2]*big.Rat) bool {
	for axis, grid := range t.grids[:t.Arguments()] {
		if lo[axis].Cmp(grid[0]) != 0 || hi[axis].Cmp(grid[len(grid)-1]) != 0 {
			return false
		}
	}
	return true
}

// rationalBeyond returns x, or a rational beyond it in a direction if x is tiny, or nil if x is huge.
func rationalBeyond(x *big.Float, direction int) *big.Rat {
	switch {
	case x.IsInf() || x.MantExp(nil) > maxExactBits:
		return nil
	case !isModerate(x) && x.Sign() != direction:
		return ratZero
	case !isModerate(x):
		x = new(big.Float).SetMantExp(big.NewFloat(float64(direction)), -maxExactBits)
	}
	r, _ := x.Rat(nil)
	return r
}
