package piecewise

import (
	"math/big"
	"slices"
)

// Span is a closed interval, with Lo ≤ Hi. A nil end is infinite, so the zero value is the
// whole line.
type Span struct{ Lo, Hi *big.Rat }

// Intersect returns the points common to s and t, or false if there are none.
func (s Span) Intersect(t Span) (Span, bool) {
	if s.Lo == nil || t.Lo != nil && t.Lo.Cmp(s.Lo) > 0 {
		s.Lo = t.Lo
	}
	if s.Hi == nil || t.Hi != nil && t.Hi.Cmp(s.Hi) < 0 {
		s.Hi = t.Hi
	}
	return s, s.Lo == nil || s.Hi == nil || s.Lo.Cmp(s.Hi) <= 0
}

// Restrict returns a function that equals f on s and has knots only in its interior: the
// end pieces go on for ever. On a single point it is constant.
func (f *Func) Restrict(s Span) *Func {
	if s.Lo != nil && s.Hi != nil && adopt(s.Lo).equal(adopt(s.Hi)) {
		return Constant(f.At(s.Lo))
	}
	first, last := 0, len(f.cuts)
	if s.Lo != nil {
		_, first = f.piecesAround(adopt(s.Lo))
	}
	if s.Hi != nil {
		last = f.pieceBefore(adopt(s.Hi))
	}
	if last-first == len(f.cuts) {
		return f
	}
	return &Func{slices.Clone(f.cuts[first:last]), slices.Clone(f.lines[first : last+1])}
}

// extreme returns the greatest value of sign*f on s, times sign, and a point attaining it.
// It returns false if there is no greatest.
func (f *Func) extreme(s Span, sign int) (value, at ratio, ok bool) {
	f = f.Restrict(s)
	if s.Lo == nil && f.lines[0].slope.sign() == -sign || s.Hi == nil && f.lastLine().slope.sign() == sign {
		return value, at, false
	}
	consider := func(l line, x ratio) {
		if y := l.at(x); !ok || y.cmp(value) == sign {
			value, at, ok = y, x, true
		}
	}
	if s.Lo != nil {
		consider(f.lines[0], adopt(s.Lo))
	}
	for i, x := range f.cuts {
		if f.lines[i].slope.sign() != -sign && f.lines[i+1].slope.sign() != sign {
			consider(f.lines[i], x)
		}
	}
	if s.Hi != nil {
		consider(f.lastLine(), adopt(s.Hi))
	}
	if !ok { // no end and no peak: f is constant on the whole line
		consider(f.lines[0], whole(0))
	}
	return value, at, true
}

// Highest returns a point of the graph over s where f is greatest, or false if f is
// unbounded above there.
func (f *Func) Highest(s Span) (Point, bool) { return f.extremePoint(s, 1) }

// Lowest returns a point of the graph over s where f is least, or false if f is unbounded
// below there.
func (f *Func) Lowest(s Span) (Point, bool) { return f.extremePoint(s, -1) }

func (f *Func) extremePoint(s Span, sign int) (Point, bool) {
	value, at, ok := f.extreme(s, sign)
	if !ok {
		return Point{}, false
	}
	return Point{at.rat(), value.rat()}, true
}

// Range returns the set of values that f takes on s.
func (f *Func) Range(s Span) Span {
	lowest, _ := f.Lowest(s)
	highest, _ := f.Highest(s)
	return Span{lowest.Y, highest.Y}
}

// SupAbs returns the sup of |f| on s and a point attaining it. Both are nil if the sup is
// infinite; a finite one is always attained.
func (f *Func) SupAbs(s Span) (sup, at *big.Rat) {
	lowest, boundedBelow := f.Lowest(s)
	highest, boundedAbove := f.Highest(s)
	if !boundedBelow || !boundedAbove {
		return nil, nil
	}
	if lowest.Y.Neg(lowest.Y).Cmp(highest.Y) > 0 {
		return lowest.Y, lowest.X
	}
	return highest.Y, highest.X
}

// NonPositive returns the part of s where f ≤ 0, as disjoint spans from left to right.
func (f *Func) NonPositive(s Span) []Span {
	excess := hinge(0, 1).Compose(f.Restrict(s))
	var spans []Span
	keep := func(part Span) {
		if common, ok := part.Intersect(s); ok {
			spans = append(spans, common)
		}
	}
	// The excess is never negative, so it vanishes on whole pieces and at the tips of valleys.
	for i, l := range excess.lines {
		if l.slope.sign() == 0 && l.intercept.sign() == 0 {
			keep(Span{excess.cut(i - 1), excess.cut(i)})
		} else if l.slope.sign() < 0 && excess.lines[i+1].slope.sign() > 0 && l.at(excess.cuts[i]).sign() == 0 {
			keep(Span{excess.cut(i), excess.cut(i)})
		}
	}
	return spans
}

// cut returns nil beyond either end.
func (f *Func) cut(i int) *big.Rat {
	if i < 0 || i == len(f.cuts) {
		return nil
	}
	return f.cuts[i].rat()
}
