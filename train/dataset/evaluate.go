package dataset

import (
	"math"

	"github.com/minwidth/minwidth/expr"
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
		if node.Op == expr.OpActivate {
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
	switch node.Op {
	case expr.OpVar:
		for lane, x := range block {
			values[lane] = x[node.N]
		}
	case expr.OpActivate:
		copy(values, e.values[node.A])
		e.activators[index](values, e.slopes)
	default:
		f, a, b := operation(node), values, values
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

// operation returns a node's function of its operands. It ignores those beyond its arity.
func operation(node *expr.Node) func(a, b float64) float64 {
	constant := func(c float64) func(_, _ float64) float64 { return func(_, _ float64) float64 { return c } }
	n := float64(node.N)
	switch node.Op {
	case expr.OpNumber:
		c, _ := node.Value.Float64()
		return constant(c)
	case expr.OpPi:
		return constant(math.Pi)
	case expr.OpE:
		return constant(math.E)
	case expr.OpAdd:
		return func(a, b float64) float64 { return a + b }
	case expr.OpSub:
		return func(a, b float64) float64 { return a - b }
	case expr.OpMul:
		return func(a, b float64) float64 { return a * b }
	case expr.OpDiv:
		return func(a, b float64) float64 { return a / b }
	case expr.OpNeg:
		return func(a, _ float64) float64 { return -a }
	case expr.OpPowInt:
		return func(a, _ float64) float64 { return math.Pow(a, n) }
	case expr.OpPow:
		return math.Pow
	case expr.OpMin:
		return math.Min
	case expr.OpMax:
		return math.Max
	case expr.OpRotX:
		return func(a, b float64) float64 { return math.Hypot(a, b) * math.Cos(n*math.Atan2(b, a)) }
	case expr.OpRotY:
		return func(a, b float64) float64 { return math.Hypot(a, b) * math.Sin(n*math.Atan2(b, a)) }
	}
	f := [...]func(float64) float64{
		expr.OpExp: math.Exp, expr.OpExpm1: math.Expm1, expr.OpLog: math.Log, expr.OpLog1p: math.Log1p,
		expr.OpSqrt: math.Sqrt, expr.OpSin: math.Sin, expr.OpCos: math.Cos, expr.OpTan: math.Tan,
		expr.OpAtan: math.Atan, expr.OpTanh: math.Tanh, expr.OpErf: math.Erf, expr.OpAbs: math.Abs,
	}[node.Op]
	return func(a, _ float64) float64 { return f(a) }
}
