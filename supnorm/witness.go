package supnorm

import (
	"context"
	"fmt"
	"math/big"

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
	// confirmed reports that lower comes from errorAt.
	confirmed bool
}

// witnessAt is a confirmed witness.
func witnessAt(point []expr.Const, lower *big.Float) *witness {
	w := &witness{lower: lower, confirmed: true}
	for i := range point {
		w.sides = append(w.sides, expr.Side{Lo: &point[i], Hi: &point[i]})
	}
	return w
}

// point returns the witness exactly if digits is 0. Otherwise it returns a nearby point that
// is shorter to write, with about that many significant digits.
func (w *witness) point(digits int) []expr.Const {
	point := make([]expr.Const, len(w.sides))
	for i, side := range w.sides {
		point[i] = *side.Lo
	}
	for v, i := range taylor.Varying(w.sides) {
		point[i] = coordinate(w.sides[i], w.place[v], digits)
	}
	return point
}

func coordinate(side expr.Side, place *big.Float, digits int) expr.Const {
	// The point is a fraction (1+place)/2 of the way along the side.
	fraction, _ := place.Rat(nil)
	fraction.Mul(fraction.Add(fraction, big.NewRat(1, 1)), big.NewRat(1, 2))
	if fraction.IsInt() {
		return *[]*expr.Const{side.Lo, side.Hi}[fraction.Sign()]
	}
	low, lowExact := approximate(*side.Lo, digits)
	high, highExact := approximate(*side.Hi, digits)
	if digits == 0 && (!lowExact || !highExact) {
		x, err := expr.ParseConst(fmt.Sprintf("(%s)+(%s)*((%s)-(%[1]s))", side.Lo, fraction, side.Hi))
		if err != nil {
			return *side.Lo // too long to write; the caller evaluates whatever point it gets
		}
		return x
	}
	length := new(big.Rat).Sub(high, low)
	x := new(big.Rat).Add(low, fraction.Mul(fraction, length))
	if digits == 0 {
		return expr.FromRat(x)
	}
	leeway := new(big.Rat).Abs(x)
	if length.Cmp(leeway) < 0 {
		leeway.Abs(length)
	}
	leeway.Quo(leeway, new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(digits)), nil)))
	return expr.FromRat(number.ShortestDecimal(new(big.Rat).Sub(x, leeway), new(big.Rat).Add(x, leeway)))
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
	if w.confirmed {
		return w, false
	}
	// The search left 1/32 of the tolerance, and the witness may use half of that.
	loss := g.margin(w.lower)
	wanted := interval.SubRounded(down(w.lower.Prec()+8), w.lower, loss.SetMantExp(loss, -6))
	serves := func(lower *big.Float) bool {
		return lower.Cmp(wanted) >= 0 && g.exceedsEps(lower) == g.exceedsEps(greater(lower, w.lower))
	}
	// Near a smooth peak half the digits of the tolerance suffice; at a kink, all and more.
	tolDigits := int(g.bits()) * 3 / 10
	for _, digits := range []int{tolDigits/2 + 6, tolDigits + 10, tolDigits + 20, 0} {
		point := w.point(digits)
		if !p.Domain.Contains(point) {
			continue
		}
		e := p.errorAt(ctx, point, g.bits(), func(e pointError) bool { return serves(e.lower) || !serves(e.upper) })
		if serves(e.lower) {
			return witnessAt(point, e.lower), false
		}
		contradicted = digits == 0 && e.upper.Cmp(w.lower) < 0
	}
	return nil, contradicted
}
