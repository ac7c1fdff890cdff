package supnorm

import (
	"context"
	"fmt"
	"math/big"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/taylor"
)

// witness is a point of the domain at which the error is at least lower.
type witness struct {
	lower *big.Float
	sides []expr.Side
	// place has a coordinate in [-1,1] for each side that is not flat.
	place []*big.Float
	// confirmed is the point, in place of the last two, if lower comes from plain intervals.
	confirmed []expr.Const
}

// pointIn returns the witness exactly if digits is 0, and otherwise a nearby point with about
// that many significant digits. It returns nil unless that point is surely in the domain.
func (w *witness) pointIn(domain *expr.Domain, digits int) []expr.Const {
	if w.confirmed != nil {
		return w.confirmed
	}
	point := make([]expr.Const, len(w.sides))
	for i, side := range w.sides {
		point[i] = *side.Lo
	}
	for v, i := range taylor.Varying(w.sides) {
		var err error
		if point[i], err = coordinate(w.sides[i], w.place[v], digits); err != nil {
			return nil
		}
	}
	if !domain.Contains(point) {
		return nil
	}
	return point
}

func coordinate(side expr.Side, place *big.Float, digits int) (expr.Const, error) {
	// The point is a fraction (1+place)/2 of the way along the side.
	fraction, _ := place.Rat(nil)
	fraction.Mul(fraction.Add(fraction, big.NewRat(1, 1)), big.NewRat(1, 2))
	if fraction.IsInt() {
		return *[]*expr.Const{side.Lo, side.Hi}[fraction.Sign()], nil
	}
	low, lowExact := approximate(*side.Lo, digits)
	high, highExact := approximate(*side.Hi, digits)
	if digits == 0 && (!lowExact || !highExact) {
		return expr.ParseConst(fmt.Sprintf("(%s)+(%s)*((%s)-(%[1]s))", side.Lo, fraction, side.Hi))
	}
	length := new(big.Rat).Sub(high, low)
	x := new(big.Rat).Add(low, fraction.Mul(fraction, length))
	if digits == 0 {
		return expr.FromRat(x), nil
	}
	leeway := new(big.Rat).Abs(x)
	if length.Cmp(leeway) < 0 {
		leeway.Abs(length)
	}
	leeway.Quo(leeway, new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(digits)), nil)))
	return expr.FromRat(number.ShortestDecimal(new(big.Rat).Sub(x, leeway), new(big.Rat).Add(x, leeway))), nil
}

// approximate returns c if it is rational, and otherwise a rational good to far more than
// the given digits.
func approximate(c expr.Const, digits int) (value *big.Rat, exact bool) {
	if r, ok := c.Rat(); ok {
		return r, true
	}
	mid, _ := c.Enclose(interval.New(uint(4*digits + 128))).MidRad()
	if value, _ = mid.Rat(nil); value == nil {
		value = new(big.Rat)
	}
	return value, false
}

// confirm evaluates the error afresh at the shortest nearby point that serves as well. It
// returns nil if plain intervals cannot match the witness's own bound: they lose bits with
// every layer, so a very deep network can defeat them.
func (w *witness) confirm(ctx context.Context, p Problem, g goal) (confirmed *witness, contradicted bool) {
	if w.confirmed != nil {
		return w, false
	}
	// The search left 1/32 of the tolerance, and the witness may use half of that.
	loss := g.margin(w.lower)
	wanted := interval.SubRounded(down(w.lower.Prec()+8), w.lower, loss.SetMantExp(loss, -6))
	serves := func(lower *big.Float) bool {
		return lower.Cmp(wanted) >= 0 && g.exceedsEps(lower) == g.exceedsEps(number.Max(lower, w.lower))
	}
	// Near a smooth peak half the digits of the tolerance suffice; at a kink, all and more.
	tolDigits := int(g.bits()) * 3 / 10
	for _, digits := range []int{tolDigits/2 + 6, tolDigits + 10, tolDigits + 20, 0} {
		point := w.pointIn(p.Domain, digits)
		if point == nil {
			continue
		}
		e := p.direct().ErrorAt(ctx, point, g.bits(), func(e certificate.PointError) bool { return serves(e.Lower) || !serves(e.Upper) })
		if serves(e.Lower) {
			return &witness{lower: e.Lower, confirmed: point}, false
		}
		contradicted = digits == 0 && e.Upper.Cmp(w.lower) < 0
	}
	return nil, contradicted
}
