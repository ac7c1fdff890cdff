package expr

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/minwidth/minwidth/number"
)

const diskBox, diskConstraint = "[-1,1]^2", "x^2+y^2<=1"

// ParseDomain reads a box, such as "-9,inf", "[-1,1]x[0,2]" or "[-pi,pi]^3", or "disk", and cuts it
// down by the constraints, such as "0<=x+y<=1". Constraints may also follow the word "where" in s.
func ParseDomain(s string, where ...string) (*Domain, error) {
	box, inline, hasInline := strings.Cut(normalize(s), "where")
	if hasInline {
		where = slices.Concat([]string{strings.TrimSpace(inline)}, where)
	}
	if strings.TrimSpace(box) == "disk" {
		box, where = diskBox, slices.Concat([]string{diskConstraint}, where)
	}
	sides, err := parseBox(box)
	if err != nil {
		return nil, fmt.Errorf("domain %s: %w", number.Quote(s), err)
	}
	d := &Domain{Sides: sides}
	if len(sides) > 1 && !d.Bounded() {
		return nil, fmt.Errorf("domain %s: only a problem with one input may be unbounded: give every side finite ends", number.Quote(s))
	}
	if len(where) > 0 {
		if d.Where, d.Strict, err = parseConstraints(where, len(sides)); err != nil {
			return nil, err
		}
	}
	return d, nil
}

func parseBox(text string) ([]Side, error) {
	if len(splitOutsideBrackets(text)) > 1 {
		text = "[" + text + "]"
	}
	tree, err := parse(regionParser(), text)
	if err != nil {
		return nil, explainBox(err)
	}
	var sides []Side
	for _, block := range tree.Blocks {
		side, err := newBuilder(0).side(block)
		if err != nil {
			return nil, err
		}
		count := 1
		if block.Power != "" {
			if count, err = strconv.Atoi(block.Power); err != nil || count < 1 {
				return nil, fmt.Errorf("the power %s must be a whole number from 1 to %d", shorten(block.Power), MaxInputs)
			}
		}
		if count > MaxInputs-len(sides) {
			return nil, fmt.Errorf("it has more than %d sides, which is the limit", MaxInputs)
		}
		sides = append(sides, slices.Repeat([]Side{side}, count)...)
	}
	return sides, nil
}

func (b *builder) side(tree *block) (side Side, err error) {
	if side.Lo, err = b.end(tree.Lo, -1); err != nil {
		return side, err
	}
	if side.Hi, err = b.end(tree.Hi, 1); err != nil {
		return side, err
	}
	if side.isBounded() {
		switch order, certain := side.Lo.Cmp(*side.Hi); {
		case !certain:
			return side, errors.New("a side's ends are too close to tell apart: if they are equal, write them alike")
		case order > 0:
			return side, fmt.Errorf("the ends are reversed: write %s", shorten(Side{side.Hi, side.Lo}.String()))
		}
	}
	// Closing an open end silently could put a witness outside the set that was asked for.
	if side.Lo != nil && tree.Open == "(" || side.Hi != nil && tree.Close == ")" {
		return side, fmt.Errorf("a finite end needs a square bracket: write %s, which has the same supremum, "+
			"and leave an end out with a constraint such as x>0 if you must", shorten(side.String()))
	}
	return side, nil
}

// end returns nil for the infinity that lies in the given direction.
func (b *builder) end(tree *sum, direction int) (*Const, error) {
	switch tree.infinity() {
	case direction:
		return nil, nil
	case -direction:
		return nil, errors.New("the ends are reversed: -inf can only be the first end, and inf the second")
	}
	end, err := b.constantSum(tree)
	return &end, err
}
