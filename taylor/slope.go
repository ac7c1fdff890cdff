package taylor

import (
	"math/big"

	"github.com/minwidth/minwidth/activation"
)

// slopes encloses every difference quotient of a function on [low, high].
type slopes[T any] func(m *machine[T], low, high []T) ball[T]

func (m *machine[T]) slopes(a activation.Activation) slopes[T] {
	defer m.release(m.mark())
	if floor, ceiling, ok := a.Clamp(); ok {
		return m.clampSlopes(floor, ceiling)
	}
	if e, ok := a.Exponential(); ok {
		right, rate := m.rational(e.Slope), m.rational(e.Rate)
		knee := m.rational(new(big.Rat).Mul(e.Scale, e.Rate))
		return func(m *machine[T], low, high []T) ball[T] {
			least := m.lower(m.ballMul(m.point(m.min(low, m.zero)), rate))
			most := m.upper(m.ballMul(m.point(m.min(high, m.zero)), rate))
			return m.eitherSide(m.ballMul(m.image(Exp, least, most), knee), right, low, high)
		}
	}
	switch a.Kind() {
	case activation.LeakyReLU:
		left := m.rational(a.Params()[0])
		return func(m *machine[T], low, high []T) ball[T] { return m.eitherSide(left, m.point(m.one), low, high) }
	case activation.Softplus:
		rate := m.rational(a.Params()[0])
		return func(m *machine[T], low, high []T) ball[T] {
			return m.sigmoidImage(m.ballMul(m.between(low, high), rate))
		}
	case activation.Tanh:
		return func(m *machine[T], low, high []T) ball[T] { return m.tanhSlopes(m.between(low, high)) }
	case activation.Sigmoid:
		return func(m *machine[T], low, high []T) ball[T] { return m.sigmoidSlopes(m.between(low, high)) }
	case activation.GELU:
		return (*machine[T]).geluSlopes
	case activation.GELUTanh:
		return (*machine[T]).geluTanhSlopes
	case activation.Identity, activation.ReLU, activation.ELU, activation.CELU, activation.SELU, activation.HardTanh,
		activation.ReLU6, activation.Clip:
		// handled above
	}
	panic("taylor: no slopes for " + a.String())
}

// eitherSide joins the slopes left and right of 0, as far as [low, high] reaches them.
func (m *machine[T]) eitherSide(left, right ball[T], low, high []T) ball[T] {
	choose := func(left, right, both []T) []T {
		return m.pick(m.zero, low, right, m.pick(high, m.zero, left, both))
	}
	leftLow, leftHigh, rightLow, rightHigh := m.lower(left), m.upper(left), m.lower(right), m.upper(right)
	return m.between(choose(leftLow, rightLow, m.min(leftLow, rightLow)), choose(leftHigh, rightHigh, m.max(leftHigh, rightHigh)))
}

// clampSlopes is for min(max(z, floor), ceiling), where a nil end is infinite.
func (m *machine[T]) clampSlopes(floor, ceiling *big.Rat) slopes[T] {
	var bottom, top ball[T]
	if floor != nil {
		bottom = m.rational(floor)
	}
	if ceiling != nil {
		top = m.rational(ceiling)
	}
	return func(m *machine[T], low, high []T) ball[T] {
		least, most := m.one, m.one
		if floor != nil {
			least, most = m.pick(m.upper(bottom), low, least, m.zero), m.pick(high, m.lower(bottom), m.zero, most)
		}
		if ceiling != nil {
			least, most = m.pick(high, m.lower(top), least, m.zero), m.pick(m.upper(top), low, m.zero, most)
		}
		return m.between(m.min(least, most), m.max(least, most))
	}
}

// squares encloses the square of every number in x.
func (m *machine[T]) squares(x ball[T]) ball[T] {
	least, most := m.point(m.max(m.distanceFromZero(x), m.zero)), m.magnitude(x)
	return m.between(m.lower(m.ballMul(least, least)), m.mulUp(most, most))
}

// tanhSlopes encloses 1 - tanh².
func (m *machine[T]) tanhSlopes(x ball[T]) ball[T] {
	return m.ballSub(m.point(m.one), m.squares(m.image(Tanh, m.lower(x), m.upper(x))))
}

func (m *machine[T]) sigmoidSlopes(x ball[T]) ball[T] {
	return m.ballMul(m.tanhSlopes(m.ballMul(x, m.point(m.half))), m.point(m.quarter))
}

// geluSlopes encloses Φ(z) + z·exp(-z²/2)/√(2π).
func (m *machine[T]) geluSlopes(low, high []T) ball[T] {
	x, half := m.between(low, high), m.point(m.half)
	w := m.ballMul(x, m.constant("sqrt(1/2)"))
	gate := m.ballAdd(m.ballMul(m.image(Erf, m.lower(w), m.upper(w)), half), half)
	exponent := m.ballNeg(m.squares(w))
	density := m.image(Exp, m.lower(exponent), m.min(m.upper(exponent), m.zero))
	return m.gatedSlopes(gate, m.ballMul(m.ballMul(x, density), m.constant("1/sqrt(2*pi)")))
}

// geluTanhSlopes encloses σ(g) + z·g'·σ'(g), with σ the sigmoid and g = √(8/π)·(z + 0.044715z³).
func (m *machine[T]) geluTanhSlopes(low, high []T) ball[T] {
	x, linear := m.between(low, high), m.constant("sqrt(8/pi)")
	cubic := m.ballMul(m.squares(x), m.constant("0.044715*sqrt(8/pi)"))
	g := m.ballMul(x, m.ballAdd(cubic, linear))
	stretch := m.ballMul(x, m.ballAdd(m.ballMul(cubic, m.fraction(3, 1)), linear))
	return m.gatedSlopes(m.sigmoidImage(g), m.ballMul(stretch, m.sigmoidSlopes(g)))
}

// gatedSlopes encloses gate + rest, the slope of either GELU. The gate is in [0,1], and
// |rest| ≤ 3/4: for one it is at most 1/√(2πe), and for the other |z·g'| ≤ 3|g| while
// |g|·σ'(g) < 1/4.
func (m *machine[T]) gatedSlopes(gate, rest ball[T]) ball[T] {
	within := func(b ball[T], least, most []T) ball[T] {
		return m.between(m.neg(m.tighter(m.neg(m.lower(b)), m.neg(least))), m.tighter(m.upper(b), most))
	}
	reach := m.upper(m.fraction(3, 4))
	return m.ballAdd(within(gate, m.zero, m.one), within(rest, m.neg(reach), reach))
}
