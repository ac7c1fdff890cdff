package composed

import (
	"cmp"
	"context"
	"fmt"
	"math/big"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/piecewise"
)

// envelope is two piecewise-linear functions with another function between them, on its range.
// They are the same pointer if that function is known exactly.
//
// If l ≤ f ≤ u on the values of g, l and u never decrease, and m ≤ g ≤ v, then l∘m ≤ f∘g ≤ u∘v.
// So envelopes compose, and no Lipschitz constant enters.
type envelope struct{ lower, upper *piecewise.Func }

// apart returns the hull of a measure of both functions.
func (e envelope) apart(measure func(*piecewise.Func) *interval.Interval) *interval.Interval {
	d := measure(e.lower)
	if e.upper != e.lower {
		d.Hull(d, measure(e.upper))
	}
	return d
}

func (e envelope) transformed(change func(*piecewise.Func) *piecewise.Func) envelope {
	lower := change(e.lower)
	if e.upper == e.lower {
		return envelope{lower, lower}
	}
	return envelope{lower, change(e.upper)}
}

// envelope returns two functions between which c lies, in either order, wherever the inputs of
// its steps lie in these ranges.
func (c Chain) envelope(ctx context.Context, inputs []*interval.Interval, prec uint) (envelope, error) {
	if c.Exit.Scale.Sign() == 0 {
		constant := piecewise.Constant(c.Exit.Shift)
		return envelope{constant, constant}, nil
	}
	// Each value is multiplied by the sign that makes it increase with the chain's input.
	sign := Identity()
	stages := make([]envelope, len(c.Steps))
	for i, step := range c.Steps {
		e, err := envelopeOf(step.Act, inputs[i])
		if err != nil {
			return e, err
		}
		in := step.Map.After(sign)
		if sign = Identity(); in.Scale.Sign() < 0 {
			sign.Scale = big.NewRat(-1, 1)
			e.lower, e.upper = e.upper, e.lower
		}
		stages[i] = e.transformed(func(f *piecewise.Func) *piecewise.Func {
			return f.Compose(piecewise.Affine(in.Scale, in.Shift)).Scale(sign.Scale)
		})
	}
	whole, err := composeAll(ctx, stages, prec)
	if err != nil {
		return whole, err
	}
	out := c.Exit.After(sign)
	return whole.transformed(piecewise.Affine(out.Scale, out.Shift).Compose), nil
}

// composeAll composes by halves, which takes n log n operations for n corners.
func composeAll(ctx context.Context, stages []envelope, prec uint) (envelope, error) {
	switch len(stages) {
	case 0:
		identity := piecewise.Identity()
		return envelope{identity, identity}, nil
	case 1:
		return stages[0], ctx.Err()
	}
	inner, err := composeAll(ctx, stages[:len(stages)/2], prec)
	if err != nil {
		return inner, err
	}
	outer, err := composeAll(ctx, stages[len(stages)/2:], prec)
	if err != nil {
		return outer, err
	}
	lower := outer.lower.Compose(inner.lower)
	upper := lower
	if inner.upper != inner.lower || outer.upper != outer.lower {
		upper = outer.upper.Compose(inner.upper)
	}
	if lower, err = shortened(lower, -1, prec); err == nil {
		upper, err = shortened(upper, +1, prec)
	}
	return envelope{lower, upper}, cmp.Or(err, ctx.Err())
}

// shortened keeps the numbers in a non-decreasing function short. Moving every knot up and to
// the left gives a function above it, and down and to the right one below.
func shortened(f *piecewise.Func, direction int, prec uint) (*piecewise.Func, error) {
	if f.Bits() <= 8*int(prec) || f.Pieces() == 1 {
		return f, nil
	}
	var knots []piecewise.Point
	for _, knot := range f.Knots() {
		knot = piecewise.Point{X: number.Round(knot.X, -direction, prec), Y: number.Round(knot.Y, direction, prec)}
		if last := len(knots) - 1; last < 0 || knots[last].X.Cmp(knot.X) < 0 {
			knots = append(knots, knot)
		} else if direction > 0 {
			knots[last] = knot // of knots that merge, the outermost stays
		}
	}
	return piecewise.New(number.Round(f.LeftSlope(), -direction, prec), knots, number.Round(f.RightSlope(), direction, prec))
}

// envelopeOf returns non-decreasing functions around act on u.
func envelopeOf(act activation.Activation, u *interval.Interval) (envelope, error) {
	if f, ok := act.Linear(); ok && act.Monotone() {
		return envelope{f, f}, nil
	}
	prec, zero := u.Prec(), new(big.Rat)
	origin := piecewise.Point{X: zero, Y: zero}
	if e, ok := act.Exponential(); ok {
		// Below 0 it is convex, so it lies under its chord, and over both its tangent at 0 and its
		// value at the lower end. A step that bends has that end below 0.
		floor, chord := new(big.Rat).Neg(e.Scale), []piecewise.Point{origin}
		if end := Span(u).Lo; end != nil {
			y := interval.New(prec).SetRat(end)
			least := Span(act.Enclose(y, y))
			if least.Lo != nil {
				floor = least.Lo
			}
			chord = []piecewise.Point{{X: end, Y: least.Hi}, origin}
		}
		foot := new(big.Rat).Quo(floor, new(big.Rat).Mul(e.Scale, e.Rate))
		lower, lowerErr := piecewise.New(zero, []piecewise.Point{{X: foot, Y: floor}, origin}, e.Slope)
		upper, upperErr := piecewise.New(zero, chord, e.Slope)
		return envelope{lower, upper}, cmp.Or(lowerErr, upperErr)
	}
	if act.ApproachesReLU() {
		if rest := Span(act.MinusReLU(interval.New(prec), u)); rest.Lo != nil && rest.Hi != nil {
			relu := piecewise.Identity().Max(piecewise.Constant(zero))
			return envelope{relu.Add(piecewise.Constant(rest.Lo)), relu.Add(piecewise.Constant(rest.Hi))}, nil
		}
	}
	return envelope{}, fmt.Errorf("a chain with %s is known only where it equals the old activation", act)
}
