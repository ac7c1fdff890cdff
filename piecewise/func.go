package piecewise

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"sort"
)

// Point is a point of a function's graph.
type Point struct{ X, Y *big.Rat }

// Func is a continuous piecewise-linear function on the whole line. The zero value is not
// a function: use [Affine], [Constant] or [New].
type Func struct {
	cuts  []ratio // increasing
	lines []line  // lines[i] holds between cuts[i-1] and cuts[i]; neighbours differ in slope
}

type line struct{ slope, intercept ratio }

func (l line) at(x ratio) ratio { return l.slope.mul(x).add(l.intercept) }

// solve returns where l, which must not be level, takes the value y.
func (l line) solve(y ratio) ratio { return y.sub(l.intercept).quo(l.slope) }

func lineThrough(x, y, slope ratio) line { return line{slope, y.sub(slope.mul(x))} }

// startWith begins a function, to be continued by extend, with room for that many pieces.
func startWith(l line, pieces int) *Func {
	return &Func{cuts: make([]ratio, 0, pieces-1), lines: append(make([]line, 0, pieces), l)}
}

// extend continues f with l from cut on. The two meet there, so equal slopes mean equal lines.
func (f *Func) extend(cut ratio, l line) {
	if !l.slope.equal(f.lastLine().slope) {
		f.cuts, f.lines = append(f.cuts, cut), append(f.lines, l)
	}
}

func (f *Func) lastLine() line { return f.lines[len(f.cuts)] }

// Affine returns x ↦ slope*x + intercept.
func Affine(slope, intercept *big.Rat) *Func {
	return startWith(line{ratioOf(slope), ratioOf(intercept)}, 1)
}

// Constant returns x ↦ value.
func Constant(value *big.Rat) *Func { return startWith(line{whole(0), ratioOf(value)}, 1) }

// Identity returns x ↦ x.
func Identity() *Func { return startWith(line{whole(1), whole(0)}, 1) }

// New returns the function that joins the knots by straight lines and has the given slopes
// outside them. It needs at least one knot, and X must increase strictly.
func New(leftSlope *big.Rat, knots []Point, rightSlope *big.Rat) (*Func, error) {
	if len(knots) == 0 {
		return nil, errors.New("a piecewise-linear function needs a knot: give any one point of the line")
	}
	if leftSlope == nil || rightSlope == nil || slices.ContainsFunc(knots, func(p Point) bool { return p.X == nil || p.Y == nil }) {
		return nil, errors.New("a slope or a coordinate of a knot is nil: give each a value")
	}
	x, y := ratioOf(knots[0].X), ratioOf(knots[0].Y)
	f := startWith(lineThrough(x, y, ratioOf(leftSlope)), len(knots)+1)
	for i, knot := range knots[1:] {
		nextX, nextY := ratioOf(knot.X), ratioOf(knot.Y)
		if nextX.cmp(x) <= 0 {
			return nil, fmt.Errorf("knot %d is not to the right of knot %d: list the knots by increasing x", i+2, i+1)
		}
		f.extend(x, lineThrough(x, y, nextY.sub(y).quo(nextX.sub(x))))
		x, y = nextX, nextY
	}
	f.extend(x, lineThrough(x, y, ratioOf(rightSlope)))
	return f, nil
}

// pieceBefore returns the index of the line that holds at x and just left of it.
func (f *Func) pieceBefore(x ratio) int {
	return sort.Search(len(f.cuts), func(i int) bool { return f.cuts[i].cmp(x) >= 0 })
}

// At returns f(x).
func (f *Func) At(x *big.Rat) *big.Rat {
	at := adopt(x)
	return f.lines[f.pieceBefore(at)].at(at).rat()
}

// Knots returns the points where the slope changes, from left to right.
func (f *Func) Knots() []Point {
	knots := make([]Point, len(f.cuts))
	for i, x := range f.cuts {
		knots[i] = Point{x.rat(), f.lines[i].at(x).rat()}
	}
	return knots
}

// Pieces returns the number of linear pieces, which is one more than the number of knots.
func (f *Func) Pieces() int { return len(f.lines) }

// Piece returns the line that f follows on piece i. Piece 0 is the left tail, and piece
// Pieces()-1 the right one.
func (f *Func) Piece(i int) (slope, intercept *big.Rat) {
	return f.lines[i].slope.rat(), f.lines[i].intercept.rat()
}

// LeftSlope returns the slope left of every knot.
func (f *Func) LeftSlope() *big.Rat { return f.lines[0].slope.rat() }

// RightSlope returns the slope right of every knot.
func (f *Func) RightSlope() *big.Rat { return f.lastLine().slope.rat() }

// Bits returns the length of the longest numerator or denominator that f holds.
func (f *Func) Bits() int {
	longest := 0
	for _, x := range f.cuts {
		longest = max(longest, x.bits())
	}
	for _, l := range f.lines {
		longest = max(longest, l.slope.bits(), l.intercept.bits())
	}
	return longest
}

// Equal reports whether f and g are the same function.
func (f *Func) Equal(g *Func) bool {
	// Each cut is where two neighbouring lines meet, so the lines say it all.
	return slices.EqualFunc(f.lines, g.lines, func(a, b line) bool {
		return a.slope.equal(b.slope) && a.intercept.equal(b.intercept)
	})
}
