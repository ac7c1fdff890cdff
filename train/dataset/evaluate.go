package dataset

import (
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/estimate"
	"github.com/minwidth/minwidth/train/internal/model"
)

// evaluator runs a program in float64, on a block of points at a time.
type evaluator struct {
	program    *expr.Program
	values     [][]float64
	activators map[int]model.Activator
	slopes     []float64
}

func newEvaluator(p *expr.Program) *evaluator {
	e := &evaluator{p, make([][]float64, len(p.Nodes)), map[int]model.Activator{}, make([]float64, model.Lanes)}
	for i, node := range p.Nodes {
		e.values[i] = make([]float64, model.Lanes)
		if node.Op == expr.OpActivate && !node.Act.IsElementary() {
			e.activators[i] = model.NewActivator(node.Act)
		}
	}
	return e
}

// at returns the outputs at each point. Where one is undefined or overflows it is not finite.
func (e *evaluator) at(points [][]float64) [][]float64 {
	outputs := make([][]float64, 0, len(points))
	for start := 0; start < len(points); start += model.Lanes {
		block := points[start:min(start+model.Lanes, len(points))]
		for i := range e.program.Nodes {
			e.run(i, block)
		}
		for lane := range block {
			y := make([]float64, len(e.program.Outputs))
			for k, node := range e.program.Outputs {
				y[k] = e.values[node][lane]
			}
			outputs = append(outputs, y)
		}
	}
	return outputs
}

func (e *evaluator) run(index int, block [][]float64) {
	node, values := &e.program.Nodes[index], e.values[index]
	switch {
	case node.Op == expr.OpVar:
		for lane, x := range block {
			values[lane] = x[node.N]
		}
	case e.activators[index] != nil:
		copy(values, e.values[node.A])
		e.activators[index](values, e.slopes)
	default:
		f, a, b := estimate.Operation(node), values, values
		if node.Op.Arity() > 0 {
			a = e.values[node.A]
		}
		if node.Op.Arity() > 1 {
			b = e.values[node.B]
		}
		for lane := range block {
			values[lane] = f(a[lane], b[lane])
		}
	}
}
