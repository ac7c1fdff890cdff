package taylor

// How a twin drifts where branches meet. The operands have common symbols.

// product rests on a'b' - ab = b'·(a'-a) + a·(b'-b), where the primes mark the twin.
func (t *Twin[T]) product(s sheet[T], step *twinStep[T], a, b *twinVector[T]) twinVector[T] {
	square := step.operands[0] == step.operands[1]
	times := func(x, y ball[T]) ball[T] {
		if square {
			return s.ballOf(s.spanSquare(s.spanOf(x)))
		}
		return s.ballOf(s.spanMul(s.spanOf(x), s.spanOf(y)))
	}
	v := twinVector[T]{symbols: a.symbols}
	v.values = s.lostWith(a.values, s.lostWith(b.values, times(a.values, b.values)))
	v.twinValues = s.lostWith(a.twinValues, s.lostWith(b.twinValues, times(a.twinValues, b.twinValues)))

	// ab = b₀·a + a₀·b - a₀b₀ + (a-a₀)(b-b₀), and in a square the last term is not negative.
	a0, b0 := a.y.constant(), b.y.constant()
	away := func(x *twinVector[T]) []T {
		return s.tighter(s.radius(x.y), s.magnitude(s.ballSub(x.values, s.point(x.y.constant()))))
	}
	rest := ball[T]{s.zero, s.mulUp(away(a), away(b))}
	if square {
		rest = s.between(s.zero, rest.rad)
	}
	v.y = s.blend(b0, a.y, a0, b.y)
	constant := s.ballAdd(s.ballSub(ball[T]{v.y.constant(), v.y.fresh}, s.ballMul(s.point(a0), s.point(b0))), rest)
	s.copyTo(v.y.constant(), constant.mid)
	v.y.fresh = constant.rad

	err := s.mulAddUp(b.twinValues.rad, t.distance(s, a), s.mulUp(a.values.rad, t.distance(s, b)))
	if t.single != nil {
		noise := t.productNoise(s, step, v.twinValues)
		err, v.twinValues.rad = s.addUp(err, noise), s.addUp(v.twinValues.rad, noise)
	}
	t.blendDrifts(s, &v, b.twinValues.mid, a, a.values.mid, b, err)
	return v
}

// blendDrifts sets the drift of v to j times that of a, plus k times that of b, give or take err.
func (t *Twin[T]) blendDrifts(s sheet[T], v *twinVector[T], j []T, a *twinVector[T], k []T, b *twinVector[T], err []T) {
	v.own = s.blend(j, a.own, k, b.own)
	if t.single == nil {
		// The fresh part of shared would stand on the symbol of y.
		v.shared = s.blend(j, a.shared, k, b.shared)
		err, v.shared.fresh = s.addUp(err, v.shared.fresh), s.full(s.zero, len(err))
	}
	v.own.fresh = s.addUp(v.own.fresh, err)
}

// choice takes the mean of the two branches, which is within half their distance of either. If the
// twin takes branch q and the network branch p, then d is the drift of q plus the jump q - p.
func (t *Twin[T]) choice(s sheet[T], test, then, otherwise *twinVector[T]) twinVector[T] {
	tests := s.hull(s.spanOf(test.values), s.spanOf(test.twinValues))
	// A branch that neither network takes gives way to the other, even if it is lost.
	p := t.picked(s, tests.high, s.neg(s.tiny), otherwise, then)
	q := t.picked(s, s.zero, tests.low, then, otherwise)
	either := func(test, p, q ball[T]) ball[T] {
		return s.lostWith(test, s.lostWith(p, s.lostWith(q, s.ballOf(s.hull(s.spanOf(p), s.spanOf(q))))))
	}
	v := twinVector[T]{
		symbols:    test.symbols,
		values:     either(test.values, p.values, q.values),
		twinValues: either(test.twinValues, p.twinValues, q.twinValues),
	}
	minusOne := s.neg(s.one)
	jump := s.blend(s.one, p.y, minusOne, q.y)
	v.y = s.blend(s.half, p.y, s.half, q.y)
	v.y.fresh = s.mulAddUp(s.extent(jump), s.half, v.y.fresh)

	// The networks part only where |test| is at most its drift. There the jump of a continuous
	// function is small, since it is nearly a multiple of the test.
	slope := s.regression(jump, test.y)
	flip := s.mulAddUp(slope, t.distance(s, test), s.extent(s.blend(s.one, jump, s.neg(slope), test.y)))
	flip = s.tighter(flip, s.tighter(s.extent(jump), s.magnitude(s.ballSub(p.values, q.values))))
	flip = s.pick(s.zero, tests.low, s.zero, s.pick(tests.high, s.neg(s.tiny), s.zero, flip))

	spread := s.extent(s.blend(s.one, p.own, minusOne, q.own))
	if t.single == nil {
		spread = s.addUp(spread, s.extent(s.blend(s.one, p.shared, minusOne, q.shared)))
	}
	t.blendDrifts(s, &v, s.half, p, s.half, q, s.mulAddUp(spread, s.half, flip))
	return v
}

// picked is then where a ≤ b, and otherwise elsewhere.
func (t *Twin[T]) picked(s sheet[T], a, b []T, then, otherwise *twinVector[T]) *twinVector[T] {
	n := len(then.y.fresh)
	pick := func(then, otherwise []T) []T {
		dst := s.take(len(then))
		for i := range len(dst) / n {
			s.arithmetic.Select(row(dst, i, n), a, b, row(then, i, n), row(otherwise, i, n))
		}
		return dst
	}
	pickBall := func(x, y ball[T]) ball[T] { return ball[T]{pick(x.mid, y.mid), pick(x.rad, y.rad)} }
	v := &twinVector[T]{values: pickBall(then.values, otherwise.values), twinValues: pickBall(then.twinValues, otherwise.twinValues)}
	for k := range t.forms() {
		f, g := then.forms()[k], otherwise.forms()[k]
		*v.forms()[k] = form[T]{pick(f.rows, g.rows), pick(f.fresh, g.fresh)}
	}
	return v
}

// regression is a hint: the multiple of g whose variable terms are nearest to those of f.
func (s sheet[T]) regression(f, g form[T]) []T {
	n := len(f.fresh)
	across, along := s.copyTo(s.take(n), s.zero), s.copyTo(s.take(n), s.tiny)
	for i := 1; i < len(f.rows)/n; i++ {
		s.arithmetic.MulAdd(across, row(f.rows, i, n), row(g.rows, i, n), across)
		s.arithmetic.MulAdd(along, row(g.rows, i, n), row(g.rows, i, n), along)
	}
	return s.div(across, along)
}
