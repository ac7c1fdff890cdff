package defined

import (
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/number"
)

// rootAmong proves that the factor has a root in the domain, if it changes sign between two of the
// points. A factor that cannot jump is continuous where it is defined, so it is enough that the segment
// between them stays in the domain. That is shown only after bisection has made the segment tiny.
func (s *search) rootAmong(factor *term, points []*cell) *finding {
	const maxSteps = 256
	withSign := func(sign signs) int {
		return slices.IndexFunc(points, func(p *cell) bool { return p.signsOn(factor) == sign && s.coordinates(p) != nil })
	}
	i, j := withSign(negative), withSign(positive)
	if i < 0 || j < 0 || len(points[i].findWhere([]*term{factor}, (*term).jumps)) > 0 {
		return nil
	}
	below, above := points[i], points[j]
	for range maxSteps {
		from, to := s.coordinates(below), s.coordinates(above)
		if slices.EqualFunc(from, to, nearlyEqual) {
			return s.rootBetween(below, from, to)
		}
		middle := below.pin(s.variables, func(k int, _ *side) expr.Const {
			sum := new(big.Rat).Add(from[k], to[k])
			return expr.FromRat(sum.Quo(sum, big.NewRat(2, 1)))
		})
		if !middle.isWhole(middle.signsAt) {
			return nil
		}
		switch middle.signsAt(factor) {
		case negative:
			below = middle
		case positive:
			above = middle
		case zero:
			return &finding{failsAt, middle, s.variables}
		case nonNegative, nonPositive, nonZero, anySign:
			return nil
		}
	}
	return nil
}

// rootBetween reports the root on the tiny segment from a point to another, exactly if it is simple.
func (s *search) rootBetween(start *cell, from, to []*big.Rat) *finding {
	hull := start.with(s.variables, func(k int, _ *side) *side {
		lo, hi := expr.FromRat(from[k]), expr.FromRat(to[k])
		if from[k].Cmp(to[k]) > 0 {
			lo, hi = hi, lo
		}
		return &side{Side: expr.Side{Lo: &lo, Hi: &hi}}
	})
	for _, pick := range []func(lo, hi *big.Rat) *big.Rat{number.Simplest, number.ShortestDecimal} {
		point := hull.pin(s.variables, func(_ int, s *side) expr.Const { return s.choose(pick) })
		if point.isWhole(point.signsAt) && s.failsAt(point) {
			return &finding{failsAt, point, s.variables}
		}
	}
	if !hull.isWhole(hull.signsOn) {
		return nil
	}
	return &finding{failsNear, start, s.variables}
}

// coordinates returns the point's variables, or nil if one is irrational.
func (s *search) coordinates(point *cell) []*big.Rat {
	values := make([]*big.Rat, len(s.variables))
	for k, x := range s.variables {
		var ok bool
		if values[k], ok = point.sides[x.N].Lo.Rat(); !ok {
			return nil
		}
	}
	return values
}

// nearlyEqual reports whether x and y agree to about 60 bits, or differ by less than about 2^-200.
func nearlyEqual(x, y *big.Rat) bool {
	magnitude := func(r *big.Rat) int { return r.Num().BitLen() - r.Denom().BitLen() }
	gap := new(big.Rat).Sub(x, y)
	return gap.Sign() == 0 || magnitude(gap) < -200 || x.Sign() != 0 && magnitude(gap) < magnitude(x)-60
}
