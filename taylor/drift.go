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
	moved := x
	if t.single {
		t.own.store(s.machine, zero, s.mulAddUp(s.magnitude(x), t.singleUnit, t.singleFloor))
		moved.rad = s.addUp(x.rad, t.own.fresh)
	}
	t.storeValues(s, x, moved)
	if t.substitutionWork > 0 {
		t.inputs, t.relaxed, t.substitutedDistance = s.lastingBall(x), t.relaxed[:0], s.hold(t.substitutedDistance, zero)
	}
}

func (t *Twin[T]) storeValues(s sheet[T], values, twinValues ball[T]) {
	t.values = ball[T]{s.hold(t.values.mid, values.mid), s.hold(t.values.rad, values.rad)}
	t.twinValues = ball[T]{s.hold(t.twinValues.mid, twinValues.mid), s.hold(t.twinValues.rad, twinValues.rad)}
}

// apart bounds |d| by the plain intervals alone.
func (t *Twin[T]) apart(s sheet[T]) []T { return s.magnitude(s.ballSub(t.twinValues, t.values)) }

// twinSize bounds the twin's values. It is lost where a float32 one may have overflowed.
func (t *Twin[T]) twinSize(s sheet[T]) []T {
	size := s.magnitude(t.twinValues)
	return s.pick(size, t.limit, size, s.lost)
}

// distance bounds |d|. It is lost where a float32 value may have overflowed.
func (t *Twin[T]) distance(s sheet[T]) []T {
	distance := s.tighter(s.addUp(s.extent(t.shared), s.extent(t.own)), t.apart(s))
	if t.single {
		return s.pick(t.twinSize(s), t.limit, distance, s.lost)
	}
	if t.substitutionWork > 0 {
		return s.tighter(t.substitutedDistance, distance)
	}
	return distance
}
