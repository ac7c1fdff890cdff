package estimate

import (
	"math"

	"github.com/minwidth/minwidth/expr"
)

// Operation returns a node's function of its operands. It ignores those beyond its arity.
// The node must have an operand.
func Operation(node *expr.Node) func(a, b float64) float64 {
	n := float64(node.N)
	switch node.Op {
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
	case expr.OpLookup:
		return lookup(node.Table, node.N)
	case expr.OpProvided:
		return func(a, _ float64) float64 { return a }
	case expr.OpAtan2:
		return math.Atan2
	case expr.OpActivate:
		f := node.Act.Estimate()
		return func(a, _ float64) float64 { return f(a) }
	case expr.OpNumber, expr.OpPi, expr.OpE, expr.OpVar:
	}
	panic("estimate: the operation has no operand")
}
