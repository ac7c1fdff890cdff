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
	if slope, ok := a.Hinge(); ok {
		left := m.rational(slope)
		return func(m *machine[T], low, high []T) ball[T] { return m.eitherSide(left, m.point(m.one), low, high) }
	}
	// A function is the integral of its slope, except across a jump. Near a pole the slope is lost.
	slope := m.imageOf(a.Slope())
	var jumps []span[T]
	for _, b := range a.Breakpoints() {
		if b.Jumps {
			jumps = append(jumps, m.rationalSpan(b.At))
		}
	}
	return func(m *machine[T], low, high []T) ball[T] {
		s := m.ballOf(slope(m, span[T]{low, high}))
		for _, jump := range jumps {
			s.rad = m.pick(m.tiny, m.max(m.subDown(jump.low, high), m.subDown(low, jump.high)), s.rad, m.lost)
		}
		return s
	}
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
