package taylor

// Approximants of the smooth functions: a Taylor series on narrow balls, and on wide ones,
// where a series diverges or overflows, whatever is known of the function's range.

// seriesLength takes one term past the order, to be economized. That also keeps the crude
// bounds on high derivatives from mattering.
func (m *machine[T]) seriesLength() int { return m.basis.order + 2 }

func (m *machine[T]) fromSeries(s series[T], x ball[T]) approximant[T] {
	return m.economized(m.truncated(s, x.rad), x.rad)
}

// narrow reports that q is good enough not to try a range as well, which saves time. Far from 0
// it never is: a function may be flat there, while the rounding of its argument keeps the error
// of a series large on every cell.
func (m *machine[T]) narrow(q approximant[T], x ball[T]) bool {
	return m.allAtMost(x.rad, m.half) && m.allAtMost(q.err, m.half) && m.allAtMost(m.abs(x.mid), m.fraction(64, 1).mid)
}

// increasing returns q, or where it is better the range of the increasing function f.
func (m *machine[T]) increasing(f Function, q approximant[T], x ball[T]) approximant[T] {
	if m.narrow(q, x) && f != Log && f != Log1p {
		return q
	}
	return m.better(q, m.flat(m.image(f, m.lower(x), m.upper(x))))
}

func (m *machine[T]) exp(x ball[T]) approximant[T] {
	value := m.at(Exp, x.mid)
	return m.increasing(Exp, m.fromSeries(m.expSeries(value, value, x, m.seriesLength()), x), x)
}

func (m *machine[T]) expm1(x ball[T]) approximant[T] {
	s := m.expSeries(m.at(Expm1, x.mid), m.at(Exp, x.mid), x, m.seriesLength())
	return m.increasing(Expm1, m.fromSeries(s, x), x)
}

func (m *machine[T]) log(x ball[T]) approximant[T] { return m.logarithm(Log, m.point(x.mid), x) }

func (m *machine[T]) log1p(x ball[T]) approximant[T] {
	return m.logarithm(Log1p, m.ballAdd(m.point(x.mid), m.point(m.one)), x)
}

// logarithm approximates an f whose derivative at the centre is 1/c.
func (m *machine[T]) logarithm(f Function, c, x ball[T]) approximant[T] {
	slope := m.powerSeries(m.ballInverse(c), c, -1, 1, x.rad, m.seriesLength()-1)
	return m.increasing(f, m.fromSeries(m.integral(m.at(f, x.mid), slope), x), x)
}

func (m *machine[T]) reciprocal(x ball[T]) approximant[T] {
	c := m.point(x.mid)
	s := m.powerSeries(m.ballInverse(c), c, -1, 1, x.rad, m.seriesLength())
	return m.better(m.fromSeries(s, x), m.flat(m.ballInverse(x)))
}

// squareRoot falls back on a line through the origin, which serves right up to 0: for any
// slope s > 0, √z - sz is concave with greatest value 1/(4s), so on [0, high] it is between
// that and the lesser of its values at the ends.
func (m *machine[T]) squareRoot(x ball[T]) approximant[T] {
	s := m.powerSeries(m.at(Sqrt, x.mid), m.point(x.mid), 1, 2, x.rad, m.seriesLength())
	high := m.max(m.upper(x), m.tiny)
	root := m.at(Sqrt, high)
	slope := m.div(m.one, root.mid)
	least := m.min(m.subDown(m.lower(root), m.mulUp(slope, high)), m.zero)
	chord := m.line(m.point(slope), m.between(least, m.divUp(m.quarter, slope)), x)
	return m.better(m.fromSeries(s, x), chord)
}

func (m *machine[T]) cubeRoot(x ball[T]) approximant[T] {
	return m.fromSeries(m.powerSeries(m.cubeRootAt(x.mid), m.point(x.mid), 1, 3, x.rad, m.seriesLength()), x)
}

// cubeRootAt encloses ±exp(log|x|/3). Below rootTiny it knows only that the root is smaller still.
func (m *machine[T]) cubeRootAt(x []T) ball[T] {
	size := m.abs(x)
	exponent := m.ballMul(m.at(Log, m.max(size, m.rootTiny)), m.fraction(1, 3))
	root := m.increasingImage(Exp, m.spanOf(exponent))
	root.low = m.pick(m.rootTiny, size, root.low, m.zero)
	return m.ballOf(m.pickSpan(m.zero, x, root, m.spanNeg(root)))
}

func (m *machine[T]) sin(x ball[T]) approximant[T] {
	return m.wave(m.at(Sin, x.mid), m.at(Cos, x.mid), x)
}

func (m *machine[T]) cos(x ball[T]) approximant[T] {
	return m.wave(m.at(Cos, x.mid), m.ballNeg(m.at(Sin, x.mid)), x)
}

func (m *machine[T]) wave(value, derivative, x ball[T]) approximant[T] {
	s := m.waveSeries(value, derivative, m.seriesLength())
	return m.better(m.fromSeries(s, x), m.flat(ball[T]{m.zero, m.one}))
}

func (m *machine[T]) atan(x ball[T]) approximant[T] {
	s := m.integral(m.at(Atan, x.mid), m.atanSlopeSeries(x, m.seriesLength()-1))
	return m.increasing(Atan, m.fromSeries(s, x), x)
}

func (m *machine[T]) erf(x ball[T]) approximant[T] {
	s := m.integral(m.at(Erf, x.mid), m.erfSlopeSeries(x, m.seriesLength()-1))
	return m.increasing(Erf, m.fromSeries(s, x), x)
}

func (m *machine[T]) tanh(x ball[T]) approximant[T] {
	return m.increasing(Tanh, m.fromSeries(m.tanhSeries(x, 1, m.seriesLength()), x), x)
}

// sigmoid is (1 + tanh(z/2))/2.
func (m *machine[T]) sigmoid(x ball[T]) approximant[T] {
	q := m.fromSeries(m.logistic(m.tanhSeries(x, 2, m.seriesLength())), x)
	if m.narrow(q, x) {
		return q
	}
	return m.better(q, m.flat(m.sigmoidImage(x)))
}

// sigmoidImage encloses the values of the sigmoid on x.
func (m *machine[T]) sigmoidImage(x ball[T]) ball[T] {
	half := m.point(m.half)
	w := m.ballMul(x, half)
	return m.ballAdd(m.ballMul(m.image(Tanh, m.lower(w), m.upper(w)), half), half)
}
