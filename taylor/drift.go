package taylor

import (
	"context"
	"math/big"
)

// How a twin drifts from its network.
//
// Let y be a layer's values and d the twin's values less y. The next layer's sums are
// z = Wy + b, and the twin's exceed them by δ = W'd + (W'-W)y + (b'-b), plus its rounding
// error. All are forms, so an error that arises in one layer reaches the outputs weighted by
// its true effect, as in a backward sweep. An activation f gives d = s·δ for some slope s of
// f between z and z+δ, which is small whenever δ is, however wide the cell. Where it is
// tighter, a neuron instead takes d as the difference of the two networks' own approximants.

// Cell is a part of a box, in coordinates that map each side onto [-1,1]. Unlike [Cells], it
// has an entry for every side.
type Cell struct{ Center, Radius []float64 }

// Bound returns for each cell a bound on the distance in every output, which may be +Inf.
// The only error is that of ctx.
func (t *Twin[T]) Bound(ctx context.Context, cells []Cell) ([]*big.Float, error) {
	m := t.machine
	m.release(mark{})
	s := sheet[T]{m, 1}
	if len(cells) > 1 {
		s.cells = m.padded(len(cells))
	}
	t.start(s, cells)
	for i := range t.layers {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		m.release(mark{})
		t.advance(s, &t.layers[i])
	}
	distance, outputs := t.distance(s), t.layers[len(t.layers)-1].weights.mid.rows
	bounds := make([]*big.Float, len(cells))
	for c := range bounds {
		bounds[c] = new(big.Float)
		for k := range outputs {
			if bound := m.arithmetic.Big(&distance[k*s.cells+c]); bound == nil {
				bounds[c] = new(big.Float).SetInf(false)
			} else if bound.Cmp(bounds[c]) > 0 {
				bounds[c] = bound
			}
		}
	}
	return bounds, nil
}

// start makes the forms of the inputs.
func (t *Twin[T]) start(s sheet[T], cells []Cell) {
	n := t.box.inputs
	centers, radii := make([]float64, n*s.cells), make([]float64, n*s.cells)
	for c, cell := range cells {
		for i := range n {
			centers[i*s.cells+c], radii[i*s.cells+c] = cell.Center[i], cell.Radius[i]
		}
	}
	each := func(b ball[T]) ball[T] { return ball[T]{s.perNeuron(b.mid, n), s.perNeuron(b.rad, n)} }
	x := s.ballAdd(s.ballMul(ball[T]{s.numbers(centers), s.numbers(radii)}, each(t.box.radius)), each(t.box.center))
	zero := s.full(s.zero, s.span(n))
	t.y.store(s.machine, x.mid, x.rad)
	t.shared.store(s.machine, zero, zero)
	t.own.store(s.machine, zero, zero)
	if t.single {
		t.own.store(s.machine, zero, s.mulAddUp(s.magnitude(x), t.singleUnit, t.singleFloor))
	}
}

// distance bounds |d|. It is lost where a float32 value may have overflowed.
func (t *Twin[T]) distance(s sheet[T]) []T {
	if !t.single {
		return s.addUp(s.extent(t.shared), s.extent(t.own))
	}
	distance := s.extent(t.own)
	return s.pick(s.addUp(s.extent(t.y), distance), t.limit, distance, s.lost)
}

// sums describes z and δ. Each is the sum of its rows, give or take its error.
type sums[T any] struct {
	z, shared, own []T // shared is nil for the float32 twin
	zErr, shiftErr []T
	// The balls hold z, δ and z+δ.
	values, shift, moved ball[T]
}

func (t *Twin[T]) sums(s sheet[T], l *twinLayer[T]) (u sums[T]) {
	neurons := l.weights.mid.rows
	n := s.span(neurons)
	addBias := func(rows, err []T, bias ball[T]) []T {
		s.arithmetic.Add(rows[:n], rows[:n], s.perNeuron(bias.mid, neurons))
		return s.addUp(err, s.perNeuron(bias.rad, neurons))
	}
	u.z, u.zErr = s.mapped(l.weights, t.y, l.keep)
	u.zErr = addBias(u.z, u.zErr, l.bias)
	u.values = ball[T]{u.z[:n], s.radius(form[T]{u.z, u.zErr})}
	u.own, u.shiftErr = s.mapped(l.twinWeights, t.own, l.keep)
	if t.single {
		y := s.addUp(s.extent(t.y), t.distance(s))
		if l.single.folds {
			y = s.max(y, t.terms)
		}
		z := s.addUp(s.magnitude(u.values), s.extent(form[T]{u.own, u.shiftErr}))
		noise, terms := l.single.noise(s, l.weights.magnitude, y, z, l.reach)
		t.terms = s.hold(t.terms, terms)
		u.shiftErr = s.addUp(u.shiftErr, noise)
		u.shift = ball[T]{s.zero, s.extent(form[T]{u.own, u.shiftErr})}
		u.moved = ball[T]{u.values.mid, s.addUp(u.values.rad, u.shift.rad)}
		return u
	}
	carried, carriedErr := s.mapped(l.twinWeights, t.shared, l.keep)
	change, changeErr := s.mapped(l.weightChange, t.y, l.keep)
	u.shared = s.add(carried, change)
	u.shiftErr = addBias(u.shared, s.addUp(u.shiftErr, s.addUp(carriedErr, changeErr)), l.biasChange)
	own := s.extent(form[T]{u.own, u.shiftErr})
	u.shift = ball[T]{u.shared[:n], s.radius(form[T]{u.shared, own})}
	moved := form[T]{s.add(u.z, u.shared), s.addUp(own, u.zErr)}
	u.moved = ball[T]{moved.constant(), s.mulAddUp(s.extent(moved), s.unit, s.radius(moved))}
	return u
}

// line is value + slope·(z - mid) ± err on a ball of z.
type line[T any] struct{ value, slope, err []T }

// throughRuns applies the activations. It returns lines for the network's on u.values and,
// unless it is the float32 one, for the twin's on u.moved; and d as slope·δ ± err.
func (t *Twin[T]) throughRuns(s sheet[T], l *twinLayer[T], u sums[T]) (net, twin, drift line[T]) {
	n := len(u.zErr)
	for _, q := range []*line[T]{&net, &twin, &drift} {
		*q = line[T]{s.copyTo(s.take(n), s.zero), s.copyTo(s.take(n), s.zero), s.copyTo(s.take(n), s.zero)}
	}
	shift := s.magnitude(u.shift)
	for _, r := range l.runs {
		before := s.mark()
		part := func(b ball[T]) ball[T] {
			return ball[T]{s.part(b.mid, r.first, r.neurons), s.part(b.rad, r.first, r.neurons)}
		}
		set := func(q line[T], value, slope, err []T) {
			s.setPart(q.value, r.first, r.neurons, value)
			s.setPart(q.slope, r.first, r.neurons, slope)
			s.setPart(q.err, r.first, r.neurons, err)
		}
		linearize := func(dst line[T], f function[T], x ball[T]) {
			q := s.economized(f(s.machine, x), x.rad)
			set(dst, q.coef[0], s.coefficient(q, 1), q.err)
		}
		values, moved := part(u.values), part(u.moved)
		linearize(net, r.function, values)
		if !t.single {
			linearize(twin, r.twin, moved)
		}
		low, high := s.lower(moved), s.upper(moved)
		slopes := r.slopes(s.machine, s.min(low, s.lower(values)), s.max(high, s.upper(values)))
		set(drift, s.zero, slopes.mid, s.mulAddUp(slopes.rad, s.part(shift, r.first, r.neurons), r.gap.on(s.machine, low, high)))
		s.release(before)
	}
	return net, twin, drift
}

// advance moves the forms through a layer.
func (t *Twin[T]) advance(s sheet[T], l *twinLayer[T]) {
	u := t.sums(s, l)
	net, twin, drift := t.throughRuns(s, l, u)
	n := len(u.zErr)
	y := s.scaledRows(u.z, net.slope)
	s.copyTo(y[:n], net.value)
	yErr := s.mulAddUp(net.slope, s.mulAddUp(u.values.rad, s.unit, u.zErr), net.err)
	t.y.store(s.machine, y, yErr)

	// Each coefficient of d is rounded at most three times.
	shiftErr := s.mulAddUp(s.magnitude(u.shift), s.gamma(3), u.shiftErr)
	bySlope := s.mulAddUp(drift.slope, shiftErr, drift.err)
	if t.single {
		t.own.store(s.machine, s.scaledRows(u.own, drift.slope), bySlope)
		return
	}

	// The difference of the lines is (twin.slope - net.slope)·z + twin.slope·δ, up to a constant.
	// It has the error of y with the opposite sign, and an error of its own.
	constant := s.sub(twin.value, net.value)
	rounding := s.mulAddUp(s.mulAddUp(net.slope, s.one, twin.slope), u.values.rad, s.mulAddUp(twin.slope, u.moved.mid, constant))
	byLines := s.mulAddUp(twin.slope, s.addUp(u.zErr, shiftErr), s.mulAddUp(rounding, s.gamma(4), twin.err))
	cost := s.addUp(byLines, yErr)
	rival := s.orElse(cost, bySlope)
	choose := func(ifSlope, ifLines []T) []T { return s.pick(bySlope, rival, ifSlope, ifLines) }

	slope := choose(drift.slope, twin.slope)
	shared := s.add(s.scaledRows(u.shared, slope), s.scaledRows(u.z, choose(s.zero, s.sub(twin.slope, net.slope))))
	s.copyTo(shared[:n], choose(shared[:n], constant))
	t.shared.store(s.machine, shared, choose(s.zero, s.neg(yErr)))
	t.own.store(s.machine, s.scaledRows(u.own, slope), choose(bySlope, byLines))
}
