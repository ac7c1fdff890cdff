package taylor

// chord describes ReLU on a ball, which lies within [-below, above]: there
// 0 ≤ ReLU(z) - share·z ≤ gap, with 0 ≤ share ≤ 1. The difference is piecewise linear and
// zero at 0, so gap need only cover it at the two ends.
type chord[T any] struct{ below, above, width, share, gap []T }

func (m *machine[T]) chord(x ball[T]) chord[T] {
	return m.chordOn(m.subUp(x.rad, x.mid), m.upper(x))
}

// chordOn is for the numbers from -below to above.
func (m *machine[T]) chordOn(below, above []T) chord[T] {
	c := chord[T]{below: m.max(below, m.tiny), above: m.max(above, m.zero)}
	// Rounding is monotone, so width is at least either end, and share at most 1.
	c.width = m.add(c.below, c.above)
	c.share = m.div(c.above, c.width)
	c.gap = m.max(m.mulUp(c.share, c.below), m.mulUp(m.subUp(m.one, c.share), c.above))
	return c
}

// hinge is the function left·z + turn·ReLU(z), with the constants of its error bound.
type hinge[T any] struct {
	left, turn, halfTurn            []T
	leftSlack, turnSlack, gapFactor []T
}

// newHinge has the given slopes on either side of 0.
func (m *machine[T]) newHinge(left, right ball[T]) *hinge[T] {
	turn := m.ballSub(right, left)
	halfTurn := m.ballMul(turn, m.point(m.half))
	// The slope and the value are each rounded at most twice, and the width once.
	slack := func(k ball[T]) []T {
		return m.lasting(m.mulAddUp(m.magnitude(k), m.gamma(5), k.rad))
	}
	return &hinge[T]{
		left: m.lasting(left.mid), turn: m.lasting(turn.mid), halfTurn: m.lasting(halfTurn.mid),
		leftSlack: slack(left), turnSlack: slack(turn),
		gapFactor: m.lasting(m.addUp(m.magnitude(halfTurn), slack(halfTurn))),
	}
}

// along approximates the hinge by (left + turn·share)·z + turn·gap/2 ± |turn|·gap/2.
func (h *hinge[T]) along(m *machine[T], c chord[T], x ball[T]) approximant[T] {
	slope := m.mulAdd(c.share, h.turn, h.left)
	value := m.mulAdd(slope, x.mid, m.mul(c.gap, h.halfTurn))
	slack := m.mulAddUp(c.share, h.turnSlack, h.leftSlack)
	return m.polynomial(m.mulAddUp(slack, c.width, m.mulUp(c.gap, h.gapFactor)), value, slope)
}

func (h *hinge[T]) approximate(m *machine[T], x ball[T]) approximant[T] {
	return h.along(m, m.chord(x), x)
}

func (m *machine[T]) relu(x ball[T]) approximant[T] { return m.rectifier.approximate(m, x) }

// moved is z ↦ knee + h(z-knee).
func (h *hinge[T]) moved(knee ball[T]) function[T] {
	return func(m *machine[T], x ball[T]) approximant[T] {
		q := m.after(h.approximate, m.line(m.point(m.one), m.ballNeg(knee), x), x)
		return m.sum(q, m.flat(knee), x.rad)
	}
}
