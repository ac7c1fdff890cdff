package sample

import (
	"math"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/interval"
)

// operation is a node of a program in float64. It gives NaN or an infinity where undefined.
type operation func(a, b float64) float64

// compile returns p as a float64 function, which serves one goroutine.
func compile(p *expr.Program) func(x []float64) []float64 {
	operations := make([]operation, len(p.Nodes))
	for i, node := range p.Nodes {
		operations[i] = operationOf(node)
	}
	values := make([]float64, len(p.Nodes))
	return func(x []float64) []float64 {
		for i := range p.Nodes {
			switch node := &p.Nodes[i]; {
			case node.Op == expr.OpVar:
				values[i] = x[node.N]
			case node.Op.Arity() == 2:
				values[i] = operations[i](values[node.A], values[node.B])
			default:
				values[i] = operations[i](values[node.A], 0)
			}
		}
		outputs := make([]float64, len(p.Outputs))
		for k, node := range p.Outputs {
			outputs[k] = values[node]
		}
		return outputs
	}
}

func operationOf(node expr.Node) operation {
	n := float64(node.N)
	switch node.Op {
	case expr.OpNumber, expr.OpPi, expr.OpE:
		value, _ := node.Enclose(interval.New(64), nil, nil).Lo().Float64()
		return func(_, _ float64) float64 { return value }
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
	f := map[expr.Op]func(float64) float64{
		expr.OpExp: math.Exp, expr.OpExpm1: math.Expm1, expr.OpLog: math.Log, expr.OpLog1p: math.Log1p,
		expr.OpSqrt: math.Sqrt, expr.OpSin: math.Sin, expr.OpCos: math.Cos, expr.OpTan: math.Tan,
		expr.OpAtan: math.Atan, expr.OpTanh: math.Tanh, expr.OpErf: math.Erf, expr.OpAbs: math.Abs,
		expr.OpActivate: Activation(node.Act),
	}[node.Op]
	return func(a, _ float64) float64 { return f(a) }
}

// Activation returns a in float64.
func Activation(a activation.Activation) func(float64) float64 {
	if low, high, ok := a.Clamp(); ok {
		lo, hi := math.Inf(-1), math.Inf(1)
		if low != nil {
			lo = Float(low)
		}
		if high != nil {
			hi = Float(high)
		}
		return func(x float64) float64 { return min(max(x, lo), hi) }
	}
	if e, ok := a.Exponential(); ok {
		slope, scale, rate := Float(e.Slope), Float(e.Scale), Float(e.Rate)
		return func(x float64) float64 { return slope*max(x, 0) + scale*math.Expm1(rate*min(x, 0)) }
	}
	switch a.Kind() {
	case activation.LeakyReLU:
		slope := Float(a.Params()[0])
		return func(x float64) float64 { return max(x, 0) + slope*min(x, 0) }
	case activation.Softplus:
		rate := Float(a.Params()[0])
		return func(x float64) float64 { return max(x, 0) + math.Log1p(math.Exp(-rate*math.Abs(x)))/rate }
	case activation.Tanh:
		return math.Tanh
	case activation.Sigmoid:
		return func(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
	case activation.GELU:
		return func(x float64) float64 { return x * math.Erfc(-x/math.Sqrt2) / 2 }
	default:
		return func(x float64) float64 { return x * (1 + math.Tanh(math.Sqrt(2/math.Pi)*(x+0.044715*x*x*x))) / 2 }
	}
}
