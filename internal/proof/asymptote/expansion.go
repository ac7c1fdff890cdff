package asymptote

import (
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/interval"
)

// halfLine is the arithmetic of functions of t ≥ start. The start is at least 3, so that
// log t > 1.
type halfLine struct {
	start *big.Rat
	t     *interval.Interval // [start, ∞)
	prec  uint
	spent int64 // of longWork
	// coarse lets an activation's distance from its asymptote be a plain interval. That is
	// quicker, and loses nothing unless the result is later multiplied by growth.
	coarse bool
}

// expansion is a function on the half-line. At each t it equals the sum of its terms, for
// some values of their coefficients. Orders fall strictly and no coefficient is zero. It is
// immutable, and nil is 0.
type expansion []term

type term struct {
	coefficient coefficient
	order       order
}

// maxTerms is the length past which terms are merged into the last one kept.
const maxTerms = 8

func single(c coefficient, o order) expansion {
	if c.isZero() {
		return nil
	}
	return expansion{{c, o}}
}

func constant(r *big.Rat) expansion { return single(exactly(r), level) }

// bounded is some function with values in x, which may itself be unbounded.
func bounded(x *interval.Interval) expansion { return single(within(x), level) }

// rational returns the value of f, if it is an exact constant.
func (f expansion) rational() (*big.Rat, bool) {
	if len(f) == 0 {
		return zero, true
	}
	return f[0].coefficient.exact, len(f) == 1 && f[0].coefficient.rest == nil && f[0].order.compare(level) == 0
}

func (h *halfLine) add(f, g expansion) expansion {
	sum := make(expansion, 0, len(f)+len(g))
	for len(f) > 0 && len(g) > 0 {
		switch f[0].order.compare(g[0].order) {
		case 1:
			sum, f = append(sum, f[0]), f[1:]
		case -1:
			sum, g = append(sum, g[0]), g[1:]
		default:
			if c := h.plus(f[0].coefficient, g[0].coefficient); !c.isZero() {
				sum = append(sum, term{c, f[0].order})
			}
			f, g = f[1:], g[1:]
		}
	}
	sum = append(append(sum, f...), g...)
	if len(sum) > maxTerms {
		last := &sum[maxTerms-1]
		rest := h.interval().Mul(h.overLeading(sum[maxTerms:]), h.orderValues(sum[maxTerms].order.over(last.order)))
		last.coefficient, sum = h.plus(last.coefficient, within(rest)), sum[:maxTerms]
	}
	return sum
}

func (h *halfLine) sub(f, g expansion) expansion { return h.add(f, h.neg(g)) }

func (h *halfLine) neg(f expansion) expansion { return h.scale(f, exactly(minusOne)) }

func (h *halfLine) scale(f expansion, c coefficient) expansion { return h.mulTerm(f, term{c, level}) }

func (h *halfLine) mulTerm(f expansion, by term) expansion {
	product := make(expansion, len(f))
	for i, t := range f {
		product[i] = term{h.times(t.coefficient, by.coefficient), t.order.times(by.order)}
	}
	return slices.DeleteFunc(product, func(t term) bool { return t.coefficient.isZero() })
}

func (h *halfLine) mul(f, g expansion) expansion {
	var product expansion
	for _, t := range g {
		product = h.add(product, h.mulTerm(f, t))
	}
	return product
}

// overLeading encloses f, which is not 0, divided by its leading order. In this nested form
// the sign of the leading coefficient prevails once the start is far enough out.
func (h *halfLine) overLeading(f expansion) *interval.Interval {
	z := h.enclose(f[len(f)-1].coefficient)
	for i := len(f) - 2; i >= 0; i-- {
		z.Mul(z, h.orderValues(f[i+1].order.over(f[i].order))).Add(z, h.enclose(f[i].coefficient))
	}
	return z
}

// values returns a new interval around f on the half-line.
func (h *halfLine) values(f expansion) *interval.Interval {
	z := h.interval()
	varying := 0
	for _, t := range f {
		part := h.enclose(t.coefficient)
		if t.order.compare(level) != 0 {
			part.Mul(part, h.orderValues(t.order))
			varying++
		}
		z.Add(z, part)
	}
	if varying > 1 {
		nested := h.overLeading(f)
		z.Intersect(z, nested.Mul(nested, h.orderValues(f[0].order)))
	}
	return z
}

// side returns 1 if x ≥ 0, -1 if x ≤ 0, and 0 if neither is certain.
func side(x *interval.Interval) int {
	switch {
	case x.Lo().Sign() >= 0:
		return 1
	case x.Hi().Sign() <= 0:
		return -1
	}
	return 0
}

// compare is the side of f - g, in which exact parts cancel before anything is rounded.
func (h *halfLine) compare(f, g expansion) int { return side(h.values(h.sub(f, g))) }

// unbounded reports whether |f| certainly tends to infinity.
func (h *halfLine) unbounded(f expansion) bool {
	if len(f) == 0 || !f[0].order.grows() {
		return false
	}
	if !slices.ContainsFunc(f[1:], func(t term) bool { return !h.enclose(t.coefficient).IsBounded() }) {
		return !h.enclose(f[0].coefficient).ContainsZero()
	}
	return !h.overLeading(f).ContainsZero()
}
