package dataset

import (
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/estimate"
	"github.com/minwidth/minwidth/train/internal/model"
)

// block holds a value at each of [model.Lanes] points.
type block = []float64

// evaluator runs a target in float64, on a block of points at a time. It is the [graph.Algebra]
// that records the steps, with the vector kernels of training for the activations.
type evaluator struct {
	inputs, outputs []block
	steps           []func()
}

func newEvaluator(p *expr.Program) *evaluator {
	e := &evaluator{inputs: make([]block, p.Inputs)}
	for i := range e.inputs {
		e.inputs[i] = make(block, model.Lanes)
	}
	e.outputs, _ = graph.Walk[block](graph.FromProgram(p), e, e.inputs) // recording never fails
	return e
}

// at returns the outputs at each point. Where one is undefined or overflows it is not finite.
func (e *evaluator) at(points [][]float64) [][]float64 {
	outputs := make([][]float64, 0, len(points))
	for start := 0; start < len(points); start += model.Lanes {
		some := points[start:min(start+model.Lanes, len(points))]
		for lane, x := range some {
			for i, input := range e.inputs {
				input[lane] = x[i]
			}
		}
		for _, step := range e.steps {
			step()
		}
		for lane := range some {
			y := make([]float64, len(e.outputs))
			for k, output := range e.outputs {
				y[k] = output[lane]
			}
			outputs = append(outputs, y)
		}
	}
	return outputs
}

// lanewise records a step that computes each lane by itself.
func (e *evaluator) lanewise(f func(lane int) float64) block {
	values := make(block, model.Lanes)
	e.steps = append(e.steps, func() {
		for lane := range values {
			values[lane] = f(lane)
		}
	})
	return values
}

func (e *evaluator) Constant(c expr.Const) block {
	values := make(block, model.Lanes)
	x, _ := c.Float64()
	for lane := range values {
		values[lane] = x
	}
	return values
}

func (e *evaluator) Sum(row graph.Row, bias expr.Const, x []block) block {
	shift, _ := bias.Float64()
	var weights []float64
	var terms []block
	for k, w := range row.Weights {
		if weight, _ := w.Float64(); weight != 0 {
			weights, terms = append(weights, weight), append(terms, x[row.Column(k)])
		}
	}
	return e.lanewise(func(lane int) float64 {
		sum := shift
		for k, term := range terms {
			sum += weights[k] * term[lane]
		}
		return sum
	})
}

func (e *evaluator) Operate(operation expr.Node, a, b block) block {
	if operation.Op != expr.OpActivate || operation.Act.IsElementary() {
		f := estimate.Operation(&operation)
		return e.lanewise(func(lane int) float64 { return f(a[lane], b[lane]) })
	}
	values, slopes, activate := make(block, model.Lanes), make(block, model.Lanes), model.NewActivator(operation.Act)
	e.steps = append(e.steps, func() {
		copy(values, a)
		activate(values, slopes)
	})
	return values
}

func (e *evaluator) Choose(test, then, otherwise block) block {
	return e.lanewise(func(lane int) float64 { return estimate.Choice(test[lane], then[lane], otherwise[lane]) })
}

func (e *evaluator) Err() error { return nil }
