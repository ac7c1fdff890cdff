package estimate

import (
	"math"

	"github.com/minwidth/minwidth/expr"
)

// Program returns p in float64.
func Program(p *expr.Program) Map {
	values, operations := make([]float64, len(p.Nodes)), make([]func(a, b float64) float64, len(p.Nodes))
	for i := range p.Nodes {
		if node := &p.Nodes[i]; node.Op != expr.OpVar {
			operations[i] = Operation(node)
		}
	}
	return func(x []float64) []float64 {
		for i := range p.Nodes {
			if node := &p.Nodes[i]; node.Op == expr.OpVar {
				values[i] = x[node.N]
			} else {
				values[i] = operations[i](values[node.A], values[node.B])
			}
		}
		y := make([]float64, len(p.Outputs))
		for k, i := range p.Outputs {
			y[k] = values[i]
		}
		return y
	}
}

// Operation returns a node's function of its operands. It ignores those beyond its arity.
// The node must not be a variable.
func Operation(node *expr.Node) func(a, b float64) float64 {
	constant := func(c float64) func(_, _ float64) float64 { return func(_, _ float64) float64 { return c } }
	n := float64(node.N)
	switch node.Op {
	case expr.OpNumber:
		return constant(Rat(node.Value))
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
	case expr.OpAtan2:
		return math.Atan2
	}
	f := node.Act.Estimate()
	return func(a, _ float64) float64 { return f(a) }
}
