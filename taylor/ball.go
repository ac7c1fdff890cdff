package taylor

// ball holds, in each lane, a real number within rad of mid. A lane says nothing if either is lost.
type ball[T any] struct{ mid, rad []T }

func (m *machine[T]) point(x []T) ball[T] { return ball[T]{x, m.zero} }

// rounded charges one rounding of mid to rad.
func (m *machine[T]) rounded(mid, rad []T) ball[T] {
	return ball[T]{mid, m.mulAddUp(mid, m.unit, rad)}
}

func (m *machine[T]) upper(a ball[T]) []T     { return m.addUp(a.mid, a.rad) }
func (m *machine[T]) lower(a ball[T]) []T     { return m.subDown(a.mid, a.rad) }
func (m *machine[T]) magnitude(a ball[T]) []T { return m.mulAddUp(a.mid, m.one, a.rad) }

// distanceFromZero is at most the least absolute value in a, and may be negative.
func (m *machine[T]) distanceFromZero(a ball[T]) []T { return m.subDown(m.abs(a.mid), a.rad) }

func (m *machine[T]) ballNeg(a ball[T]) ball[T] { return ball[T]{m.neg(a.mid), a.rad} }

func (m *machine[T]) ballAdd(a, b ball[T]) ball[T] {
	return m.rounded(m.add(a.mid, b.mid), m.addUp(a.rad, b.rad))
}

func (m *machine[T]) ballSub(a, b ball[T]) ball[T] {
	return m.rounded(m.sub(a.mid, b.mid), m.addUp(a.rad, b.rad))
}

// ballMul rests on ab - a₀b₀ = (a-a₀)b + a₀(b-b₀). It is quickest with a constant b.
func (m *machine[T]) ballMul(a, b ball[T]) ball[T] {
	slack := m.mulAddUp(b.mid, m.unit, b.rad)
	return ball[T]{m.mul(a.mid, b.mid), m.mulAddUp(a.mid, slack, m.mulUp(a.rad, m.magnitude(b)))}
}

// ballInverse rests on |1/a - 1/a₀| = |a-a₀|/(|a||a₀|).
func (m *machine[T]) ballInverse(a ball[T]) ball[T] {
	relative := m.divUp(a.rad, m.positive(m.distanceFromZero(a)))
	return m.rounded(m.div(m.one, a.mid), m.divUp(relative, a.mid))
}

// between returns a ball that holds [low, high].
func (m *machine[T]) between(low, high []T) ball[T] {
	mid := m.mulAdd(low, m.half, m.mul(high, m.half))
	return ball[T]{mid, m.max(m.subUp(high, mid), m.subUp(mid, low))}
}

// at encloses f(x).
func (m *machine[T]) at(f Function, x []T) ball[T] {
	b := ball[T]{m.take(len(x)), m.take(len(x))}
	m.arithmetic.Enclose(f, b.mid, b.rad, x)
	return b
}

// atBall encloses f(x) for an f whose slope on x is at most 1.
func (m *machine[T]) atBall(f Function, x ball[T]) ball[T] {
	b := m.at(f, x.mid)
	return ball[T]{b.mid, m.addUp(b.rad, x.rad)}
}

// image encloses the values of an increasing f on [low, high].
func (m *machine[T]) image(f Function, low, high []T) ball[T] {
	return m.between(m.lower(m.at(f, low)), m.upper(m.at(f, high)))
}
