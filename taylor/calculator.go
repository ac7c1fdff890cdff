package taylor

import (
	"math/bits"

	"github.com/minwidth/minwidth/expr"
)

// calculator works out formulas on models.
type calculator[T any] struct {
	*machine[T]
	// blame is a hint, or nil: it sums each variable's part in the operations' own errors,
	// and errors sums the whole of them.
	blame, errors []T
}

func (m *machine[T]) newCalculator(lanes int) calculator[T] {
	c := calculator[T]{machine: m}
	if m.basis.variables > 1 {
		c.blame, c.errors = m.copyTo(m.take(m.basis.variables*lanes), m.zero), m.copyTo(m.take(lanes), m.tiny)
	}
	return c
}

// finish returns the result of a formula, all of whose error counts as its own.
func (c calculator[T]) finish(result Model[T]) traced[T] {
	y := traced[T]{Model: result, trace: trace[T]{local: result.Rem}}
	if c.blame != nil {
		y.shares = c.scaleRows(c.blame, c.div(c.one, c.errors), result.lanes())
	}
	return y
}

// formula models an operation that takes several steps.
func (m *machine[T]) formula(operation expr.Node, a, b Model[T]) (y traced[T]) {
	c, lanes := m.newCalculator(a.lanes()), a.lanes()
	switch op := operation.Op; {
	case op == expr.OpAtan2:
		y.Model = c.angle(a, b)
	case op == expr.OpPowInt && operation.N == 0:
		y.Model = c.constantModel(c.point(c.one), lanes)
	case op == expr.OpPowInt && operation.N == 1:
		y.Model = a
	case op == expr.OpPow:
		y.Model = c.power(a, b)
	case op == expr.OpRotX || op == expr.OpRotY:
		y.Model = c.rotation(a, b, operation.N, op == expr.OpRotY)
	default:
		panic("taylor: no model for the operation " + op.String())
	}
	return c.finish(y.Model)
}

// accuse shares an error among the variables on which its cause depends.
func (c calculator[T]) accuse(err []T, cause Model[T]) {
	if c.blame == nil || cause.Degree == 0 {
		return
	}
	err = c.tighter(err, c.huge)
	c.arithmetic.Add(c.blame, c.blame, c.finiteOrZero(c.scaleRows(c.sharesOfAllTerms(cause), err, cause.lanes())))
	c.arithmetic.Add(c.errors, c.errors, err)
}

// finiteOrZero cleans a non-negative hint.
func (m *machine[T]) finiteOrZero(a []T) []T {
	return m.pick(a, m.add(m.huge, m.huge), a, m.zero)
}

func (c calculator[T]) values(p Model[T]) ball[T] { return c.valuesOf(p, c.norms(p)) }

func (c calculator[T]) apply(f function[T], p Model[T]) Model[T] {
	result, _ := c.compose(f, p, c.take)
	c.accuse(result.local, p)
	return result.Model
}

func (c calculator[T]) multiplied(p, q Model[T]) Model[T] {
	result, local := c.times(p, q)
	if p.Degree+q.Degree > result.Degree {
		c.accuse(local, p)
		c.accuse(local, q)
	}
	return result
}

func (c calculator[T]) quotient(p, q Model[T]) Model[T] {
	return c.multiplied(p, c.apply((*machine[T]).reciprocal, q))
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

// power is exp(exponent·log base). That fails as the base nears 0, but with a positive
// exponent the power is between 0 and its value at the greatest base.
func (c calculator[T]) power(base, exponent Model[T]) Model[T] {
	result := c.apply((*machine[T]).exp, c.multiplied(exponent, c.apply((*machine[T]).log, base)))
	exponents := c.values(exponent)
	greatest := c.ballMul(c.at(Log, c.max(c.upper(c.values(base)), c.tiny)), exponents)
	high := c.pick(c.zero, c.positive(c.lower(exponents)), c.upper(c.at(Exp, c.upper(greatest))), c.lost)
	return c.orRange(result, c.between(c.zero, high))
}

// rotation is a part of r·((x+iy)/r)^turns. Near the origin it is only known to be within r.
func (c calculator[T]) rotation(x, y Model[T], turns int64, imaginary bool) Model[T] {
	r := c.apply((*machine[T]).squareRoot, c.plus(c.multiplied(x, x), c.multiplied(y, y)))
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
			c.minus(c.multiplied(a.re, b.re), c.multiplied(a.im, b.im)),
			c.plus(c.multiplied(a.re, b.im), c.multiplied(a.im, b.re)),
		}
	}
	z := complexModel{x, y}
	if n := magnitudeOf(turns); n > 1 {
		inverse := c.apply((*machine[T]).reciprocal, r)
		z = multiply(z, repeated(complexModel{c.multiplied(x, inverse), c.multiplied(y, inverse)}, n-1, multiply))
	}
	part := z.re
	if imaginary {
		part = z.im
	}
	farX, farY := c.magnitude(c.values(x)), c.magnitude(c.values(y))
	return c.orRange(part, ball[T]{c.zero, c.sqrtUp(c.mulAddUp(farX, farX, c.mulUp(farY, farY)))})
}
