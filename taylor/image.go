package taylor

import (
	"math/big"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/piecewise"
)

// imager encloses the values that a function takes on x, where it is defined. Any machine of the
// same arithmetic can call it.
type imager[T any] func(m *machine[T], x span[T]) span[T]

// globalRange returns a lasting span that holds every value of a. An end of the true range is exact if
// it is a short number, as the 0 of relu and the 1 of sin are. An infinite end is nil; see confined.
func (m *machine[T]) globalRange(a activation.Activation) span[T] {
	const shortBits = 53
	defer m.release(m.mark())
	return m.spanAround(a.Range(shortBits))
}

// imageOf returns the image of a. It never leaves the range of a, even where x is lost.
func (m *machine[T]) imageOf(a activation.Activation) imager[T] {
	defer m.release(m.mark())
	// These families may have a member for each of very many layers, so they are quick to make.
	if low, high, ok := a.Clamp(); ok {
		return m.clampImage(low, high)
	}
	if left, ok := a.Hinge(); ok {
		return m.hingeImage(left)
	}
	if e, ok := a.Exponential(); ok {
		return m.exponentialImage(e)
	}
	name := a.String()
	if m.images[name] == nil {
		f, domain := m.unconfinedImage(a), a.Domain()
		arguments, values := m.spanBetween(domain.Lo, domain.Hi), m.globalRange(a)
		m.images[name] = func(m *machine[T], x span[T]) span[T] {
			return m.confined(f(m, m.confined(x, arguments)), values)
		}
	}
	return m.images[name]
}

func (m *machine[T]) unconfinedImage(a activation.Activation) imager[T] {
	pieces := a.Formulas()
	if pieces == nil {
		return primitiveImage[T](a)
	}
	if len(pieces) > 1 {
		return m.piecewiseImage(pieces)
	}
	f := m.compile(pieces[0].Formula).image
	turns, known := a.Turns()
	switch {
	case !known:
		return f
	case a.Monotone():
		return func(m *machine[T], x span[T]) span[T] {
			if x.isPoint() {
				return f(m, x)
			}
			return span[T]{f(m, span[T]{x.low, x.low}).low, f(m, span[T]{x.high, x.high}).high}
		}
	}
	return m.turningImage(f, turns)
}

// turningImage takes the hull of f at the ends of x and at the turns inside it.
func (m *machine[T]) turningImage(f imager[T], turns []piecewise.Span) imager[T] {
	var places, values []span[T]
	for i, turn := range turns {
		places = append(places, m.spanBetween(turn.Lo, turn.Hi))
		values = append(values, m.lastingSpan(f(m, places[i])))
	}
	return func(m *machine[T], x span[T]) span[T] {
		if x.isPoint() {
			return f(m, x)
		}
		y := m.hull(f(m, span[T]{x.low, x.low}), f(m, span[T]{x.high, x.high}))
		for i, place := range places {
			// A turn that x only touches is at an end, which counts already.
			y = m.pickSpan(x.high, place.low, y, m.pickSpan(place.high, x.low, y, m.hull(y, values[i])))
		}
		return y
	}
}

// division says where the pieces of a function lie.
type division[T any] struct {
	// stretches[i] holds piece i, and joints[i] the point where it meets the next.
	stretches, joints []span[T]
}

func (m *machine[T]) divide(pieces []activation.Piece) division[T] {
	var l division[T]
	for i, piece := range pieces {
		l.stretches = append(l.stretches, m.spanBetween(piece.Lo, piece.Hi))
		if i > 0 {
			l.joints = append(l.joints, m.rationalSpan(piece.Lo))
		}
	}
	return l
}

// join returns the hull of the values of those pieces that x reaches.
func (l division[T]) join(m *machine[T], x span[T], valuesOn func(piece int) span[T]) span[T] {
	y := valuesOn(0)
	for i, joint := range l.joints {
		y = m.joined(y, valuesOn(i+1), joint, x)
	}
	return y
}

func (m *machine[T]) piecewiseImage(pieces []activation.Piece) imager[T] {
	l := m.divide(pieces)
	var codes []code[T]
	for _, piece := range pieces {
		codes = append(codes, m.compile(piece.Formula))
	}
	return func(m *machine[T], x span[T]) span[T] {
		return l.join(m, x, func(i int) span[T] { return codes[i].image(m, m.confined(x, l.stretches[i])) })
	}
}

func (m *machine[T]) clampImage(low, high *big.Rat) imager[T] {
	var floor, ceiling span[T]
	if low != nil {
		floor = m.rationalSpan(low)
	}
	if high != nil {
		ceiling = m.rationalSpan(high)
	}
	return func(m *machine[T], x span[T]) span[T] {
		if low != nil {
			x = span[T]{m.pick(floor.low, x.low, x.low, floor.low), m.max(x.high, floor.high)}
		}
		if high != nil {
			x = span[T]{m.min(x.low, ceiling.low), m.tighter(x.high, ceiling.high)}
		}
		return x
	}
}

// kinked is the image of a function that is 0 at 0, given its images on either side.
func (m *machine[T]) kinked(x span[T], below, above func(span[T]) span[T]) span[T] {
	left, right := below(m.confined(x, span[T]{high: m.zero})), above(m.confined(x, span[T]{low: m.zero}))
	return m.joined(left, right, span[T]{m.zero, m.zero}, x)
}

func (m *machine[T]) hingeImage(left *big.Rat) imager[T] {
	slope, signs := m.factor(left), span[T]{high: m.zero}
	if left.Sign() == 0 {
		return m.clampImage(left, nil)
	} else if left.Sign() < 0 {
		signs = span[T]{low: m.zero}
	}
	return func(m *machine[T], x span[T]) span[T] {
		below := func(x span[T]) span[T] { return m.confined(m.spanScale(x, slope), signs) }
		return m.kinked(x, below, func(x span[T]) span[T] { return x })
	}
}

func (m *machine[T]) exponentialImage(e activation.Exponential) imager[T] {
	slope, scale, rate := m.factor(e.Slope), m.factor(e.Scale), m.factor(e.Rate)
	negatives := span[T]{m.lasting(m.neg(scale.size.high)), m.zero}
	return func(m *machine[T], x span[T]) span[T] {
		below := func(x span[T]) span[T] {
			return m.confined(m.spanScale(m.increasingImage(Expm1, m.spanScale(x, rate)), scale), negatives)
		}
		above := func(x span[T]) span[T] { return m.confined(m.spanScale(x, slope), span[T]{low: m.zero}) }
		return m.kinked(x, below, above)
	}
}
