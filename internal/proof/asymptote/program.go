package asymptote

import (
	"math/big"

	"github.com/minwidth/minwidth/expr"
)

func (h *halfLine) program(p *expr.Program, x expansion) []expansion {
	values, detailed := make([]expansion, len(p.Nodes)), needDetail(p)
	for i, node := range p.Nodes {
		h.coarse = !detailed[i]
		switch node.Op.Arity() {
		case 0:
			values[i] = h.leaf(node, x)
		case 1:
			values[i] = h.unary(node, values[node.A])
		default:
			values[i] = h.binary(node, values[node.A], values[node.B])
		}
	}
	outputs := make([]expansion, len(p.Outputs))
	for i, node := range p.Outputs {
		outputs[i] = values[node]
	}
	return outputs
}

// needDetail marks the nodes whose rate of decay may matter: those that reach an output
// through anything but the operations of a network.
func needDetail(p *expr.Program) []bool {
	detailed := make([]bool, len(p.Nodes))
	isNumber := func(i int) bool { return p.Nodes[i].Op == expr.OpNumber }
	for i := len(p.Nodes) - 1; i >= 0; i-- {
		node, needed := p.Nodes[i], true
		switch node.Op {
		case expr.OpAdd, expr.OpSub, expr.OpNeg:
			needed = detailed[i]
		case expr.OpActivate:
			_, settles := node.Act.Tail(+1)
			needed = detailed[i] || !settles || node.Act.IsElementary()
		case expr.OpMul:
			needed = detailed[i] || !isNumber(node.A) && !isNumber(node.B)
		}
		for _, operand := range node.Operands() {
			detailed[operand] = detailed[operand] || needed
		}
	}
	return detailed
}

func (h *halfLine) leaf(node expr.Node, x expansion) expansion {
	switch node.Op { //nolint:exhaustive // the operations without operands; any other is unknown
	case expr.OpNumber:
		return constant(node.Value)
	case expr.OpVar:
		return x
	case expr.OpPi:
		return bounded(h.interval().SetPi())
	case expr.OpE:
		return bounded(h.interval().SetE())
	}
	return h.unknown()
}

func (h *halfLine) unary(node expr.Node, u expansion) expansion {
	switch node.Op {
	case expr.OpNeg:
		return h.neg(u)
	case expr.OpPowInt:
		return h.power(u, big.NewRat(node.N, 1))
	case expr.OpActivate:
		return h.activate(node.Act, u)
	}
	return h.unknown()
}

func (h *halfLine) binary(node expr.Node, u, v expansion) expansion {
	switch node.Op {
	case expr.OpAdd:
		return h.add(u, v)
	case expr.OpSub:
		return h.sub(u, v)
	case expr.OpMul:
		return h.mul(u, v)
	case expr.OpDiv:
		return h.mul(u, h.power(v, minusOne))
	case expr.OpMax:
		return h.max(u, v)
	case expr.OpMin:
		return h.neg(h.max(h.neg(u), h.neg(v)))
	case expr.OpPow:
		return h.pow(u, v)
	case expr.OpAtan2:
		return h.atan2(u, v)
	}
	return h.unknown()
}
