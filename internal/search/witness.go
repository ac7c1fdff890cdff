package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/proof/direct"
	"github.com/minwidth/minwidth/internal/vector"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/taylor"
)

// deepLayers is the depth past which plain intervals, which lose bits with every layer, are too dear.
const deepLayers = 1000

// slightWork is that of an evaluation by plain intervals which is not worth sparing.
const slightWork = 100_000

// ErrInconsistent reports that a lower bound has exceeded an upper one.
var ErrInconsistent = errors.New(
	"internal error: two bounds contradict each other, so none is given; please report this problem")

// Witness is a point of the domain at which the excess is at least Lower.
type Witness struct {
	Point []expr.Const
	// End is set if the domain has an equation. The witness then lies between Point and End.
	End   []expr.Const
	Lower *big.Float
	// Exact is the excess, if it is known to be this rational.
	Exact *big.Rat
	// Fails says that the problem's goal is certainly false at the point.
	Fails bool
}

// witness is a [Witness] that may be known only by its place in a box.
type witness struct {
	lower *big.Float
	exact *big.Rat
	fails bool
	// noise is the log2 of how far rounding has blurred lower.
	noise float64
	sides []expr.Side
	// place has a coordinate in [-1,1] for each side that is not flat.
	place []*big.Float
	// point takes the place of the last two, if lower comes from plain intervals.
	point, end []expr.Const
}

// Offer gives the search a witness that the caller has proved.
func (s *Search) Offer(w Witness) { s.offer(w.known()) }

func (w Witness) known() *witness {
	return &witness{lower: w.Lower, exact: w.Exact, fails: w.Fails, noise: math.Inf(-1), point: w.Point, end: w.End}
}

func (s *Search) offer(w *witness) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.keepIfBest(w)
}

// commitWitness ignores what a job finds after the search has stopped, as the caller may not wait for it.
func (s *Search) commitWitness(w *witness) {
	if w != nil && !s.stopped {
		s.keepIfBest(w)
	}
}

// keepIfBest needs the lock.
func (s *Search) keepIfBest(w *witness) {
	if s.best != nil {
		refutes, refuted := s.goal.isRefutedBy(w), s.goal.isRefutedBy(s.best)
		if refuted && !refutes || refuted == refutes && s.best.lower.Cmp(w.lower) >= 0 {
			return
		}
	}
	s.best = w
	s.stopIfSettled()
}

// Try evaluates a point of the domain by plain intervals, and offers it as a witness.
func (s *Search) Try(ctx context.Context, point []expr.Const) { s.Offer(s.witnessAt(ctx, point)) }

func (s *Search) witnessAt(ctx context.Context, point []expr.Const) Witness {
	// An excess of zero is never enclosed tightly, so that needs a limit of its own.
	const negligible = -1100
	e := s.prover().At(ctx, point, s.goal.bits(), func(e direct.Excess) bool {
		if e.Lower.IsInf() || e.Upper.IsInf() {
			return false
		}
		width := log2(interval.SubRounded(up(64), e.Upper, e.Lower))
		return width < negligible || e.Lower.Sign() == e.Upper.Sign() && width <= log2(s.goal.margin(e.Lower))-6
	})
	return s.witnessOf(point, e)
}

// TryWitness is like [Search.Try] for a witness of an earlier search, whose end may be nil.
func (s *Search) TryWitness(ctx context.Context, point, end []expr.Const) {
	if end == nil {
		s.Try(ctx, point)
	} else if e, crosses := s.prover().Between(ctx, point, end); crosses {
		witness := s.witnessOf(point, e)
		witness.End = end
		s.Offer(witness)
	}
}

func (s *Search) witnessOf(point []expr.Const, e direct.Excess) Witness {
	if s.options.NonNegative && e.Lower.Sign() <= 0 {
		e.Lower = new(big.Float)
	}
	return Witness{Point: point, Lower: e.Lower, Exact: e.Exact, Fails: e.Fails}
}

// pointOf returns the witness exactly if digits is 0, and otherwise a nearby point with about
// that many significant digits. It returns nil unless that point is surely in the domain.
func (s *Search) pointOf(ctx context.Context, w *witness, digits int) []expr.Const {
	if w.point != nil {
		return w.point
	}
	point := pointAt(w.sides, w.place, digits)
	if point == nil || !slices.EqualFunc(w.sides, point, expr.Side.Contains) {
		return nil
	}
	if s.prover != nil && len(s.problem.Constraints) > 0 && !s.prover().Admits(ctx, point) {
		return nil
	}
	return point
}

// pointAt returns nil if a coordinate is too long to write.
func pointAt(sides []expr.Side, place []*big.Float, digits int) []expr.Const {
	point := make([]expr.Const, len(sides))
	for i, side := range sides {
		point[i] = *side.Lo
	}
	for v, i := range taylor.Varying(sides) {
		var err error
		if point[i], err = coordinate(sides[i], place[v], digits); err != nil {
			return nil
		}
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

// Witness returns the best witness, or nil if there is none. It evaluates the excess afresh at the
// shortest nearby point that serves as well; if ctx ends first, the search's own bound stands. The
// only error is [ErrInconsistent].
func (s *Search) Witness(ctx context.Context) (*Witness, error) {
	s.mu.Lock()
	w, g := s.best, s.goal
	s.mu.Unlock()
	if w == nil {
		return nil, nil
	}
	if w.point == nil && s.prover != nil {
		if confirmed, err := s.confirm(ctx, w, &g); confirmed != nil || err != nil {
			return confirmed, err
		}
		if s.shape.skipsKinks {
			return s.besideKink(ctx, w, &g), nil
		}
	}
	point := s.pointOf(context.WithoutCancel(ctx), w, 0)
	if point == nil {
		return nil, nil
	}
	return &Witness{Point: point, End: w.end, Lower: w.lower, Exact: w.exact, Fails: w.fails || w.lower.Sign() > 0}, nil
}

// servesFor returns the test that the bound at another point is as good as a witness's.
func (s *Search) servesFor(w *witness, g *Goal) func(lower *big.Float) bool {
	// The other point may lose 1/64 of the margin.
	loss := new(big.Float).SetMantExp(g.margin(w.lower), -6)
	if w.lower.Sign() == 0 {
		loss.SetInt64(0)
	}
	wanted := interval.SubRounded(down(w.lower.Prec()+8), w.lower, loss)
	return func(lower *big.Float) bool {
		return lower.Cmp(wanted) >= 0 && (g.exceeds(lower) || !g.exceeds(w.lower)) ||
			s.options.NonNegative && w.lower.Sign() == 0
	}
}

// atPoint encloses the excess until it is known whether that serves. No precision helps at a kink.
func (s *Search) atPoint(ctx context.Context, point []expr.Const, g *Goal, serves func(*big.Float) bool) direct.Excess {
	const triesAtKinks = 2
	tries := 0
	return s.prover().At(ctx, point, g.bits(), func(e direct.Excess) bool {
		tries++
		return serves(e.Lower) || !serves(e.Upper) || s.shape.skipsKinks && e.Upper.IsInf() && tries >= triesAtKinks
	})
}

// confirm returns nil if it cannot match the witness's own bound.
func (s *Search) confirm(ctx context.Context, w *witness, g *Goal) (*Witness, error) {
	serves := s.servesFor(w, g)
	// Near a smooth peak half the digits of the margin suffice; at a kink, all and more.
	marginDigits := int(g.bits()) * 3 / 10
	for _, digits := range []int{marginDigits/2 + 6, marginDigits + 10, marginDigits + 20, 0} {
		point := s.pointOf(ctx, w, digits)
		if point == nil {
			continue
		}
		e, enough := s.cheaply(point, g, serves)
		if !enough {
			e = s.atPoint(ctx, point, g, serves)
		}
		if serves(e.Lower) {
			return new(s.witnessOf(point, e)), nil
		}
		if digits == 0 && e.Upper.Cmp(w.lower) < 0 {
			return nil, ErrInconsistent
		}
	}
	return nil, nil
}

// cheaply bounds the excess at a point in float64, and reports whether plain intervals can be spared.
// They are kept for a refutation, which they confirm independently, and for a value that may be exact.
func (s *Search) cheaply(point []expr.Const, g *Goal, serves func(*big.Float) bool) (e direct.Excess, enough bool) {
	if s.options.BigOnly || s.shape.directWork < slightWork {
		return e, false
	}
	lower, noise, offKinks := s.inFloats(point)
	if !offKinks {
		return e, false
	}
	e = direct.Excess{Lower: lower, Upper: infinity(), Fails: lower.Sign() > 0}
	if s.shape.depth > deepLayers {
		return e, true
	}
	if lower.IsInf() || noise.IsInf() {
		return e, false
	}
	upper := interval.AddRounded(up(64), lower, noise.SetMantExp(noise, 1))
	return e, serves(lower) && !g.exceeds(upper) && !holdsShortFraction(lower, upper)
}

// holdsShortFraction is true of enclosures of such numbers as 0, 1/3 and 0.00025, and seldom by chance.
func holdsShortFraction(lower, upper *big.Float) bool {
	const shortBits = 17
	low, _ := lower.Rat(nil)
	high, _ := upper.Rat(nil)
	return number.Simplest(low, high).Denom().BitLen() <= shortBits
}

// inFloats bounds the excess at a point from below, by a model in float64, and says how far rounding
// blurs it, and whether every derivative is shown to have a value there.
func (s *Search) inFloats(point []expr.Const) (lower, noise *big.Float, offKinks bool) {
	sides := make([]expr.Side, len(point))
	for i := range point {
		sides[i] = expr.Side{Lo: &point[i], Hi: &point[i]}
	}
	arithmetic := vector.New(vector.Best())
	encloser := taylor.NewEncloser(arithmetic, compiled[float64](s, arithmetic)(), sides, 0)
	defer taylor.Release(encloser)
	values, offKinks := encloser.EvaluateOffKinks(taylor.Cells[float64]{Lanes: arithmetic.Block()})
	lower = cmp.Or(arithmetic.Big(&values.Lower[0]), negativeInfinity())
	return lower, cmp.Or(arithmetic.Big(&values.Noise[0]), infinity()), offKinks
}
