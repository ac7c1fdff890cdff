package crossing

import (
	"errors"
	"fmt"
	"math/big"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/piecewise"
)

// ellipse is an [Ellipse] that has been read.
type ellipse struct{ center, radii [2]*big.Rat }

func readEllipse(text Ellipse) (ellipse, error) {
	values, err := readRats(text.Center[0], text.Center[1], text.Radii[0], text.Radii[1])
	if err != nil {
		return ellipse{}, err
	}
	e := ellipse{[2]*big.Rat(values[:2]), [2]*big.Rat(values[2:])}
	if e.radii[0].Sign() <= 0 || e.radii[1].Sign() <= 0 {
		return ellipse{}, errors.New("a radius is not positive")
	}
	return e, nil
}

// scaled keeps the centre.
func (e ellipse) scaled(factor *big.Rat) ellipse {
	for i, radius := range e.radii {
		e.radii[i] = new(big.Rat).Mul(radius, factor)
	}
	return e
}

// bounds is the least box that holds the ellipse.
func (e ellipse) bounds() box {
	b := make(box, 2)
	for i, radius := range e.radii {
		b[i] = piecewise.Span{Lo: new(big.Rat).Sub(e.center[i], radius), Hi: new(big.Rat).Add(e.center[i], radius)}
	}
	return b
}

// coordinate writes coordinate i of the point that is x turns round the ellipse.
func (e ellipse) coordinate(i int) string {
	return fmt.Sprintf("(%s)+%s", e.center[i].RatString(), e.offset(i, "x"))
}

// offset is like coordinate, but measures from the centre and takes any number of turns.
func (e ellipse) offset(i int, turns string) string {
	return fmt.Sprintf("(%s)*%s(2*pi*%s)", e.radii[i].RatString(), [2]string{"cos", "sin"}[i], turns)
}

// parsePoint reads the two coordinates of a point that moves with the inputs.
func parsePoint(inputs int, coordinates [2]string) (*expr.Program, error) {
	return expr.ParseFormula(coordinates[0]+";"+coordinates[1], inputs)
}
