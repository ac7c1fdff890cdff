package taylor

import (
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/activation"
)

// Tighter ranges of z and δ, where there are too many inputs to subdivide.
//
// A form holds each activation between two parallel lines. Lines that need not be parallel
// leave less room: where δ > 0, a ReLU has 0 ≤ d ≤ δ, however large δ is. To bound a weighted
// sum of y and d from above, each of them is replaced by its upper line or its lower one, as the
// sign of its weight asks, and so on back to the inputs. This serves one cell at a time.

// A [Twin] of a chain substitutes if more than fewInputs vary, and it fits these limits for a cell.
const (
	fewInputs            = 16
	mostSubstitutionWork = 2e9
	mostWeightLanes      = 1 << 20
)

// edge is slope·x + intercept. The intercept's radius covers rounding a multiple of the slope.
type edge[T any] struct {
	slope     []T
	intercept ball[T]
}

// corridor holds a function of x between two lines.
type corridor[T any] struct{ below, above edge[T] }

// relaxedLayer is a layer on the present cell. The radii of its biases also cover the rounding
// of its matrices, and of products with their transposes.
type relaxedLayer[T any] struct {
	*twinLayer[T]
	zBias, shiftBias ball[T]
	y, d             corridor[T]
}

// planSubstitution marks the layers that gain by it: those past an activation that mix neurons.
// It counts in neurons, not lanes, so that every arithmetic makes the same choice.
func (t *Twin[T]) planSubstitution(net, twin []exactStep) {
	const perNeuron = 40
	if len(t.box.varying) <= fewInputs || !isChain(net) {
		return
	}
	var work, perQuery, widest int
	var gaining []*twinLayer[T]
	bent := false
	for i := 1; i < len(net); i++ {
		l := t.steps[i].layer
		w := l.weights.mid
		perQuery, widest = perQuery+w.rows*(2*w.longest+perNeuron), max(widest, w.rows, w.cols)
		if bent && !l.keepsApart {
			work, gaining = work+4*w.rows*perQuery, append(gaining, l)
			if work > mostSubstitutionWork || 2*w.rows*widest > mostWeightLanes {
				return
			}
		}
		bent = bent || !net[i].isAffine() || !twin[i].isAffine()
	}
	t.substitutionWork = work
	for _, l := range gaining {
		l.substitutes = true
	}
	for _, step := range t.steps[1:] {
		for _, w := range []*linearMap[T]{&step.layer.weights, &step.layer.twinWeights, &step.layer.weightChange} {
			if !w.mid.isDense() {
				w.transposed = t.machine.transposeOf(w.mid.operator)
			}
		}
	}
}

// leftSlope encloses β if a(z) = max(βz, z), and is otherwise the zero ball.
func (m *machine[T]) leftSlope(a activation.Activation) ball[T] {
	switch {
	case a.Kind() == activation.ReLU:
		return m.point(m.zero)
	case a.Kind() == activation.LeakyReLU && a.Params()[0].Cmp(big.NewRat(1, 1)) <= 0:
		return m.rational(a.Params()[0])
	}
	return ball[T]{}
}

// tighten records the affine part of a layer, and narrows the ranges in u by substitution.
func (t *Twin[T]) tighten(s sheet[T], l *twinLayer[T], x *twinVector[T], u *sums[T]) {
	blur := func(w linearMap[T], size []T) []T {
		return s.mulAddUp(s.multiplyUp(w.magnitude, size), s.gamma(w.mid.rows+1), s.multiplyUp(w.slack, size))
	}
	y := s.magnitude(x.values)
	shiftBlur := s.addUp(blur(l.weightChange, y), blur(l.twinWeights, t.distance(s, x)))
	t.relaxed = append(t.relaxed, relaxedLayer[T]{
		twinLayer: l,
		zBias:     ball[T]{l.bias.mid, s.lasting(s.addUp(l.bias.rad, blur(l.weights, y)))},
		shiftBias: ball[T]{l.biasChange.mid, s.lasting(s.addUp(l.biasChange.rad, shiftBlur))},
	})
	if !l.substitutes {
		return
	}
	// The first n lanes each ask for one neuron, and the rest for its negative.
	n := len(u.zErr)
	each, minusOne := s.copyTo(s.take(2*n*n), s.zero), s.neg(s.one)
	for i := range n {
		s.arithmetic.Set(&each[2*n*i+i], &s.one[0])
		s.arithmetic.Set(&each[2*n*i+n+i], &minusOne[0])
	}
	ranges := func(upper []T) ball[T] { return s.between(s.neg(upper[n:]), upper[:n]) }
	u.values = s.common(u.values, ranges(t.substituted(each, nil, 2*n)))
	u.delta = s.common(u.delta, ranges(t.substituted(s.full(s.zero, len(each)), each, 2*n)))
	u.moved = s.common(u.moved, s.ballAdd(u.values, u.delta))
}

// substituted bounds onZ·z + onShift·δ from above, for the sums of the latest layer. The weights
// have a row of lanes for each neuron, padding included, and a nil onShift is zero.
func (t *Twin[T]) substituted(onZ, onShift []T, lanes int) []T {
	m := t.machine
	total := m.copyTo(m.take(lanes), m.zero)
	add := func(weights []T, values ball[T]) { m.arithmetic.AddUp(total, total, m.dotUp(weights, values, lanes)) }
	through := func(weights []T, c corridor[T]) []T {
		up, down := m.max(weights, m.zero), m.min(weights, m.zero)
		add(up, c.above.intercept)
		add(down, c.below.intercept)
		// One of the two products is zero.
		return m.mulAdd(up, m.spread(c.above.slope, lanes), m.mul(down, m.spread(c.below.slope, lanes)))
	}
	var heldY, heldD []T
	for i, l := range slices.Backward(t.relaxed) {
		before := m.mark()
		if i < len(t.relaxed)-1 {
			if onZ = through(heldY, l.y); onShift != nil {
				onShift = through(heldD, l.d)
			}
		}
		add(onZ, l.zBias)
		onY := m.pulledBack(l.weights, onZ, lanes)
		if onShift != nil {
			add(onShift, l.shiftBias)
			m.arithmetic.Add(onY, onY, m.pulledBack(l.weightChange, onShift, lanes))
			if i > 0 { // both networks have the same inputs
				heldD = m.hold(heldD, m.pulledBack(l.twinWeights, onShift, lanes))
			}
		}
		if i == 0 {
			add(onY, t.inputs)
		} else {
			heldY = m.hold(heldY, onY)
		}
		m.release(before)
	}
	return total
}

// dotUp bounds the sum of the rows, each times any number in its lane of values.
func (m *machine[T]) dotUp(rows []T, values ball[T], lanes int) []T {
	n := len(values.mid)
	// Enlarging the weights makes the radii cover underflow too.
	spread := m.matMul(m.mulAddUp(values.mid, m.gamma(n), values.rad), m.addUp(m.abs(rows), m.tiny), 1, n, lanes)
	return m.addUp(m.matMul(values.mid, rows, 1, n, lanes), m.mulAddUp(spread, m.gamma(n), spread))
}

// pulledBack multiplies the transpose of w into rows of lanes, padding included.
func (m *machine[T]) pulledBack(l linearMap[T], rows []T, lanes int) []T {
	w := l.mid
	if !w.isDense() {
		dst := m.copyTo(m.take(m.padded(w.cols)*lanes), m.zero)
		m.applyInto(dst[:w.cols*lanes], l.transposed, rows[:w.rows*lanes], lanes)
		return dst
	}
	return m.matMul(w.byCols, rows, m.padded(w.cols), m.padded(w.rows), lanes)
}

// relax records the corridors of the latest layer, and the bound on |d| that its δ gives.
func (t *Twin[T]) relax(s sheet[T], u sums[T], a activated[T]) {
	edgeOn := func(x ball[T], slope, intercept []T) edge[T] {
		return edge[T]{s.lasting(slope), s.lastingBall(ball[T]{intercept, s.mulUp(s.mulUp(slope, s.unit), s.magnitude(x))})}
	}
	l := &t.relaxed[len(t.relaxed)-1]
	l.y = corridor[T]{
		below: edgeOn(u.values, a.support.slope, s.lower(s.interceptOf(a.support, u.z[:len(u.zErr)]))),
		above: edgeOn(u.values, a.net.slope, s.upper(s.interceptOf(a.net, u.z[:len(u.zErr)]))),
	}

	// The largest slope·δ is convex in δ and the least concave, so any line is farthest on the
	// wrong side at an end of δ's range. The lines chosen are the chords.
	slopes := ball[T]{a.slope, a.slopeRadius}
	tilt := s.mul(slopes.rad, s.div(u.delta.mid, s.max(s.abs(u.delta.mid), s.addUp(u.delta.rad, s.tiny))))
	atEnds := func(slope []T) (ball[T], ball[T]) {
		rest := s.ballSub(slopes, s.point(slope))
		return s.ballMul(rest, s.point(s.lower(u.delta))), s.ballMul(rest, s.point(s.upper(u.delta)))
	}
	slope := s.add(slopes.mid, tilt)
	left, right := atEnds(slope)
	l.d.above = edgeOn(u.delta, slope, s.addUp(s.max(s.upper(left), s.upper(right)), a.gap))
	slope = s.sub(slopes.mid, tilt)
	left, right = atEnds(slope)
	l.d.below = edgeOn(u.delta, slope, s.subDown(s.min(s.lower(left), s.lower(right)), a.gap))
	t.substitutedDistance = s.hold(t.substitutedDistance, s.mulAddUp(s.magnitude(slopes), s.magnitude(u.delta), a.gap))
}

// interceptOf encloses the value at 0 of a line about the centre.
func (m *machine[T]) interceptOf(l line[T], centre []T) ball[T] {
	return m.ballSub(ball[T]{l.value, l.err}, m.ballMul(m.point(centre), m.point(l.slope)))
}

// supportOf returns a line about the centre whose lower edge is below max(βz, z) on x: the
// piece that covers more of x.
func (m *machine[T]) supportOf(beta, x ball[T], centre []T) line[T] {
	slope := m.pick(m.zero, x.mid, m.one, beta.mid)
	value := m.ballMul(m.point(centre), m.point(slope))
	return line[T]{value.mid, slope, m.mulAddUp(beta.rad, m.magnitude(x), value.rad)}
}
