package model

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/internal/dense"
	"github.com/minwidth/minwidth/internal/vector"
)

// Tape passes blocks of points through networks of one shape. It serves one goroutine.
type Tape struct {
	Shape
	// Stop, if set, is asked before each pass of Gradient and Curvature. Once it is true, the loss
	// is infinite, so that no step is taken, and the derivatives mean nothing. Errors and Measure then
	// end too, but pass at least one block.
	Stop func() bool

	vector   *vector.Arithmetic
	kernels  *dense.Kernels
	activate Activator

	transposed [][]float64 // each layer's weights, without the biases
	values     [][]float64 // each layer's inputs, with a row of ones
	slopes     [][]float64
	deltas     [][]float64 // derivatives by each layer's affine outputs, in whole tiles
	errors     []float64   // output - target, times any factor, and zero past the last point
	weights    []float64   // see Norm.weigh
	sums       [][]float64 // each layer's gradient, transposed
}

// NewTape returns a tape for networks of that shape and activation.
func NewTape(s Shape, act activation.Activation) *Tape {
	t := &Tape{
		Shape: s, vector: vector.New(vector.Best()), kernels: dense.New(vector.Best()), activate: NewActivator(act),
		errors: make([]float64, s.Outputs*Lanes), weights: make([]float64, s.Outputs*Lanes),
	}
	net := NewNet(s)
	for index := range s.Depth + 1 {
		l := net.Layer(index)
		tiled := dense.RoundUp(l.Outputs, dense.Tile)
		t.transposed = append(t.transposed, make([]float64, l.Inputs*l.Outputs))
		t.values = append(t.values, withOnes(l.Inputs))
		t.slopes = append(t.slopes, make([]float64, l.Outputs*Lanes))
		t.deltas = append(t.deltas, make([]float64, tiled*Lanes))
		t.sums = append(t.sums, make([]float64, (l.Inputs+1)*tiled))
	}
	return t
}

func (t *Tape) stopped() bool { return t.Stop != nil && t.Stop() }

// forward sets errors, and keeps what backward needs.
func (t *Tape) forward(net Net, b *Block) {
	t.values[0] = b.inputs
	for index := range t.Depth {
		l, z := net.Layer(index), t.values[index+1][:t.Width*Lanes]
		t.vector.MatMul(z, l.Params, t.values[index], l.Outputs, l.Inputs+1, Lanes)
		t.activate(z, t.slopes[index])
	}
	t.vector.MatMul(t.errors, net.Layer(t.Depth).Params, t.values[t.Depth], t.Outputs, t.Width+1, Lanes)
	t.vector.Sub(t.errors, t.errors, b.targets)
	t.applyFactors(t.errors, b.factors)
	clearPast(t.errors, b.count)
}

// applyFactors does nothing without factors. It serves the errors, and by the chain rule their derivatives.
func (t *Tape) applyFactors(rows, factors []float64) {
	if factors != nil {
		t.vector.Mul(rows, rows, factors)
	}
}

func clearPast(rows []float64, count int) {
	for i := range len(rows) / Lanes {
		clear(row(rows, i)[count:])
	}
}

// transpose prepares backward for a network.
func (t *Tape) transpose(net Net) {
	for index := 1; index <= t.Depth; index++ {
		l := net.Layer(index)
		for i := range l.Outputs {
			for j, w := range l.Row(i)[:l.Inputs] {
				t.transposed[index][j*l.Outputs+i] = w
			}
		}
	}
}

// seed returns the derivatives by the outputs, from which backward starts.
func (t *Tape) seed() []float64 { return t.deltas[t.Depth][:t.Outputs*Lanes] }

// backward sets the deltas of the hidden layers.
func (t *Tape) backward() {
	from := t.seed()
	for index := t.Depth; index > 0; index-- {
		to := t.deltas[index-1][:t.Width*Lanes]
		t.vector.MatMul(to, t.transposed[index], from, t.Width, len(from)/Lanes, Lanes)
		t.vector.Mul(to, to, t.slopes[index-1])
		from = to
	}
}

// Errors calls visit with output - target at each point in turn. The slice is reused.
func (t *Tape) Errors(net Net, points Points, visit func(errors []float64)) {
	errors := make([]float64, t.Outputs)
	for i := range points {
		t.forward(net, &points[i])
		for lane := range points[i].count {
			for k := range errors {
				errors[k] = t.errors[k*Lanes+lane]
			}
			visit(errors)
		}
		if t.stopped() {
			return
		}
	}
}

// Measure returns the mean squared error and the largest error. Neither is NaN.
func (t *Tape) Measure(net Net, points Points) (mse, worst float64) {
	peaks := t.weights
	clear(peaks)
	for i := range points {
		t.forward(net, &points[i])
		mse += floats.Dot(t.errors, t.errors)
		t.vector.Abs(t.errors, t.errors)
		t.vector.Max(peaks, peaks, t.errors)
		if t.stopped() {
			points = points[:i+1]
			break
		}
	}
	if math.IsNaN(mse) {
		return math.Inf(1), math.Inf(1)
	}
	return mse / float64(points.Len()*t.Outputs), floats.Max(peaks)
}

// blockLoss returns the loss of the block just passed, and seeds backward with its derivatives.
func (t *Tape) blockLoss(norm Norm) float64 {
	seed := t.seed()
	if norm.Squarings == 0 {
		copy(seed, t.errors)
	} else {
		norm.weigh(t.vector, t.weights, t.errors)
		t.vector.Mul(seed, t.weights, t.weights)
		t.vector.Mul(seed, seed, t.errors)
	}
	return floats.Dot(seed, t.errors) / norm.Power()
}

// Gradient returns the sum of the norm's terms over the points and outputs, and sets gradient
// to its derivatives by the parameters.
func (t *Tape) Gradient(gradient []float64, net Net, points Points, norm Norm) (loss float64) {
	t.transpose(net)
	for _, sums := range t.sums {
		clear(sums)
	}
	for i := range points {
		if t.stopped() {
			return math.Inf(1)
		}
		t.forward(net, &points[i])
		loss += t.blockLoss(norm)
		t.applyFactors(t.seed(), points[i].factors)
		t.backward()
		for index, sums := range t.sums {
			rows, cols := len(t.deltas[index])/Lanes, len(t.values[index])/Lanes
			t.kernels.Dots(sums, rows, t.deltas[index], rows, t.values[index], cols, Lanes, Lanes)
		}
	}
	for index, sums := range t.sums {
		l, rows := Net{t.Shape, gradient}.Layer(index), len(t.deltas[index])/Lanes
		for i := range l.Outputs {
			for j := range l.Inputs + 1 {
				l.Row(i)[j] = sums[j*rows+i]
			}
		}
	}
	return loss
}
