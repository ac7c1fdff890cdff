package taylor

import (
	"context"
	"math/big"
	"slices"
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
	if t.substitutionWork == 0 {
		return t.boundTogether(ctx, cells)
	}
	var bounds []*big.Float
	for alone := range slices.Chunk(cells, 1) {
		bound, err := t.boundTogether(ctx, alone)
		if err != nil {
			return nil, err
		}
		bounds = append(bounds, bound...)
	}
	return bounds, nil
}

func (t *Twin[T]) boundTogether(ctx context.Context, cells []Cell) ([]*big.Float, error) {
	m := t.machine
	m.release(mark{})
	s := sheet[T]{m, 1}
	if len(cells) > 1 {
		s.cells = m.padded(len(cells))
	}
	for i := range t.vectors {
		t.discard(i)
	}
	t.store(0, t.start(s, cells))
	last := len(t.steps) - 1
	for i := 1; i <= last; i++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		m.release(mark{})
		t.store(i, t.step(s, &t.steps[i]))
	}
	distance, outputs := t.distance(s, t.vectors[last]), t.steps[last].size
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
func (t *Twin[T]) start(s sheet[T], cells []Cell) twinVector[T] {
	n := t.box.inputs
	centers, radii := make([]float64, n*s.cells), make([]float64, n*s.cells)
	for c, cell := range cells {
		for i := range n {
			centers[i*s.cells+c], radii[i*s.cells+c] = cell.Center[i], cell.Radius[i]
		}
	}
	each := func(b ball[T]) ball[T] { return ball[T]{s.perNeuron(b.mid, n), s.perNeuron(b.rad, n)} }
	x := s.ballAdd(s.ballMul(ball[T]{s.numbers(centers), s.numbers(radii)}, each(t.box.radius)), each(t.box.center))
	zero := s.zeros(n)
	inputs := twinVector[T]{y: form[T]{x.mid, x.rad}, own: form[T]{zero, zero}, values: x, twinValues: x}
	if t.single != nil {
		inputs.own.fresh = s.mulAddUp(s.magnitude(x), t.single.unit, t.single.floor)
		inputs.twinValues.rad = s.addUp(x.rad, inputs.own.fresh)
	} else {
		inputs.shared = inputs.own
	}
	if t.substitutionWork > 0 {
		t.inputs, t.relaxed, t.substitutedDistance = s.lastingBall(x), t.relaxed[:0], s.hold(t.substitutedDistance, zero)
	}
	return inputs
}

func (t *Twin[T]) step(s sheet[T], step *twinStep[T]) twinVector[T] {
	switch step.kind {
	case layerOp:
		return t.advance(s, step.layer, t.vectors[step.operands[0]])
	case gatherOp:
		return t.gathered(s, step.slices, step.size, t.symbolsOf(step.slices, step.keep))
	case productOp:
		x := t.aligned(s, step, 2)
		return t.product(s, step, &x[0], &x[1])
	case choiceOp:
		x := t.aligned(s, step, 3)
		return t.choice(s, &x[0], &x[1], &x[2])
	case inputOp, unknownOp:
	}
	lost := s.full(s.lost, s.span(step.size))
	f, b := form[T]{lost, lost}, ball[T]{lost, lost}
	return twinVector[T]{y: f, shared: f, own: f, values: b, twinValues: b}
}

// apart bounds |d| by the plain intervals alone.
func (s sheet[T]) apart(x *twinVector[T]) []T { return s.magnitude(s.ballSub(x.twinValues, x.values)) }

// distance bounds |d|. It is lost wherever a plain interval is.
func (t *Twin[T]) distance(s sheet[T], x *twinVector[T]) []T {
	distance := s.extent(x.own)
	if t.single == nil {
		distance = s.addUp(distance, s.extent(x.shared))
	}
	distance = s.tighter(distance, s.apart(x))
	if t.substitutionWork > 0 {
		return s.tighter(t.substitutedDistance, distance)
	}
	return distance
}
