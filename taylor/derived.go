package taylor

import (
	"github.com/minwidth/minwidth/activation"
)

// derived returns the approximant that follows from a function's descriptor.
func (m *machine[T]) derived(a activation.Activation) function[T] {
	var f function[T]
	switch pieces := a.Pieces(); len(pieces) {
	case 0:
		f = m.integrated(a)
	case 1:
		f = m.series(pieces[0].Formula)
	default:
		f = m.pieced(pieces, a.Jumps())
	}
	return m.orImage(m.orRectifier(f, a), a)
}

// orImage falls back on the values of a: on wide balls, and near the ends of a domain.
func (m *machine[T]) orImage(f function[T], a activation.Activation) function[T] {
	values, steep := m.imageOf(a), a.Slope().Domain().Partial()
	return func(m *machine[T], x ball[T]) approximant[T] {
		q := f(m, x)
		if q.identity || !steep && m.narrow(q, x) {
			return q
		}
		return m.better(q, m.flat(m.ballOf(values(m, m.spanOf(x)))))
	}
}

// orRectifier falls back on ReLU plus a rest, if a approaches ReLU at both ends.
func (m *machine[T]) orRectifier(f function[T], a activation.Activation) function[T] {
	tail, _ := a.Tail(+1)
	if !a.ApproachesReLU() || tail.Straight() || tail.From != nil && tail.From.Sign() > 0 {
		return f
	}
	values, decay, factors := m.imageOf(a), m.compile(tail.Decay()), m.spanBetween(tail.Low, tail.High)
	return func(m *machine[T], x ball[T]) approximant[T] {
		q := f(m, x)
		if m.narrow(q, x) {
			return q
		}
		below := func(x span[T]) span[T] { return values(m, x) }
		above := func(x span[T]) span[T] { return m.spanMul(decay.image(m, x), factors) }
		return m.orRectified(q, m.ballOf(m.kinked(m.spanOf(x), below, above)), x)
	}
}

// integrated approximates a by its value at the centre, plus the integral of an approximant of its
// slope. That needs the whole ball to be in the domain.
func (m *machine[T]) integrated(a activation.Activation) function[T] {
	formula, _ := a.Slope().Formula()
	slope, values, domain := m.series(formula), m.imageOf(a), a.Domain()
	var floor, ceiling []T
	if domain.Lo != nil {
		floor = m.rationalSpan(domain.Lo).high
	}
	if domain.Hi != nil {
		ceiling = m.rationalSpan(domain.Hi).low
	}
	return func(m *machine[T], x ball[T]) approximant[T] {
		g := slope(m, x)
		s := series[T]{m.ballList(len(g.coef)), m.zero}
		for k, c := range g.coef {
			s.terms[k] = m.point(c)
		}
		q := m.truncated(m.integral(m.ballOf(values(m, span[T]{x.mid, x.mid})), s), x.rad)
		q.err = m.pick(m.tiny, m.clearance(m.spanOf(x), floor, ceiling), m.mulAddUp(g.err, x.rad, q.err), m.lost)
		return m.economized(q, x.rad)
	}
}

// clearance is positive only where x is strictly between floor and ceiling, which may be nil.
func (m *machine[T]) clearance(x span[T], floor, ceiling []T) []T {
	room := m.one
	if floor != nil {
		room = m.min(room, m.subDown(x.low, floor))
	}
	if ceiling != nil {
		room = m.min(room, m.subDown(ceiling, x.high))
	}
	return room
}

// pieced approximates a function with breakpoints. A ball inside one piece takes its series. Across
// a breakpoint a continuous function takes a line, and one that jumps is lost.
func (m *machine[T]) pieced(pieces []activation.Piece, jumps bool) function[T] {
	l, functions := m.divide(pieces), make([]function[T], len(pieces))
	floors, ceilings := make([][]T, len(pieces)), make([][]T, len(pieces))
	for i, piece := range pieces {
		if functions[i] = m.series(piece.Formula); i > 0 {
			ceilings[i-1], floors[i] = l.joints[i-1].low, l.joints[i-1].high
		}
	}
	return func(m *machine[T], x ball[T]) approximant[T] {
		ends, rooms := m.spanOf(x), m.list(len(pieces))
		for i := range rooms {
			if rooms[i] = m.clearance(ends, floors[i], ceilings[i]); m.allAtMost(m.tiny, rooms[i]) {
				return functions[i](m, x)
			}
		}
		parts, local := m.ballList(len(pieces)), m.approximants.take(len(pieces))
		best := m.polynomial(m.lost, m.zero)
		for i, room := range rooms {
			cut := m.ballOf(m.confined(ends, l.stretches[i]))
			parts[i] = ball[T]{m.pick(m.tiny, room, x.mid, cut.mid), m.pick(m.tiny, room, x.rad, cut.rad)}
			local[i] = functions[i](m, parts[i])
			best = m.better(best, m.polynomial(m.pick(m.tiny, room, local[i].err, m.lost), local[i].coef...))
		}
		if jumps {
			return best
		}
		return m.better(best, m.secant(l, local, parts, x))
	}
}

// secant approximates a function on x by a line, given an approximant of each piece on its part of x.
// Any slope is sound. The mean slope makes the line a chord, which is the best one across a kink.
func (m *machine[T]) secant(l division[T], local []approximant[T], parts []ball[T], x ball[T]) approximant[T] {
	rise, run := m.zero, m.tiny
	for i, q := range local {
		rise, run = m.mulAdd(m.coefficient(q, 1), parts[i].rad, rise), m.add(run, parts[i].rad)
	}
	slope := m.point(m.div(rise, run))
	rest := m.ballOf(l.join(m, m.spanOf(x), func(i int) span[T] {
		q, part := local[i], parts[i]
		centre := m.ballSub(m.point(q.coef[0]), m.ballMul(m.ballSub(m.point(part.mid), m.point(x.mid)), slope))
		tilt := m.magnitude(m.ballSub(m.point(m.coefficient(q, 1)), slope))
		if q.degree() > 1 {
			tilt = m.mulAddUp(m.reach(approximant[T]{coef: q.coef[2:]}, part.rad), part.rad, tilt)
		}
		return m.spanOf(ball[T]{centre.mid, m.mulAddUp(tilt, part.rad, m.addUp(centre.rad, q.err))})
	}))
	return m.polynomial(rest.rad, rest.mid, slope.mid)
}
