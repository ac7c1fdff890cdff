package taylor

import "math/big"

// approximant stands in for a function f on a ball x: |f(x.mid+d) - Σ coef[k]·d^k| ≤ err
// wherever |d| ≤ x.rad and f is defined. A lane says nothing if err or a coefficient is lost.
type approximant[T any] struct {
	coef [][]T
	err  []T
	// identity reports that f is exactly the identity on the ball.
	identity bool
}

// function approximates one function on a ball, with a degree of at most the order.
type function[T any] func(m *machine[T], x ball[T]) approximant[T]

func (q approximant[T]) degree() int { return len(q.coef) - 1 }

// coefficient allows k past the degree.
func (m *machine[T]) coefficient(q approximant[T], k int) []T {
	if k > q.degree() {
		return m.zero
	}
	return q.coef[k]
}

func (m *machine[T]) polynomial(err []T, coef ...[]T) approximant[T] {
	q := approximant[T]{coef: m.list(len(coef)), err: err}
	copy(q.coef, coef)
	return q
}

func (m *machine[T]) flat(values ball[T]) approximant[T] { return m.polynomial(values.rad, values.mid) }

func (m *machine[T]) identity(x ball[T]) approximant[T] {
	q := m.polynomial(m.zero, x.mid, m.one)
	q.identity = true
	return q
}

// reach bounds Σ |coef[k]|·radius^k.
func (m *machine[T]) reach(q approximant[T], radius []T) []T {
	total := m.mulUp(q.coef[q.degree()], m.one)
	for k := q.degree() - 1; k >= 0; k-- {
		total = m.mulAddUp(total, radius, q.coef[k])
	}
	return total
}

// charged adds to q's error what it loses if each coefficient is off by at most the given
// fraction of itself.
func (m *machine[T]) charged(q approximant[T], fraction, radius []T) approximant[T] {
	q.err = m.mulAddUp(m.reach(q, radius), fraction, q.err)
	return q
}

// slopeChange bounds |q'(d) - q'(0)| for |d| ≤ radius.
func (m *machine[T]) slopeChange(q approximant[T], radius []T) []T {
	total := m.zero
	for k := q.degree(); k > 1; k-- {
		total = m.mulUp(m.mulAddUp(q.coef[k], m.fraction(k, 1).mid, total), radius)
	}
	return total
}

// better takes, in each lane, the one with the smaller error, or the one that is not lost.
func (m *machine[T]) better(a, b approximant[T]) approximant[T] {
	if m.allAtMost(a.err, b.err) {
		return a
	}
	if m.allAtMost(b.err, a.err) {
		return b
	}
	return m.pickApproximant(a.err, m.orElse(b.err, a.err), a, b)
}

// betterIn is better(q, f on x) in the listed lanes, and perhaps in others. If they are few, it spares the rest.
func (m *machine[T]) betterIn(lanes []int32, q approximant[T], f function[T], x ball[T]) approximant[T] {
	total, n := len(x.mid), m.padded(len(lanes))
	switch {
	case n == 0:
		return q
	case 2*n > total:
		return m.better(q, f(m, x))
	}
	gathered := func(a []T) []T {
		few := m.copyTo(m.take(n), m.zero)
		m.arithmetic.Gather(few[:len(lanes)], m.full(a, total), lanes, 0)
		return few
	}
	rival := f(m, ball[T]{gathered(x.mid), gathered(x.rad)})
	own := gathered(q.err)
	m.wins = m.arithmetic.Exceeding(m.wins[:0], own, m.orElse(rival.err, own))
	merged := func(a, few []T) []T {
		a, few = m.copyTo(m.take(total), a), m.full(few, n)
		for _, k := range m.wins {
			if int(k) < len(lanes) {
				m.arithmetic.Set(&a[lanes[k]], &few[k])
			}
		}
		return a
	}
	best := approximant[T]{coef: m.list(max(len(q.coef), len(rival.coef))), err: merged(q.err, rival.err)}
	for k := range best.coef {
		best.coef[k] = merged(m.coefficient(q, k), m.coefficient(rival, k))
	}
	return best
}

// pickApproximant is then where a ≤ b, and otherwise elsewhere.
func (m *machine[T]) pickApproximant(a, b []T, then, otherwise approximant[T]) approximant[T] {
	q := approximant[T]{coef: m.list(max(len(then.coef), len(otherwise.coef)))}
	q.err = m.pick(a, b, then.err, otherwise.err)
	for k := range q.coef {
		q.coef[k] = m.pick(a, b, m.coefficient(then, k), m.coefficient(otherwise, k))
	}
	return q
}

// sum approximates f+g.
func (m *machine[T]) sum(f, g approximant[T], radius []T) approximant[T] {
	if f.degree() < g.degree() {
		f, g = g, f
	}
	q := m.polynomial(m.addUp(f.err, g.err), f.coef...)
	for k := range g.coef {
		q.coef[k] = m.add(f.coef[k], g.coef[k])
	}
	return m.charged(q, m.unit, radius)
}

// multiple approximates k·f.
func (m *machine[T]) multiple(f approximant[T], k ball[T], radius []T) approximant[T] {
	slack := m.mulAddUp(k.mid, m.unit, k.rad)
	q := m.polynomial(m.mulAddUp(m.reach(f, radius), slack, m.mulUp(f.err, m.magnitude(k))), f.coef...)
	for i := range q.coef {
		q.coef[i] = m.mul(f.coef[i], k.mid)
	}
	return q
}

// timesArgument approximates z·f(z) on x, with one degree more.
func (m *machine[T]) timesArgument(f approximant[T], x ball[T]) approximant[T] {
	slack := m.mulAddUp(m.reach(f, x.rad), m.gamma(2), f.err)
	q := approximant[T]{coef: m.list(len(f.coef) + 1), err: m.mulUp(slack, m.magnitude(x))}
	previous := m.zero
	for k := range q.coef {
		q.coef[k] = m.mulAdd(m.coefficient(f, k), x.mid, previous)
		previous = m.coefficient(f, k)
	}
	return q
}

// truncatedProduct approximates f·g by the terms up to the degree top, which is at least that of f.
func (m *machine[T]) truncatedProduct(f, g approximant[T], top int, radius []T) approximant[T] {
	// tails[k] bounds the terms of g from degree k on, over radius^k.
	tails, tail := m.list(len(g.coef)), m.zero
	for k := g.degree(); k >= 0; k-- {
		tail = m.mulAddUp(tail, radius, g.coef[k])
		tails[k] = tail
	}
	q := approximant[T]{coef: m.list(min(f.degree()+g.degree(), top) + 1)}
	for k := range q.coef {
		q.coef[k] = m.zero
		for i := max(k-g.degree(), 0); i <= min(k, f.degree()); i++ {
			q.coef[k] = m.mulAdd(f.coef[i], g.coef[k-i], q.coef[k])
		}
	}
	// (F+e)(G+h) - FG = e(G+h) + Fh, and each term of FG is rounded at most len(f.coef)+1 times.
	slack := m.mulAddUp(tails[0], m.gamma(len(f.coef)+1), g.err)
	q.err = m.mulAddUp(f.err, m.addUp(tails[0], g.err), m.mulUp(m.reach(f, radius), slack))
	if f.degree()+g.degree() > top {
		dropped := m.zero
		for i := max(top+1-g.degree(), 0); i <= f.degree(); i++ {
			dropped = m.mulAddUp(f.coef[i], tails[top+1-i], dropped)
		}
		q.err = m.mulAddUp(dropped, m.powerUp(radius, top+1), q.err)
	}
	return q
}

// composed is like after for a g of any degree, a + p(d) ± e. It may have one degree too many.
// In Horner's rule the partial result at coefficient k is still to be multiplied by p^k, so it
// needs k degrees fewer.
func (m *machine[T]) composed(f function[T], g approximant[T], x ball[T]) approximant[T] {
	if g.degree() <= 1 {
		return m.after(f, m.polynomial(g.err, g.coef[0], m.coefficient(g, 1)), x)
	}
	p := m.polynomial(m.zero, g.coef...)
	p.coef[0] = m.zero
	radius := m.addUp(m.reach(p, x.rad), g.err)
	outer := f(m, ball[T]{g.coef[0], radius})
	q := m.polynomial(m.zero, outer.coef[outer.degree()])
	for k := outer.degree() - 1; k >= 0; k-- {
		// The constant term of the product is exactly 0.
		q = m.truncatedProduct(q, p, m.basis.order+1-k, x.rad)
		q.coef[0] = outer.coef[k]
	}
	q.err = m.addUp(q.err, m.mulAddUp(m.steepest(outer, radius), g.err, outer.err))
	return q
}

// steepest bounds |q'(d)| for |d| ≤ radius.
func (m *machine[T]) steepest(q approximant[T], radius []T) []T {
	return m.mulAddUp(m.coefficient(q, 1), m.one, m.slopeChange(q, radius))
}

// line approximates z ↦ slope·z + intercept.
func (m *machine[T]) line(slope, intercept, x ball[T]) approximant[T] {
	value := m.ballAdd(m.ballMul(m.point(x.mid), slope), intercept)
	return m.polynomial(m.mulAddUp(slope.rad, x.rad, value.rad), value.mid, slope.mid)
}

// after approximates f(g(z)) on x, given g as a + s·d ± e. If q approximates f round a,
// then f(g) is q(s·d) up to q's error and e times q's greatest slope.
func (m *machine[T]) after(f function[T], g approximant[T], x ball[T]) approximant[T] {
	slope := g.coef[1]
	radius := m.mulAddUp(slope, x.rad, g.err)
	outer := f(m, ball[T]{g.coef[0], radius})
	steepest := m.steepest(outer, radius)
	q := m.polynomial(m.mulAddUp(steepest, g.err, outer.err), outer.coef...)
	for k := 1; k <= q.degree(); k++ {
		for j := k; j <= q.degree(); j++ {
			q.coef[j] = m.mul(q.coef[j], slope)
		}
	}
	// The first charge is for the roundings, the second for their underflow.
	q.err = m.mulAddUp(m.reach(outer, radius), m.gamma(q.degree()), q.err)
	return m.charged(q, m.unit, x.rad)
}

// economized lowers q's degree to the order. With ρ the radius, it subtracts from a top term
// a·d^n the multiple a·ρ^n·T(d/ρ) of the monic Chebyshev polynomial T of degree n, which is
// at most |a|·ρ^n/2^(n-1) in size: dropping the term would cost 2^(n-1) times as much.
func (m *machine[T]) economized(q approximant[T], radius []T) approximant[T] {
	if q.degree() <= m.basis.order {
		return q
	}
	q = m.polynomial(q.err, q.coef...)
	for n := q.degree(); n > m.basis.order; n-- {
		table := m.chebyshev(n)
		term := q.coef[n]
		q.err = m.mulAddUp(m.mulUp(term, table.cost), m.powerUp(radius, n), q.err)
		q.coef = q.coef[:n]
		for j, c := range table.below {
			term = m.mul(m.mul(term, radius), radius)
			q.coef[n-2-2*j] = m.mulAdd(term, c, q.coef[n-2-2*j])
		}
		q = m.charged(q, m.unit, radius)
	}
	return q
}

// chebyshevTable has d^n ≈ Σ below[j]·ρ^(2j+2)·d^(n-2j-2), at a cost per unit of ρ^n.
type chebyshevTable[T any] struct {
	below [][]T
	cost  []T
}

func (m *machine[T]) chebyshev(n int) chebyshevTable[T] {
	if table, ok := m.chebyshevs[n]; ok {
		return table
	}
	// The monic polynomial's coefficient of degree n-2j is (-1/4)^j·n/(n-j)·C(n-j,j). Up to
	// MaxOrder the integer factor is below 2^53, so each is exact.
	var table chebyshevTable[T]
	total := m.zero
	for j := 1; 2*j <= n; j++ {
		c := new(big.Int).Binomial(int64(n-j), int64(j)).Int64() * int64(n) / int64(n-j)
		if j%2 == 0 {
			c = -c
		}
		table.below = append(table.below, m.dyadic(c, -2*j))
		total = m.mulAddUp(table.below[j-1], m.one, total)
	}
	// Each product is rounded at most n+1 times.
	table.cost = m.lasting(m.mulAddUp(total, m.gamma(n+1), m.dyadic(1, 1-n)))
	m.chebyshevs[n] = table
	return table
}
