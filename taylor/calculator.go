package taylor

import (
	"math/bits"

	"github.com/minwidth/minwidth/expr"
)

// calculator does an expression's operations on models.
type calculator[T any] struct {
	*machine[T]
	// blame is a hint, or nil: it sums each variable's part in the operations' own errors,
	// and errors sums the whole of them.
	blame, errors []T
}

func (c calculator[T]) operate(s *step[T], values []Model[T]) Model[T] {
	a := values[s.A]
	if s.function != nil {
		return c.apply(s.function, a)
	}
	switch s.Op { //nolint:exhaustive // the next switch lists the rest
	case expr.OpNeg:
		return c.negated(a)
	case expr.OpTan:
		return c.quotient(c.apply((*machine[T]).sin, a), c.apply((*machine[T]).cos, a))
	case expr.OpPowInt:
		return c.integerPower(a, s.N)
	}
	b := values[s.B]
	switch s.Op {
	case expr.OpAdd:
		return c.plus(a, b)
	case expr.OpSub:
		return c.minus(a, b)
	case expr.OpMul:
		return c.product(a, b)
	case expr.OpDiv:
		return c.quotient(a, b)
	case expr.OpMax:
		return c.greater(a, b)
	case expr.OpMin:
		return c.negated(c.greater(c.negated(a), c.negated(b)))
	case expr.OpPow:
		return c.power(a, b)
	case expr.OpRotX, expr.OpRotY:
		return c.rotation(a, b, s.N, s.Op == expr.OpRotY)
	case expr.OpNumber, expr.OpPi, expr.OpE, expr.OpVar, expr.OpNeg, expr.OpPowInt, expr.OpExp, expr.OpExpm1,
		expr.OpLog, expr.OpLog1p, expr.OpSqrt, expr.OpSin, expr.OpCos, expr.OpTan, expr.OpAtan, expr.OpTanh,
		expr.OpErf, expr.OpAbs, expr.OpActivate:
	}
	panic("taylor: unknown operation")
}

// accuse shares an error among the variables on which its cause depends.
func (c calculator[T]) accuse(err []T, cause Model[T]) {
	if c.blame == nil || cause.Degree == 0 {
		return
	}
	// Every term counts, since x²+y² has no linear part at the origin.
	lanes, err := cause.lanes(), c.tighter(err, c.huge)
	terms := c.terms(cause, 1, cause.Degree)
	sizes := c.abs(c.terms(cause, 1, 1))
	if cause.Degree > 1 {
		sizes = c.add(sizes, c.byVariable(terms[len(sizes):], cause.Degree, lanes))
	}
	parts := c.scaleRows(sizes, c.div(c.one, c.max(c.sumUp(terms, lanes), c.tiny)), lanes)
	c.arithmetic.Add(c.blame, c.blame, c.finiteOrZero(c.scaleRows(parts, err, lanes)))
	c.arithmetic.Add(c.errors, c.errors, err)
}

// finiteOrZero cleans a non-negative hint.
func (m *machine[T]) finiteOrZero(a []T) []T {
	return m.pick(a, m.add(m.huge, m.huge), a, m.zero)
}

func (c calculator[T]) values(p Model[T]) ball[T] { return c.valuesOf(p, c.norms(p)) }

func (c calculator[T]) apply(f function[T], p Model[T]) Model[T] {
	result, _ := c.compose(f, p)
	c.accuse(result.local, p)
	return result.Model
}

func (c calculator[T]) product(p, q Model[T]) Model[T] {
	result, local := c.times(p, q)
	if p.Degree+q.Degree > result.Degree {
		c.accuse(local, p)
		c.accuse(local, q)
	}
	return result
}

func (c calculator[T]) quotient(p, q Model[T]) Model[T] {
	return c.product(p, c.apply((*machine[T]).reciprocal, q))
}

func (c calculator[T]) greater(p, q Model[T]) Model[T] {
	result, gap, difference := c.maximum(p, q)
	c.accuse(gap, difference)
	return result
}

// repeated combines n ≥ 1 copies of base, by squaring.
func repeated[V any](base V, n uint64, combine func(a, b V) V) V {
	result := base
	for bit := bits.Len64(n) - 2; bit >= 0; bit-- {
		result = combine(result, result)
		if n>>bit&1 == 1 {
			result = combine(result, base)
		}
	}
	return result
}

func magnitudeOf(n int64) uint64 {
	if n < 0 {
		return -uint64(n)
	}
	return uint64(n)
}

func (c calculator[T]) integerPower(p Model[T], n int64) Model[T] {
	if n == 0 {
		return c.constantModel(c.point(c.one), p.lanes())
	}
	if n < 0 {
		p = c.apply((*machine[T]).reciprocal, p)
	}
	return repeated(p, magnitudeOf(n), c.product)
}

// power is exp(exponent·log base). That fails as the base nears 0, but with a positive
// exponent the power is between 0 and its value at the greatest base.
func (c calculator[T]) power(base, exponent Model[T]) Model[T] {
	result := c.apply((*machine[T]).exp, c.product(exponent, c.apply((*machine[T]).log, base)))
	exponents := c.values(exponent)
	greatest := c.ballMul(c.at(Log, c.max(c.upper(c.values(base)), c.tiny)), exponents)
	high := c.pick(c.zero, c.positive(c.lower(exponents)), c.upper(c.at(Exp, c.upper(greatest))), c.lost)
	return c.orRange(result, c.between(c.zero, high))
}

// rotation is a part of r·((x+iy)/r)^turns. Near the origin it is only known to be within r.
func (c calculator[T]) rotation(x, y Model[T], turns int64, imaginary bool) Model[T] {
	r := c.apply((*machine[T]).squareRoot, c.plus(c.product(x, x), c.product(y, y)))
	if turns == 0 {
		if imaginary {
			return c.constantModel(c.point(c.zero), x.lanes())
		}
		return r
	}
	if turns < 0 {
		y = c.negated(y)
	}
	type complexModel struct{ re, im Model[T] }
	multiply := func(a, b complexModel) complexModel {
		return complexModel{
			c.minus(c.product(a.re, b.re), c.product(a.im, b.im)),
			c.plus(c.product(a.re, b.im), c.product(a.im, b.re)),
		}
	}
	z := complexModel{x, y}
	if n := magnitudeOf(turns); n > 1 {
		inverse := c.apply((*machine[T]).reciprocal, r)
		z = multiply(z, repeated(complexModel{c.product(x, inverse), c.product(y, inverse)}, n-1, multiply))
	}
	part := z.re
	if imaginary {
		part = z.im
	}
	farX, farY := c.magnitude(c.values(x)), c.magnitude(c.values(y))
	return c.orRange(part, ball[T]{c.zero, c.sqrtUp(c.mulAddUp(farX, farX, c.mulUp(farY, farY)))})
}
