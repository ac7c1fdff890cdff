package taylor

import "github.com/minwidth/minwidth/network"

// Sketch evaluates a network and its gradient at a batch of points, with no bound on the
// error. All that it returns is a hint. It serves one goroutine.
type Sketch[T any] struct {
	machine *machine[T]
	layers  []layer[T]
	slopes  [][]T
	lanes   int
}

// NewSketch returns a sketch for batches of that many points, a multiple of the block.
func NewSketch[T any](arithmetic Arithmetic[T], net *network.Network, lanes int) *Sketch[T] {
	s := &Sketch[T]{machine: newMachine(arithmetic, 0, 1), lanes: lanes, slopes: make([][]T, len(net.Layers))}
	for i := range net.Layers {
		s.layers = append(s.layers, s.machine.layer(&net.Layers[i]))
	}
	return s
}

// At maps a row of lanes for each input to one for each output. It frees all that the sketch
// returned before.
func (s *Sketch[T]) At(x []T) []T {
	m := s.machine
	var y []T
	for i := range s.layers {
		m.release(mark{})
		l := &s.layers[i]
		z := m.add(l.apply(m, l.weights, x, s.lanes), m.spread(l.bias, s.lanes))
		q := l.activation(m, ball[T]{z, m.full(m.zero, len(z))})
		s.slopes[i], y = m.hold(s.slopes[i], m.coefficient(q, 1)), m.hold(y, m.full(q.coef[0], len(z)))
		x = y
	}
	return y
}

// Gradient returns that of the outputs' sum with the given weights, at the last points.
func (s *Sketch[T]) Gradient(weights []T) []T {
	m := s.machine
	for i := len(s.layers) - 1; i >= 0; i-- {
		l := &s.layers[i]
		weights = m.matMul(l.transposed, m.mul(weights, s.slopes[i]), l.inputs, l.outputs, s.lanes)
	}
	return weights
}
