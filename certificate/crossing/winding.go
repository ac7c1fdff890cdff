package crossing

import (
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/interval"
)

// checkWinding follows T(s)-T(t) anticlockwise round the edge of the rectangle of (s,t).
func checkWinding(arcs [2]*patch, winding int, gap *big.Rat) error {
	if len(arcs[0].box) != 1 || arcs[0].outputs() != 2 || len(arcs[0].varying) != 1 || len(arcs[1].varying) != 1 {
		return errors.New("a winding number needs a plane curve and two intervals that are not points")
	}
	if winding == 0 {
		return errors.New("a winding number of zero proves nothing")
	}
	var loop []int
	for k, end := range []float64{-1, 1, 1, -1} { // of the parameter that stands still
		moving, still := arcs[k%2], arcs[1-k%2]
		atEnd := still.on(still.face(0, end))
		origin := [2]*interval.Interval{atEnd.along(axis(2, 0)), atEnd.along(axis(2, 1))}
		planes, err := moving.halfPlanes(moving.whole(), origin, gap)
		if err != nil {
			return fmt.Errorf("edge %d is not shown to keep twice the margin from the origin: %w", k+1, err)
		}
		if k >= 2 {
			slices.Reverse(planes)
		}
		for _, plane := range planes {
			loop = append(loop, (plane+2*(k%2))%4) // where t moves, the difference has the other sign
		}
	}
	return confirmWinding(loop, winding)
}

// halfPlanes lists in order the half-planes that hold the image of a line of the patch, seen from
// the origin. They are x ≥ gap, y ≥ gap, x ≤ -gap and y ≤ -gap, numbered 0 to 3.
func (p *patch) halfPlanes(line cell, origin [2]*interval.Interval, gap *big.Rat) (planes []int, err error) {
	axes := [2][]*interval.Interval{axis(2, 0), axis(2, 1)}
	least := newInterval().SetRat(gap).Hi()
	err = p.cover(line, func(e *enclosure) bool {
		for k := range axes {
			if offset := newInterval().Sub(e.along(axes[k]), origin[k]); offset.Mig().Cmp(least) >= 0 {
				planes = append(planes, k+1-offset.Lo().Sign())
				return true
			}
		}
		return false
	})
	return planes, err
}

// confirmWinding takes the half-planes that hold the pieces of a closed curve.
//
// Neighbouring pieces share a point, so their half-planes are equal or a quarter turn apart, and the
// quarter turns add up to four times the winding number. A change of less than gap leaves each piece
// on its side of the axis, and so keeps that number.
func confirmWinding(loop []int, winding int) error {
	quarters := 0
	for i, plane := range loop {
		quarters += (loop[(i+1)%len(loop)]-plane+5)%4 - 1
	}
	if quarters/4 != winding {
		return fmt.Errorf("the winding number is %d, not %d", quarters/4, winding)
	}
	return nil
}
