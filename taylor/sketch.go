package taylor

import (
	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/network"
)

// Sketch evaluates a network and its gradient at a batch of points, with no bound on the
// error. All that it returns is a hint. It serves one goroutine.
type Sketch[T any] struct {
	sheet  sheet[T]
	layers []sketchLayer[T]
}

type sketchLayer[T any] struct {
	weights, transposed matrix[T]
	bias                []T
	runs                []twinRun[T]
	// values and slopes are the activations' at the last points.
	values, slopes []T
}

// NewSketch returns a sketch for batches of that many points, a multiple of the block.
func NewSketch[T any](arithmetic Arithmetic[T], net *network.Network, points int) *Sketch[T] {
	m := newMachine(arithmetic, 0, 1)
	s := &Sketch[T]{sheet: sheet[T]{m, points}}
	for i := range net.Layers {
		source := &net.Layers[i]
		c := m.constantsOf(source, shape{source.Outputs, source.Inputs, isWideDiagonal(source)})
		weights := m.matrix(c.weights.mid, c.shape)
		s.layers = append(s.layers, sketchLayer[T]{
			weights: weights, transposed: m.transposed(weights), bias: c.bias.mid,
			runs:   m.twinRuns(source, source, func(_, _ activation.Activation) gap[T] { return gap[T]{} }),
			values: make([]T, source.Outputs*points), slopes: make([]T, source.Outputs*points),
		})
	}
	return s
}

// transposed serves only sheets that are not sideways.
func (m *machine[T]) transposed(w matrix[T]) matrix[T] {
	if w.diagonal {
		return w
	}
	t := matrix[T]{shape: shape{rows: w.cols, cols: w.rows}, byRow: make([]T, len(w.byRow))}
	for i := range t.byRow {
		m.arithmetic.Set(&t.byRow[i], &w.byRow[i%w.rows*w.cols+i/w.rows])
	}
	return t
}

// At maps a row of points for each input to one for each output. It frees all that the sketch
// returned before.
func (k *Sketch[T]) At(x []T) []T {
	s := k.sheet
	for _, l := range k.layers {
		s.release(mark{})
		z := s.add(s.multiply(l.values, l.weights, x), s.perNeuron(l.bias, l.weights.rows))
		for _, r := range l.runs {
			before, part := s.mark(), s.part(z, r.first, r.neurons)
			q := r.function(s.machine, ball[T]{part, s.full(s.zero, len(part))})
			s.setPart(l.values, r.first, r.neurons, q.coef[0])
			s.setPart(l.slopes, r.first, r.neurons, s.coefficient(q, 1))
			s.release(before)
		}
		x = l.values
	}
	return x
}

// Gradient returns that of the outputs' sum with the given weights, at the last points.
func (k *Sketch[T]) Gradient(weights []T) []T {
	s := k.sheet
	for i := len(k.layers) - 1; i >= 0; i-- {
		l := &k.layers[i]
		weights = s.multiply(s.take(s.span(l.weights.cols)), l.transposed, s.mul(weights, l.slopes))
	}
	return weights
}
