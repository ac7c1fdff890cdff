package taylor

// Softplus and the GELUs. On a wide ball each is ReLU plus a rest that decays away from 0.

// decay bounds exp(-|z|) on x.
func (m *machine[T]) decay(x ball[T]) []T {
	return m.upper(m.at(Exp, m.neg(m.max(m.distanceFromZero(x), m.zero))))
}

// softplus is log(1+exp(z)) = ReLU(z) + log1p(exp(-|z|)), whose derivative is the sigmoid.
func (m *machine[T]) softplus(x ball[T]) approximant[T] {
	small := m.at(Exp, m.neg(m.abs(x.mid)))
	rest := m.atBall(Log1p, ball[T]{m.max(small.mid, m.zero), small.rad})
	value := m.ballAdd(m.point(m.max(x.mid, m.zero)), rest)
	q := m.fromSeries(m.integral(value, m.logistic(m.tanhSeries(x, 2, m.seriesLength()-1))), x)
	if m.narrow(q, x) {
		return q
	}
	return m.orRectified(q, m.between(m.zero, m.upper(m.at(Log1p, m.decay(x)))), x)
}

func (m *machine[T]) orRectified(q approximant[T], rest, x ball[T]) approximant[T] {
	return m.better(q, m.sum(m.relu(x), m.flat(rest), x.rad))
}

// gelu is z·(1 + erf(z/√2))/2.
func (m *machine[T]) gelu(x ball[T]) approximant[T] {
	gate := m.after(func(m *machine[T], w ball[T]) approximant[T] {
		s := m.integral(m.at(Erf, w.mid), m.erfSlopeSeries(w, m.seriesLength()))
		return m.truncated(m.logistic(s), w.rad)
	}, m.line(m.constant("sqrt(1/2)"), m.point(m.zero), x), x)
	return m.gated(gate, x)
}

// geluTanh is z·(1 + tanh(w))/2, with w = √(2/π)·(z + 0.044715z³).
//
// Within 1 of the real line |tanh w| < 1.7: for z = s+it with |s| ≤ 1, |Im w| < 0.91 and
// tan 0.91 < 1.3; with |s| ≥ 1, |Re w| > 0.72 and coth 0.72 < 1.7. By Cauchy's estimate that
// bounds every coefficient.
func (m *machine[T]) geluTanh(x ball[T]) approximant[T] {
	c, linear, cubic := m.point(x.mid), m.constant("sqrt(2/pi)"), m.constant("0.044715*sqrt(2/pi)")
	square, derivative := m.ballMul(c, c), m.ballList(3)
	derivative[2] = m.ballMul(cubic, m.fraction(3, 1))
	derivative[1] = m.ballMul(c, m.ballAdd(derivative[2], derivative[2]))
	derivative[0] = m.ballAdd(m.ballMul(square, derivative[2]), linear)
	value := m.ballMul(m.ballAdd(m.ballMul(square, cubic), linear), c)
	s := series[T]{m.tanhTerms(value, derivative, m.seriesLength()+2), m.upper(m.fraction(17, 10))}
	return m.gated(m.truncated(m.logistic(s), x.rad), x)
}

// gated approximates z·gate(z) for either GELU. That is ReLU(z) - s·gate(-s) with s = |z|,
// and gate(-s) is at most exp(-s²/2)/2 for one and exp(-1.59s) for the other. In both cases
// s·gate(-s) is below 1/3 and below 2·exp(-s).
func (m *machine[T]) gated(gate approximant[T], x ball[T]) approximant[T] {
	q := m.economized(m.timesArgument(gate, x), x.rad)
	if m.narrow(q, x) {
		return q
	}
	decay := m.decay(x)
	dip := m.min(m.addUp(decay, decay), m.upper(m.fraction(1, 3)))
	return m.orRectified(q, m.between(m.neg(dip), m.zero), x)
}
