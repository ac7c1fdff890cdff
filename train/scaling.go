package train

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/minwidth/minwidth/claims/budget"
	"github.com/minwidth/minwidth/train/dataset"
	"github.com/minwidth/minwidth/train/internal/model"
)

// axis maps a coordinate to (x - centre)/scale.
type axis struct{ centre, scale float64 }

// scaling brings inputs and targets to about [-1,1], where the optimizers' constants apply.
// It leaves DISK as it is.
//
// Without a budget all outputs have one scale, so the losses only change by a factor. With one, each
// error counts as a share of what the budget allows that output at that point.
type scaling struct {
	inputs, outputs []axis
	budget          *budget.Budget
	// unit is the size, among the targets or as such a share, of an error of 1 in training.
	unit float64
}

func scalingOf(s dataset.Set, b *budget.Budget) scaling {
	inputs, outputs := axesOf(s.Inputs), axesOf(s.Targets)
	common := 0.0
	for _, a := range outputs {
		common = max(common, a.scale)
	}
	for k := range outputs {
		if !b.HasClaim() {
			outputs[k].scale = common
		}
	}
	for _, axes := range [][]axis{inputs, outputs} {
		for i := range axes {
			if axes[i].scale < 1/dataset.MaxMagnitude {
				axes[i].scale = 1
			}
		}
	}
	if !b.HasClaim() {
		return scaling{inputs: inputs, outputs: outputs, unit: outputs[0].scale}
	}
	// The unit leaves the strictest output a geometric mean factor of 1.
	unit := 0.0
	for k, a := range outputs {
		logarithms := 0.0
		for _, y := range s.Targets {
			logarithms += math.Log(b.Allowed(k, y[k]))
		}
		unit = max(unit, a.scale/math.Exp(logarithms/float64(s.Len())))
	}
	return scaling{inputs: inputs, outputs: outputs, budget: b, unit: unit}
}

// axesOf uses powers of two and short centres, which cost few digits when they are undone.
func axesOf(points [][]float64) []axis {
	axes := make([]axis, len(points[0]))
	for i := range axes {
		lo, hi := math.Inf(1), math.Inf(-1)
		for _, x := range points {
			lo, hi = min(lo, x[i]), max(hi, x[i])
		}
		axes[i].centre = lo
		if hi-lo >= 1/dataset.MaxMagnitude {
			scale := math.Exp2(math.Round(math.Log2((hi - lo) / 2)))
			axes[i] = axis{math.Round((lo+hi)/scale*4) * scale / 8, scale}
		}
	}
	return axes
}

// loss scales a mean squared error.
func (s scaling) loss(mse float64) float64 { return mse / s.unit / s.unit }

// add appends the points of a set, scaled. The zero scaling changes nothing.
func (s scaling) add(points *model.Points, set dataset.Set) {
	var x, y []float64
	factors := make([]float64, len(s.outputs))
	for k := range set.Inputs {
		x, y = scaled(x, set.Inputs[k], s.inputs), scaled(y, set.Targets[k], s.outputs)
		if points.Append(x, y); s.budget != nil {
			for i, a := range s.outputs {
				factors[i] = a.scale / s.unit / s.budget.Allowed(i, set.Targets[k][i])
			}
			points.Weigh(factors)
		}
	}
}

func (s scaling) points(set dataset.Set) (points model.Points) {
	s.add(&points, set)
	return points
}

func scaled(buffer, x []float64, axes []axis) []float64 {
	buffer = append(buffer[:0], x...)
	for i, a := range axes {
		buffer[i] = (x[i] - a.centre) / a.scale
	}
	return buffer
}

// undo returns the network that does on the problem what net does on the scaled one.
func (s scaling) undo(net model.Net) model.Net {
	net = net.Clone()
	first, last := net.Layer(0), net.Layer(net.Depth)
	for neuron := range first.Outputs {
		row := first.Row(neuron)
		for i, a := range s.inputs {
			row[i] /= a.scale
			row[first.Inputs] -= row[i] * a.centre
		}
	}
	for k, a := range s.outputs {
		floats.Scale(a.scale, last.Row(k))
		last.Row(k)[last.Inputs] += a.centre
	}
	return net
}

// close reports whether two inputs are too near each other to be worth a point each.
func (s scaling) close(x, y []float64) bool {
	for i, a := range s.inputs {
		if math.Abs(x[i]-y[i]) > 2e-3*a.scale {
			return false
		}
	}
	return true
}
