package taylor

import "github.com/minwidth/minwidth/activation"

// sums describes z and δ. Each is the sum of its rows, give or take its error.
type sums[T any] struct {
	z, shared, own []T // shared is nil for the float32 twin
	zErr, shiftErr []T
	// zRadius and shift bound the sums of the magnitudes of z's variable terms, and of all δ's.
	zRadius, shift []T
	// The balls hold z and z+δ. The constant term of z+δ is movedCenter, rounded once.
	values, moved ball[T]
	movedCenter   []T
	// delta holds δ, if the twin substitutes.
	delta ball[T]
	merging[T]
}

func (t *Twin[T]) sums(s sheet[T], l *twinLayer[T], x *twinVector[T], kept selection) (u sums[T]) {
	neurons := l.weights.mid.rows
	n := s.span(neurons)
	addBias := func(rows, err []T, bias ball[T]) []T {
		s.arithmetic.Add(rows[:n], rows[:n], s.perNeuron(bias.mid, neurons))
		return s.addUp(err, s.perNeuron(bias.rad, neurons))
	}
	u.z, u.zErr = s.mapped(l.weights, x.y, kept)
	u.zErr = addBias(u.z, u.zErr, l.bias)
	u.zRadius = s.radius(form[T]{u.z, u.zErr})
	u.values = s.common(s.affineImage(l.weights, l.bias, x.values), ball[T]{u.z[:n], u.zRadius})
	u.moved = s.affineImage(l.twinWeights, l.twinBias, x.twinValues)
	u.own, u.shiftErr = s.mapped(l.twinWeights, x.own, kept)
	own := s.extent(form[T]{u.own, u.shiftErr})

	if t.single != nil {
		u.moved = s.common(u.moved, ball[T]{u.values.mid, s.addUp(u.values.rad, own)})
		var noise []T
		noise, u.merging = t.sumNoise(s, l, x, s.magnitude(u.moved))
		u.shiftErr, u.shift, u.moved.rad = s.addUp(u.shiftErr, noise), s.addUp(own, noise), s.addUp(u.moved.rad, noise)
		return u
	}

	carried, carriedErr := s.mapped(l.twinWeights, x.shared, kept)
	change, changeErr := s.mapped(l.weightChange, x.y, kept)
	u.shared = s.add(carried, change)
	sharedErr := addBias(u.shared, s.addUp(carriedErr, changeErr), l.biasChange)
	own, u.shiftErr = s.addUp(own, sharedErr), s.addUp(u.shiftErr, sharedErr)
	u.shift = s.extent(form[T]{u.shared, own})
	moved := form[T]{s.add(u.z, u.shared), s.addUp(own, u.zErr)}
	u.movedCenter = moved.constant()
	u.moved = s.common(u.moved, ball[T]{u.movedCenter, s.mulAddUp(s.extent(moved), s.unit, s.radius(moved))})
	if t.substitutionWork > 0 {
		u.delta = ball[T]{u.shared[:n], s.radius(form[T]{u.shared, own})}
		t.tighten(s, l, x, &u)
	}
	return u
}

// line is value + slope·(z - centre) ± err, for a centre that its user knows.
type line[T any] struct{ value, slope, err []T }

// linearized approximates f on x by a line with the given centre, and encloses f(x).
func (m *machine[T]) linearized(f function[T], x ball[T], centre []T) (line[T], ball[T]) {
	q := m.economized(f(m, x), x.rad)
	slope := m.coefficient(q, 1)
	value := m.ballAdd(m.ballMul(m.ballSub(m.point(centre), m.point(x.mid)), m.point(slope)), ball[T]{q.coef[0], q.err})
	return line[T]{value.mid, slope, value.rad}, ball[T]{q.coef[0], m.mulAddUp(slope, x.rad, q.err)}
}

// ranger encloses f(x). It is lost unless x is known, and inside the domain of f.
type ranger[T any] func(m *machine[T], x ball[T]) ball[T]

func (m *machine[T]) ranger(a activation.Activation) ranger[T] {
	f, image, domain := m.activation(a), m.imageOf(a), a.Domain()
	var least, most []T
	if domain.Lo != nil {
		least = m.rationalSpan(domain.Lo).high
	}
	if domain.Hi != nil {
		most = m.rationalSpan(domain.Hi).low
	}
	var nonZero *code[T]
	if domain.NonZero != nil {
		nonZero = new(m.compile(domain.NonZero))
	}
	sharp := a.Monotone()
	if !sharp {
		_, sharp = a.Turns()
	}
	return func(m *machine[T], x ball[T]) ball[T] {
		arguments := m.spanOf(x)
		values := m.ballOf(image(m, arguments))
		if !sharp {
			_, near := m.linearized(f, x, x.mid)
			values = m.common(values, near)
		}
		require := func(room []T) { values.rad = m.pick(m.tiny, room, values.rad, m.lost) }
		if least != nil {
			require(m.subDown(arguments.low, least))
		}
		if most != nil {
			require(m.subDown(most, arguments.high))
		}
		if nonZero != nil {
			require(m.spanAbs(nonZero.image(m, arguments)).low)
		}
		return m.lostWith(x, values)
	}
}

// lostWith loses b wherever its cause is lost. A bounded function would otherwise hide that its
// argument may be undefined, or NaN in float32.
func (m *machine[T]) lostWith(cause, b ball[T]) ball[T] {
	size := m.magnitude(cause)
	return ball[T]{b.mid, m.pick(size, size, b.rad, m.lost)}
}

// activated describes a layer's activations on its sums.
type activated[T any] struct {
	// net is the network's activation about z's constant term, and twin the twin's about
	// movedCenter; the float32 twin has none.
	net, twin          line[T]
	values, twinValues ball[T]
	// d is slope·δ ± err.
	slope, err []T
	// If the twin substitutes: d is also (slope ± slopeRadius)·δ ± gap, and the lower edge of
	// support, which is centred like net, is below the network's activation.
	slopeRadius, gap []T
	support          line[T]
}

func (a *activated[T]) vectors(substitutes bool) []*[]T {
	vectors := []*[]T{
		&a.net.value, &a.net.slope, &a.net.err, &a.twin.value, &a.twin.slope, &a.twin.err,
		&a.values.mid, &a.values.rad, &a.twinValues.mid, &a.twinValues.rad, &a.slope, &a.err,
	}
	if substitutes {
		return append(vectors, &a.slopeRadius, &a.gap, &a.support.value, &a.support.slope, &a.support.err)
	}
	return vectors
}

func (t *Twin[T]) activate(s sheet[T], runs []twinRun[T], u sums[T]) (all activated[T]) {
	substitutes := t.substitutionWork > 0
	for _, vector := range all.vectors(substitutes) {
		*vector = s.copyTo(s.take(len(u.zErr)), s.zero)
	}
	for _, r := range runs {
		before := s.mark()
		a := t.activateRun(s, r, u)
		whole := all.vectors(substitutes)
		for i, part := range a.vectors(substitutes) {
			if *part != nil {
				s.setPart(*whole[i], r.first, r.neurons, *part)
			}
		}
		s.release(before)
	}
	return all
}

func (t *Twin[T]) activateRun(s sheet[T], r twinRun[T], u sums[T]) (a activated[T]) {
	part := func(layer []T) []T { return s.part(layer, r.first, r.neurons) }
	values, moved := ball[T]{part(u.values.mid), part(u.values.rad)}, ball[T]{part(u.moved.mid), part(u.moved.rad)}
	low, high := s.lower(moved), s.upper(moved)
	gap := r.gap.on(s.machine, low, high)
	a.net, _ = s.linearized(r.function, values, part(u.z[:len(u.zErr)]))
	a.values, a.twinValues = r.values(s.machine, values), r.twinValues(s.machine, moved)
	if t.single != nil {
		a.twinValues.rad = s.addUp(a.twinValues.rad, gap)
	} else {
		a.twin, _ = s.linearized(r.twin, moved, part(u.movedCenter))
	}
	slopes := r.slopes(s.machine, s.min(low, s.lower(values)), s.max(high, s.upper(values)))
	shift := part(u.shift)
	if t.substitutionWork > 0 {
		shift = s.magnitude(ball[T]{part(u.delta.mid), part(u.delta.rad)})
		a.slopeRadius, a.gap, a.support = slopes.rad, gap, a.net
		if r.leftSlope.mid != nil {
			a.support = s.supportOf(r.leftSlope, values, part(u.z[:len(u.zErr)]))
		}
	}
	a.slope, a.err = slopes.mid, s.mulAddUp(slopes.rad, shift, gap)
	return a
}

// advance moves the forms through a layer. Wherever a form's new error alone would exceed the
// plain interval, that takes its place.
func (t *Twin[T]) advance(s sheet[T], l *twinLayer[T], x *twinVector[T]) (next twinVector[T]) {
	fresh := l.weights.mid.cols
	if x.firstFresh == anonymous || l.keepsApart {
		fresh = 0
	}
	kept := l.keep.selection(len(x.symbols), fresh)
	next.symbols = t.symbolsKept(x, kept)
	u := t.sums(s, l, x, kept)
	a := t.activate(s, l.runs, u)
	if l.kernel != (kernelError{}) {
		noise := t.kernelNoise(s, l, u.moved, a.twinValues)
		a.err, a.twinValues.rad = s.addUp(a.err, noise), s.addUp(a.twinValues.rad, noise)
	}
	next.values, next.twinValues, next.merging = a.values, a.twinValues, u.merging
	if t.substitutionWork > 0 {
		t.relax(s, u, a)
	}
	n := len(u.zErr)

	yErr := s.mulAddUp(a.net.slope, s.mulAddUp(u.zRadius, s.unit, u.zErr), a.net.err)
	orFlat := func(sloped, flat []T) []T { return s.pick(yErr, a.values.rad, sloped, flat) }
	net := line[T]{orFlat(a.net.value, a.values.mid), orFlat(a.net.slope, s.zero), orFlat(yErr, a.values.rad)}
	y := s.scaledRows(u.z, net.slope)
	s.copyTo(y[:n], net.value)
	next.y = form[T]{y, net.err}

	// Each coefficient of d is rounded at most three times.
	shiftErr, apart := s.mulAddUp(u.shift, s.gamma(3), u.shiftErr), s.apart(&next)
	bySlope := s.mulAddUp(a.slope, shiftErr, a.err)
	slope := s.pick(bySlope, apart, a.slope, s.zero)
	bySlope = s.tighter(bySlope, apart)
	if t.single != nil {
		next.own = form[T]{s.scaledRows(u.own, slope), bySlope}
		return next
	}

	// The difference of the lines is (twin.slope - net.slope)·z + twin.slope·δ, up to a constant.
	// It has the error of y with the opposite sign, and an error of its own.
	twin := a.twin
	constant := s.sub(twin.value, net.value)
	rounding := s.mulAddUp(s.mulAddUp(net.slope, s.one, twin.slope), u.zRadius, s.mulAddUp(twin.slope, u.movedCenter, constant))
	byLines := s.mulAddUp(twin.slope, s.addUp(u.zErr, shiftErr), s.mulAddUp(rounding, s.gamma(4), twin.err))
	rival := s.orElse(s.addUp(byLines, net.err), bySlope)
	choose := func(ifSlope, ifLines []T) []T { return s.pick(bySlope, rival, ifSlope, ifLines) }

	slope = choose(slope, twin.slope)
	shared := s.add(s.scaledRows(u.shared, slope), s.scaledRows(u.z, choose(s.zero, s.sub(twin.slope, net.slope))))
	s.copyTo(shared[:n], choose(shared[:n], constant))
	next.shared = form[T]{shared, choose(s.zero, s.neg(net.err))}
	next.own = form[T]{s.scaledRows(u.own, slope), choose(bySlope, byLines)}
	return next
}
