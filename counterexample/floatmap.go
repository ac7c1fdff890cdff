package counterexample

import (
	"math"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/network"
)

// floatMap approximates a map, with no bound on its error. It serves one goroutine.
type floatMap func(x []float64) []float64

func compileProgram(p *expr.Program) floatMap {
	values, steps := make([]float64, len(p.Nodes)), make([]func(a, b float64) float64, len(p.Nodes))
	for i, n := range p.Nodes {
		steps[i] = compileNode(n)
	}
	return func(x []float64) []float64 {
		for i := range p.Nodes {
			if n := &p.Nodes[i]; n.Op == expr.OpVar {
				values[i] = x[n.N]
			} else {
				values[i] = steps[i](values[n.A], values[n.B])
			}
		}
		y := make([]float64, len(p.Outputs))
		for k, i := range p.Outputs {
			y[k] = values[i]
		}
		return y
	}
}

func compileNode(n expr.Node) func(a, b float64) float64 {
	unary := func(f func(float64) float64) func(a, b float64) float64 {
		return func(a, _ float64) float64 { return f(a) }
	}
	switch n.Op {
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
		return func(a, _ float64) float64 { return math.Pow(a, float64(n.N)) }
	case expr.OpPow:
		return math.Pow
	case expr.OpMin:
		return math.Min
	case expr.OpMax:
		return math.Max
	case expr.OpRotX:
		return func(a, b float64) float64 { return math.Hypot(a, b) * math.Cos(float64(n.N)*math.Atan2(b, a)) }
	case expr.OpRotY:
		return func(a, b float64) float64 { return math.Hypot(a, b) * math.Sin(float64(n.N)*math.Atan2(b, a)) }
	case expr.OpActivate:
		return unary(compileActivation(n.Act))
	case expr.OpNumber, expr.OpPi, expr.OpE, expr.OpVar:
		value, _ := n.Enclose(interval.New(64), nil, nil).Lo().Float64()
		return func(_, _ float64) float64 { return value }
	}
	return unary(map[expr.Op]func(float64) float64{
		expr.OpExp: math.Exp, expr.OpExpm1: math.Expm1, expr.OpLog: math.Log, expr.OpLog1p: math.Log1p,
		expr.OpSqrt: math.Sqrt, expr.OpSin: math.Sin, expr.OpCos: math.Cos, expr.OpTan: math.Tan,
		expr.OpAtan: math.Atan, expr.OpTanh: math.Tanh, expr.OpErf: math.Erf, expr.OpAbs: math.Abs,
	}[n.Op])
}

func compileActivation(a activation.Activation) func(float64) float64 {
	if lowEnd, highEnd, ok := a.Clamp(); ok {
		low, high := math.Inf(-1), math.Inf(1)
		if lowEnd != nil {
			low = toFloat(lowEnd)
		}
		if highEnd != nil {
			high = toFloat(highEnd)
		}
		return func(x float64) float64 { return min(max(x, low), high) }
	}
	if e, ok := a.Exponential(); ok {
		slope, scale, rate := toFloat(e.Slope), toFloat(e.Scale), toFloat(e.Rate)
		return func(x float64) float64 { return slope*max(x, 0) + scale*math.Expm1(rate*min(x, 0)) }
	}
	switch a.Kind() {
	case activation.LeakyReLU:
		slope := toFloat(a.Params()[0])
		return func(x float64) float64 { return max(x, 0) + slope*min(x, 0) }
	case activation.Softplus:
		rate := toFloat(a.Params()[0])
		return func(x float64) float64 { return max(x, 0) + math.Log1p(math.Exp(-rate*math.Abs(x)))/rate }
	case activation.Sigmoid:
		return func(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
	case activation.GELU:
		return func(x float64) float64 { return x * math.Erfc(-x/math.Sqrt2) / 2 }
	case activation.GELUTanh:
		return func(x float64) float64 { return x * (1 + math.Tanh(math.Sqrt2/math.SqrtPi*(x+0.044715*x*x*x))) / 2 }
	}
	return math.Tanh
}

func compileNetwork(net *network.Network) floatMap {
	type neuron struct {
		weights  []float64
		bias     float64
		activate func(float64) float64
	}
	layers := make([][]neuron, len(net.Layers))
	for l := range net.Layers {
		layer := &net.Layers[l]
		layers[l] = make([]neuron, layer.Outputs)
		for j := range layers[l] {
			n := &layers[l][j]
			n.weights, n.activate = make([]float64, layer.Inputs), compileActivation(layer.Activation(j))
			n.bias, _ = layer.Bias[j].Float64()
			for i, weight := range layer.Row(j) {
				n.weights[i], _ = weight.Float64()
			}
		}
	}
	return func(x []float64) []float64 {
		for _, layer := range layers {
			y := make([]float64, len(layer))
			for j, n := range layer {
				y[j] = n.activate(dot(n.weights, x) + n.bias)
			}
			x = y
		}
		return x
	}
}
