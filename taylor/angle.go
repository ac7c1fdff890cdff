package taylor

// angle models atan2(y, x) as a multiple of π/2 plus the arctangent of a quotient, whose divisor is
// the larger operand. The model is lost unless that divisor keeps its sign. Near the origin, and
// across the negative x-axis, the angle is only known to be within π.
func (c calculator[T]) angle(y, x Model[T]) Model[T] {
	y, x = c.raised(y, x.Degree), c.raised(x, y.Degree)
	rise, run := c.abs(y.constant()), c.abs(x.constant())
	tangent := c.quotient(c.pickModel(rise, run, y, c.negated(x)), c.pickModel(rise, run, x, y))

	heights, two := c.spanOf(c.values(y)), c.add(c.one, c.one)
	behind := c.pick(c.zero, heights.low, two, c.pick(heights.high, c.neg(c.tiny), c.neg(two), c.lost))
	level, upright := c.pick(c.zero, x.constant(), c.zero, behind), c.pick(c.zero, y.constant(), c.one, c.neg(c.one))
	offset := c.ballMul(c.point(c.pick(rise, run, level, upright)), c.constant("pi/2"))

	sum := c.plus(c.apply((*machine[T]).atan, tangent), c.constantModel(offset, y.lanes()))
	return c.orRange(sum, ball[T]{c.zero, c.upper(c.constant("pi"))})
}
