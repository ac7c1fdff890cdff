package taylor

import "math"

// series holds the first n Taylor coefficients of a function at the centre of a ball.
type series[T any] struct {
	terms []ball[T]
	// next bounds the nth derivative over n! on the whole ball.
	next []T
}

// truncated applies Taylor's theorem with Lagrange's remainder.
func (m *machine[T]) truncated(s series[T], radius []T) approximant[T] {
	q := approximant[T]{coef: m.list(len(s.terms)), err: s.next}
	for k := len(s.terms) - 1; k >= 0; k-- {
		q.coef[k] = s.terms[k].mid
		q.err = m.mulAddUp(q.err, radius, s.terms[k].rad)
	}
	return q
}

// inverseFactorial encloses 1/n!.
func (m *machine[T]) inverseFactorial(n int) ball[T] {
	for k := len(m.inverseFactorials); k <= n; k++ {
		b := m.point(m.one)
		if k > 1 {
			b = m.ballMul(m.inverseFactorials[k-1], m.fraction(1, k))
		}
		m.inverseFactorials = append(m.inverseFactorials, m.lastingBall(b))
	}
	return m.inverseFactorials[n]
}

// integral is the series of the function with the given value and derivative.
func (m *machine[T]) integral(value ball[T], derivative series[T]) series[T] {
	n := len(derivative.terms) + 1
	s := series[T]{m.ballList(n), m.mulUp(derivative.next, m.upper(m.fraction(1, n)))}
	s.terms[0] = value
	for k, term := range derivative.terms {
		s.terms[k+1] = m.ballMul(term, m.fraction(1, k+1))
	}
	return s
}

// expSeries is for a function whose derivative is k·exp, given its value and that derivative
// at the centre. On the ball the derivative grows by at most exp(x.rad).
func (m *machine[T]) expSeries(value, derivative, x ball[T], n int) series[T] {
	steepest := m.mulUp(m.magnitude(derivative), m.upper(m.at(Exp, x.rad)))
	s := series[T]{m.ballList(n), m.mulUp(steepest, m.upper(m.inverseFactorial(n)))}
	s.terms[0] = value
	for k := 1; k < n; k++ {
		s.terms[k] = m.ballMul(derivative, m.inverseFactorial(k))
	}
	return s
}

// waveSeries is for a function that is minus its second derivative, with every derivative
// bounded by 1.
func (m *machine[T]) waveSeries(value, derivative ball[T], n int) series[T] {
	s := series[T]{m.ballList(n), m.upper(m.inverseFactorial(n))}
	s.terms[0], s.terms[1] = value, derivative
	for k := 2; k < n; k++ {
		s.terms[k] = m.ballMul(s.terms[k-2], m.fraction(-1, k*(k-1)))
	}
	return s
}

// powerSeries is for z^(p/q) with |p| ≤ q, given its value at c, on a ball of the
// given radius round c, which is lost unless it avoids 0. Coefficient k is
// C(p/q, k)·z^(p/q-k); its size on the ball is that at c times at most
// (|c|/(|c|-radius))^(k+1).
func (m *machine[T]) powerSeries(value, c ball[T], p, q int, radius []T, n int) series[T] {
	inverse := m.ballInverse(c)
	terms := m.ballList(n + 1)
	terms[0] = value
	for k := 1; k <= n; k++ {
		terms[k] = m.ballMul(m.ballMul(terms[k-1], inverse), m.fraction(p-q*(k-1), q*k))
	}
	growth := m.divUp(m.magnitude(c), m.positive(m.subDown(m.distanceFromZero(c), radius)))
	return series[T]{terms[:n], m.mulUp(m.magnitude(terms[n]), m.powerUp(growth, n+1))}
}

// sincSeries is for a derivative of s = sin(z)/z, at c. Derivative k of s is at most 1/(k+1).
//
// The coefficients obey c·s[k] + s[k-1] = sin[k]. That is stable upward for |c| ≥ 1, and otherwise
// downward, from a coefficient so high that its bound 1/(k+1)! is below the precision.
func (m *machine[T]) sincSeries(c []T, order, n int) series[T] {
	top := 1
	for bits := 0.0; top < n+order || bits < float64(m.arithmetic.Precision()); top++ {
		bits += math.Log2(float64(top))
	}
	sin, terms := m.waveSeries(m.at(Sin, c), m.at(Cos, c), top+1).terms, m.ballList(top+1)
	terms[top] = ball[T]{m.zero, m.upper(m.inverseFactorial(top + 1))}
	for k := top; k > 0; k-- {
		terms[k-1] = m.ballSub(sin[k], m.ballMul(terms[k], m.point(c)))
	}
	size, inverse, upward := m.abs(c), m.ballInverse(m.point(c)), m.point(m.zero)
	for k := range n + order {
		upward = m.ballMul(m.ballSub(sin[k], upward), inverse)
		terms[k] = ball[T]{m.pick(size, m.one, terms[k].mid, upward.mid), m.pick(size, m.one, terms[k].rad, upward.rad)}
	}
	s := series[T]{terms[order : order+n], m.upper(m.ballMul(m.inverseFactorial(n), m.fraction(1, n+order+1)))}
	for k := range s.terms {
		for j := 1; j <= order; j++ {
			s.terms[k] = m.ballMul(s.terms[k], m.fraction(k+j, 1))
		}
	}
	return s
}

// atanSlopeSeries is for g = 1/(1+z²), whose coefficients obey (1+c²)g[k] + 2c·g[k-1] +
// g[k-2] = 0. As g is the imaginary part of 1/(z-i), coefficient n is at most |z-i|^-(n+1).
func (m *machine[T]) atanSlopeSeries(x ball[T], n int) series[T] {
	c := m.point(x.mid)
	nearest := m.max(m.distanceFromZero(x), m.one)
	s := series[T]{m.ballList(n), m.powerUp(m.divUp(m.one, nearest), n+1)}
	s.terms[0] = m.ballInverse(m.ballAdd(m.ballMul(c, c), m.point(m.one)))
	twice, factor, before := m.ballAdd(c, c), m.ballNeg(s.terms[0]), m.point(m.zero)
	for k := 1; k < n; k++ {
		s.terms[k] = m.ballMul(m.ballAdd(m.ballMul(twice, s.terms[k-1]), before), factor)
		before = s.terms[k-1]
	}
	return s
}

// erfSlopeSeries is for g = 2/√π·exp(-z²), which solves g' = -2zg. Differentiating under its
// Fourier integral bounds coefficient n by (2/√π)/Γ(n/2+1) ≤ (4/3)/⌊n/2⌋!.
func (m *machine[T]) erfSlopeSeries(x ball[T], n int) series[T] {
	c := m.point(x.mid)
	s := series[T]{m.ballList(n), m.upper(m.ballMul(m.inverseFactorial(n/2), m.fraction(4, 3)))}
	exponent := m.ballNeg(m.ballMul(c, c))
	s.terms[0] = m.ballMul(m.image(Exp, m.lower(exponent), m.upper(exponent)), m.constant("2/sqrt(pi)"))
	before := m.point(m.zero)
	for k := 1; k < n; k++ {
		s.terms[k] = m.ballMul(m.ballAdd(m.ballMul(s.terms[k-1], c), before), m.fraction(-2, k))
		before = s.terms[k-1]
	}
	return s
}

// tanhTerms returns n coefficients of T = tanh(w(z)), from T' = w'(1-T²). The polynomial w
// has the given value, and its derivative the given coefficients.
func (m *machine[T]) tanhTerms(value ball[T], derivative []ball[T], n int) []ball[T] {
	terms, rest := m.ballList(n), m.ballList(n)
	terms[0] = m.atBall(Tanh, value)
	for k := 0; k+1 < n; k++ {
		// rest[k] is coefficient k of T²-1.
		rest[k] = m.squareTerm(terms[:k+1])
		if k == 0 {
			rest[0] = m.ballSub(rest[0], m.point(m.one))
		}
		factor := m.fraction(-1, k+1)
		terms[k+1] = m.ballMul(rest[k], m.ballMul(derivative[0], factor))
		for j := 1; j < len(derivative) && j <= k; j++ {
			terms[k+1] = m.ballAdd(terms[k+1], m.ballMul(rest[k-j], m.ballMul(derivative[j], factor)))
		}
	}
	return terms
}

// squareTerm returns Σ a[i]·a[k-i] for k = len(a)-1. With s = |mid|+rad, a product of two
// balls is within s₁·rad₂ + s₂·rad₁ of that of their midpoints, and each term is rounded at
// most k+2 times, which twice gamma(k/2+1) ≥ (k+3)u covers.
func (m *machine[T]) squareTerm(a []ball[T]) ball[T] {
	k := len(a) - 1
	mid, rad := m.zero, m.zero
	for i := range a {
		mid = m.mulAdd(a[i].mid, a[k-i].mid, mid)
		rad = m.mulAddUp(m.magnitude(a[i]), m.mulAddUp(a[k-i].mid, m.gamma(k/2+1), a[k-i].rad), rad)
	}
	return ball[T]{mid, m.addUp(rad, rad)}
}

// tanhNext bounds coefficient n ≥ 1 of tanh(z/scale) anywhere on the line. Its poles at
// iπ(j+½)·scale have residue scale, so the bound is 2·scale·Σ (π(j+½)·scale)^-(n+1), and
// Σ (2j+1)^-(n+1) ≤ π²/8 makes that at most (π/2)·(2/(π·scale))^n.
func (m *machine[T]) tanhNext(scale, n int) []T {
	return m.mulUp(m.powerUp(m.upper(m.fraction(637, 1000*scale)), n), m.upper(m.fraction(1571, 1000)))
}

// logistic turns the series of a function into that of (1+f)/2.
func (m *machine[T]) logistic(s series[T]) series[T] {
	s.terms[0] = m.ballAdd(s.terms[0], m.point(m.one))
	for k, term := range s.terms {
		s.terms[k] = m.ballMul(term, m.point(m.half))
	}
	s.next = m.mulUp(s.next, m.half)
	return s
}
