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
	c.width = m.add(c.below, c.above)
	c.share = m.min(m.div(c.above, c.width), m.one)
	c.gap = m.max(m.mulUp(c.share, c.below), m.mulUp(m.subUp(m.one, c.share), c.above))
	return c
}

// parabola says that ReLU(z) - z·(bend·z + slope) lies in rest.
type parabola[T any] struct {
	bend, slope []T
	rest        ball[T]
}

// rectifierParabola is the chord, unless the machine fits knees. A parabola is up to four times
// as close, and the bends of neurons whose kinks offset each other then cancel.
//
// With A the longer side of 0, and B the shorter but at most A/2, the error equioscillates for the
// bend B/(A/2+B)² and the slope at which it vanishes at the end of A. The bound holds for any choice.
func (m *machine[T]) rectifierParabola(c chord[T]) parabola[T] {
	if !m.fitsKnees {
		return parabola[T]{m.zero, c.share, m.between(m.zero, c.gap)}
	}
	longer := m.max(c.below, c.above)
	halfLonger := m.mul(longer, m.half)
	shorter := m.min(m.min(c.below, c.above), halfLonger)
	reach := m.add(halfLonger, shorter)
	bend := m.div(m.div(shorter, reach), reach)
	slope := m.mul(bend, longer)
	slope = m.pick(c.above, c.below, slope, m.sub(m.one, slope))

	// At a distance t from 0 the error is g·t - bend·t², with g the slope on the left and 1-slope on the right.
	leftLow, leftHigh := m.rangeOfArch(slope, slope, bend, c.below)
	rightLow, rightHigh := m.rangeOfArch(m.subDown(m.one, slope), m.subUp(m.one, slope), bend, c.above)
	low, high := m.min(leftLow, rightLow), m.max(leftHigh, rightHigh)
	// Where the ball barely straddles 0, or not at all, the chord is as good.
	width := m.sub(high, low)
	either := func(bent, straight []T) []T { return m.pick(width, c.gap, bent, straight) }
	return parabola[T]{either(bend, m.zero), either(slope, c.share), m.between(either(low, m.zero), either(high, c.gap))}
}

// rangeOfArch bounds g·t - bend·t² for 0 ≤ t ≤ end, given bend ≥ 0 and least ≤ g ≤ most. Being concave,
// it is least at an end. And for any κ ≥ bend it is at most most²/4κ + (κ-bend)·end².
func (m *machine[T]) rangeOfArch(least, most, bend, end []T) (low, high []T) {
	low = m.neg(m.mulUp(m.max(m.subUp(m.mulUp(bend, end), least), m.zero), end))
	kappa := m.max(bend, m.div(m.mul(most, m.half), end))
	vertex := m.mulUp(m.divUp(most, kappa), m.mulUp(most, m.quarter))
	return low, m.mulAddUp(m.mulUp(m.subUp(kappa, bend), end), end, vertex)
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
