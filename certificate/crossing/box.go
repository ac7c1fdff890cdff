package crossing

import (
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/piecewise"
)

// box has a bounded span for each input.
type box []piecewise.Span

// readBoxes returns two boxes that have as many sides and no common point.
func readBoxes(first, second Box) (boxes [2]box, err error) {
	if len(first) != len(second) {
		return boxes, errors.New("the two boxes differ in their number of sides")
	}
	for k, text := range []Box{first, second} {
		if boxes[k], err = readBox(text); err != nil {
			return boxes, fmt.Errorf("box %d: %w", k+1, err)
		}
	}
	for i, side := range boxes[0] {
		if _, meet := side.Intersect(boxes[1][i]); !meet {
			return boxes, nil
		}
	}
	return boxes, errors.New("the two boxes have a common point")
}

func readBox(text Box) (box, error) {
	b := make(box, len(text))
	for i, side := range text {
		ends, err := readRats(side[:]...)
		if err != nil {
			return nil, err
		}
		if ends[0].Cmp(ends[1]) > 0 {
			return nil, fmt.Errorf("the ends of side %d are out of order", i+1)
		}
		b[i] = piecewise.Span{Lo: ends[0], Hi: ends[1]}
	}
	return b, nil
}

// unitBox is [0,1] in each input.
func unitBox(inputs int) box {
	return slices.Repeat(box{{Lo: new(big.Rat), Hi: big.NewRat(1, 1)}}, inputs)
}

// varying lists the sides that are not points.
func (b box) varying() (sides []int) {
	for i, side := range b {
		if side.Lo.Cmp(side.Hi) != 0 {
			sides = append(sides, i)
		}
	}
	return sides
}

func (b box) sides() []expr.Side {
	sides := make([]expr.Side, len(b))
	for i, side := range b {
		lo, hi := expr.FromRat(side.Lo), expr.FromRat(side.Hi)
		sides[i] = expr.Side{Lo: &lo, Hi: &hi}
	}
	return sides
}
