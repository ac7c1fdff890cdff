package asymptote

import (
	"math/big"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/interval"
)

// coefficient stands for a function on the half-line whose values lie in exact + rest.
// It is immutable, and so is everything it points to.
type coefficient struct {
	exact *big.Rat
	rest  *interval.Interval // nil is 0
}

var zero, one, minusOne = new(big.Rat), big.NewRat(1, 1), big.NewRat(-1, 1)

// Rationals lengthen with every layer and cost the square of their length. Those past
// freeWords are paid for out of longWork, and rounded once it is spent, which keeps the time
// linear in the size of the network.
const (
	freeWords = 32
	longWork  = 30_000_000
)

func exactly(r *big.Rat) coefficient { return coefficient{exact: r} }

// within may be given an empty x, which comes from an undefined target and tells nothing.
func within(x *interval.Interval) coefficient {
	switch {
	case x.IsEmpty():
		x = interval.New(x.Prec()).SetEntire()
	case x.IsPoint() && x.ContainsZero():
		x = nil
	}
	return coefficient{zero, x}
}

func (c coefficient) isZero() bool { return c.rest == nil && c.exact.Sign() == 0 }

func (c coefficient) isOne() bool { return c.rest == nil && compareRats(c.exact, one) == 0 }

func (h *halfLine) interval() *interval.Interval { return interval.New(h.prec) }

func (h *halfLine) rat(r *big.Rat) *interval.Interval { return h.interval().SetRat(r) }

// between returns the interval [lo, hi].
func (h *halfLine) between(lo, hi float64) *interval.Interval {
	return h.interval().SetBounds(big.NewFloat(lo), big.NewFloat(hi))
}

func (h *halfLine) coefficientOf(c expr.Const) coefficient {
	if r, ok := c.Rat(); ok {
		return exactly(r)
	}
	return within(c.Enclose(h.interval()))
}

// enclose returns a new interval around c.
func (h *halfLine) enclose(c coefficient) *interval.Interval {
	z := h.rat(c.exact)
	if c.rest != nil {
		z.Add(z, c.rest)
	}
	return z
}

func (h *halfLine) shorten(c coefficient) coefficient {
	if words := int64(len(c.exact.Num().Bits()) + len(c.exact.Denom().Bits())); words > freeWords {
		if words*words > longWork-h.spent {
			return within(h.enclose(c))
		}
		h.spent += words * words
	}
	return c
}

func (h *halfLine) plus(a, b coefficient) coefficient {
	sum := coefficient{addRats(a.exact, b.exact), a.rest}
	if a.rest == nil {
		sum.rest = b.rest
	} else if b.rest != nil {
		sum.rest = h.interval().Add(a.rest, b.rest)
	}
	return h.shorten(sum)
}

func (h *halfLine) times(a, b coefficient) coefficient {
	if a.rest == nil {
		a, b = b, a
	}
	if b.isOne() {
		return a
	}
	if a.isOne() {
		return b
	}
	product := exactly(mulRats(a.exact, b.exact))
	if a.rest == nil {
		return h.shorten(product)
	}
	whole := h.enclose(b)
	rest := h.interval().Mul(a.rest, whole)
	if b.rest != nil {
		// This form keeps the sign of a small rest, and the plain product is tighter for a large one.
		rest.Add(rest, h.interval().Mul(h.rat(a.exact), b.rest))
		whole.Mul(whole, h.enclose(a))
		rest.Intersect(rest, whole.Sub(whole, h.rat(product.exact)))
	}
	product.rest = within(rest).rest
	return h.shorten(product)
}

// raise returns c^r, where c is positive or r is an integer.
func (h *halfLine) raise(c coefficient, r *big.Rat) coefficient {
	if c.rest == nil {
		if power, ok := exactPower(c.exact, r); ok {
			return h.shorten(exactly(power))
		}
	}
	return within(h.powInterval(h.enclose(c), r))
}

// exactPower returns base^r for a base other than 0, if r is a multiple of 1/2 and the result
// is rational and of moderate length.
func exactPower(base, r *big.Rat) (*big.Rat, bool) {
	const maxBits = 1 << 16
	if compareRats(base, one) == 0 {
		return one, true
	}
	num, den := new(big.Int).Set(base.Num()), new(big.Int).Set(base.Denom())
	if !r.IsInt() {
		root := new(big.Rat).SetFrac(num.Sqrt(num), den.Sqrt(den))
		if r.Denom().Cmp(big.NewInt(2)) != 0 || mulRats(root, root).Cmp(base) != 0 {
			return nil, false
		}
	}
	n := new(big.Int).Abs(r.Num())
	if n.Cmp(big.NewInt(int64(maxBits/max(num.BitLen(), den.BitLen())))) > 0 {
		return nil, false
	}
	if r.Sign() < 0 {
		num, den = den, num
	}
	return new(big.Rat).SetFrac(num.Exp(num, n, nil), den.Exp(den, n, nil)), true
}

func (h *halfLine) powInterval(x *interval.Interval, r *big.Rat) *interval.Interval {
	switch {
	case r.IsInt() && r.Num().IsInt64():
		return h.interval().PowInt(x, r.Num().Int64())
	case !r.IsInt() || side(x) > 0:
		return h.interval().Pow(x, h.rat(r))
	}
	return h.interval().SetEntire()
}

func addRats(a, b *big.Rat) *big.Rat {
	switch {
	case a.Sign() == 0:
		return b
	case b.Sign() == 0:
		return a
	}
	return new(big.Rat).Add(a, b)
}

func mulRats(a, b *big.Rat) *big.Rat {
	if a.Sign() == 0 || b.Sign() == 0 {
		return zero
	}
	return new(big.Rat).Mul(a, b)
}

// compareRats spares the allocations of Cmp for integers, which nearly all exponents are.
func compareRats(a, b *big.Rat) int {
	if a.IsInt() && b.IsInt() {
		return a.Num().Cmp(b.Num())
	}
	return a.Cmp(b)
}
