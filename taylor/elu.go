package taylor

import "math/big"

// elu is z above 0 and beta·expm1(z) below.
type elu[T any] struct {
	beta ball[T]
	// turn is 1-beta, by which the slope jumps, and kink bounds its size. Unless isKinked, that is exactly 0.
	turn     ball[T]
	kink     []T
	isKinked bool
}

func (m *machine[T]) newELU(beta *big.Rat) *elu[T] {
	turn := new(big.Rat).Sub(big.NewRat(1, 1), beta)
	e := &elu[T]{beta: m.rational(beta), turn: m.rational(turn), isKinked: turn.Sign() != 0}
	e.kink = m.lasting(m.magnitude(e.turn))
	return e
}

func (e *elu[T]) approximate(m *machine[T], x ball[T]) approximant[T] {
	if m.allAtMost(x.rad, x.mid) {
		return m.identity(x)
	}
	c := m.chord(x)
	q := e.lowerBranch(m, x)
	if !m.allAtMost(c.above, m.zero) {
		// On [0, b] the lower branch is within |beta-1|b + beta·b²·exp(b)/2 of z, and
		// exp(b)/2 ≤ 1/2 + b for b ≤ 1.
		b := m.pick(c.above, m.one, c.above, m.lost)
		curve := m.mulUp(m.mulAddUp(b, b, m.mulUp(b, m.half)), m.magnitude(e.beta))
		q.err = m.mulAddUp(m.addUp(curve, e.kink), b, q.err)
		// A lane that reaches above 0 is affine, unless it straddles 0.
		affine := m.polynomial(m.pick(x.rad, x.mid, m.zero, m.lost), x.mid, m.one)
		m.found = m.arithmetic.Exceeding(m.found[:0], m.min(c.below, c.above), m.tiny)
		q = m.betterIn(m.found, m.better(q, affine), e.acrossKnee, x)
	}
	if m.narrow(q, x) {
		return q
	}
	// Otherwise take ReLU, plus the range of beta·expm1(min(z,0)).
	rest := m.ballMul(m.image(Expm1, m.neg(c.below), m.min(m.upper(x), m.zero)), e.beta)
	return m.better(q, m.sum(m.rectifier.along(m, c, x), m.flat(rest), x.rad))
}

// lowerBranch approximates beta·expm1(z).
func (e *elu[T]) lowerBranch(m *machine[T], x ball[T]) approximant[T] {
	value := m.ballMul(m.at(Expm1, x.mid), e.beta)
	return m.fromSeries(m.expSeries(value, m.ballAdd(value, e.beta), x, m.seriesLength()), x)
}

// acrossKnee writes the ELU as beta·z + turn·ReLU(z) + beta·K, where K is 0 above 0 and
// expm1(z)-z below, and so nearly a multiple of min(z,0)².
//
// On [-a, b], for any 0 < α < 1 and g ≥ 0, min(z,0)² - (αz² - gz) is a convex parabola on the
// left, between -g²/4(1-α) and max(0, (1-α)a² - ga), and a concave one on the right, between
// min(0, gb - αb²) and g²/4α. The α and g chosen here nearly make it equioscillate.
func (e *elu[T]) acrossKnee(m *machine[T], x ball[T]) approximant[T] {
	c := m.chord(x)
	a, b := c.below, c.above
	left := m.sub(m.one, c.share)
	alpha := m.mul(m.mul(left, left), m.mulAdd(c.share, m.fraction(2, 1).mid, m.one))
	alpha = m.min(m.max(alpha, m.tiny), m.subDown(m.one, m.gamma(16)))
	product := m.mul(left, c.share)
	g := m.mul(m.mul(product, product), m.mul(c.width, m.fraction(10, 3).mid))

	quarterG := m.mulUp(g, m.quarter)
	leftEnd := m.max(m.subUp(m.mulUp(m.subUp(m.one, alpha), a), g), m.zero)
	rightEnd := m.max(m.subUp(m.mulUp(alpha, b), g), m.zero)
	high := m.max(m.mulUp(leftEnd, a), m.mulUp(m.divUp(g, alpha), quarterG))
	low := m.max(m.mulUp(rightEnd, b), m.mulUp(m.divUp(g, m.subDown(m.one, alpha)), quarterG))

	square, cubic := e.asSquare(m, a)
	bend, slope := m.ballMul(m.point(alpha), square), m.ballSub(e.beta, m.ballMul(m.point(g), square))
	rest := m.ballAdd(m.ballMul(m.between(m.neg(low), high), square), cubic)
	if e.isKinked {
		p := m.rectifierParabola(c)
		bend = m.ballAdd(bend, m.ballMul(m.point(p.bend), e.turn))
		slope, rest = m.ballAdd(slope, m.ballMul(m.point(p.slope), e.turn)), m.ballAdd(rest, m.ballMul(p.rest, e.turn))
	}
	return m.economized(m.sum(m.timesArgument(m.line(bend, slope, x), x), m.flat(rest), x.rad), x.rad)
}

// asSquare has beta·K(z) - square·z² within cubic for -a ≤ z ≤ 0, and cubic holds 0.
//
// With t = -z, K is t²/2 - [0, t³/6], and also t²/2 - t³/6 + [0, t⁴/24]. So K - (1/2 - a/6)·t² is
// t²(a-t)/6 + [0, t⁴/24], where t²(a-t) is at most 4a³/27.
func (e *elu[T]) asSquare(m *machine[T], a []T) (square, cubic ball[T]) {
	cube := m.powerUp(a, 3)
	if !m.fitsKnees {
		halfWidth := m.mulUp(cube, m.upper(m.fraction(1, 12)))
		return m.ballMul(e.beta, m.point(m.half)), m.ballMul(ball[T]{m.neg(halfWidth), halfWidth}, e.beta)
	}
	halfWidth := m.mulUp(cube, m.mulAddUp(a, m.upper(m.fraction(1, 48)), m.upper(m.fraction(1, 81))))
	square = m.ballSub(m.point(m.half), m.ballMul(m.point(a), m.fraction(1, 6)))
	return m.ballMul(square, e.beta), m.ballMul(ball[T]{halfWidth, halfWidth}, e.beta)
}
