package crossing

import (
	"errors"
	"fmt"
	"math/big"

	"github.com/minwidth/minwidth/piecewise"
)

// checkProduct shows that x changes sign across the first arc, and y across the second, by gap
// against every point of the other arc. These are the Poincaré-Miranda signs for outputs 2k-1 and
// 2k, whatever k is. A map with fewer outputs is completed by the product's own, which moves it no
// further away, and two points that the completion identifies are identified by the map.
func checkProduct(p *Product, boxes [2]box, gap *big.Rat) error {
	if p.Inputs < 1 || p.Outputs < 1 || p.Outputs-p.Inputs > p.Inputs {
		return errors.New("a product has at least one input and output, and at most two outputs for each input")
	}
	if len(boxes[0]) != 1 {
		return errors.New("the boxes of a product have one side")
	}
	curve, domain, err := p.Curve()
	if err != nil {
		return err
	}
	for k, f := range curve {
		own, other := boxes[k][0], f.Range(boxes[1-k][0])
		if own.Lo.Cmp(domain.Lo) < 0 || own.Hi.Cmp(domain.Hi) > 0 {
			return fmt.Errorf("box %d sticks out of the domain", k+1)
		}
		low, high := f.At(own.Lo), f.At(own.Hi)
		if low.Cmp(high) > 0 {
			low, high = high, low
		}
		if new(big.Rat).Sub(other.Lo, low).Cmp(gap) < 0 || new(big.Rat).Sub(high, other.Hi).Cmp(gap) < 0 {
			return fmt.Errorf("the ends of arc %d do not clear the other arc by twice the margin", k+1)
		}
	}
	return nil
}

// Curve returns the polygon's two coordinates, and the span of its parameter.
func (p *Product) Curve() (curve [2]*piecewise.Func, domain piecewise.Span, err error) {
	var knots [2][]piecewise.Point
	for _, vertex := range p.Polygon {
		values, err := readRats(vertex[:]...)
		if err != nil {
			return curve, domain, fmt.Errorf("the polygon: %w", err)
		}
		for k := range knots {
			knots[k] = append(knots[k], piecewise.Point{X: values[0], Y: values[1+k]})
		}
	}
	for k := range knots {
		if curve[k], err = piecewise.New(new(big.Rat), knots[k], new(big.Rat)); err != nil {
			return curve, domain, fmt.Errorf("the polygon: %w", err)
		}
	}
	return curve, piecewise.Span{Lo: knots[0][0].X, Hi: knots[0][len(p.Polygon)-1].X}, nil
}
