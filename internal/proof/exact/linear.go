package exact

import (
	"math/big"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/piecewise"
)

// Every function in this file is right on the span it is given, and arbitrary outside it.

// network returns the outputs of net, which has one input.
func (b *budget) network(net *network.Network, span piecewise.Span) []*piecewise.Func {
	var stretches [][]network.Layer
	first := 0
	for i, layer := range net.Layers {
		for _, act := range layer.Activations {
			if _, ok := act.Linear(); !ok {
				return []*piecewise.Func{b.fail()}
			}
		}
		if layer.Outputs == 1 || i == len(net.Layers)-1 {
			stretches, first = append(stretches, net.Layers[first:i+1]), i+1
		}
	}
	return b.chain(stretches, span)
}

// chain composes stretches of layers, each with one input. A balanced tree touches each knot
// logarithmically often, where going layer by layer would take quadratic time.
func (b *budget) chain(stretches [][]network.Layer, span piecewise.Span) []*piecewise.Func {
	if len(stretches) == 1 {
		values := []*piecewise.Func{piecewise.Identity()}
		for i := 0; i < len(stretches[0]) && !b.failed; i++ {
			values = b.layer(&stretches[0][i], values, span)
		}
		return values
	}
	half := len(stretches) / 2
	inner := b.chain(stretches[:half], span)[0]
	if !b.afford(0, max(bitsOf(span.Lo), bitsOf(span.Hi))) {
		return []*piecewise.Func{inner}
	}
	outputs := b.chain(stretches[half:], shorten(inner.Range(span)))
	for i, outer := range outputs {
		outputs[i] = b.compose(outer, inner).Restrict(span)
	}
	return outputs
}

func (b *budget) layer(layer *network.Layer, inputs []*piecewise.Func, span piecewise.Span) []*piecewise.Func {
	outputs := make([]*piecewise.Func, layer.Outputs)
	for row := range outputs {
		terms := []*piecewise.Func{piecewise.Constant(b.rational(layer.Bias[row]))}
		for i, weight := range layer.Row(row) {
			if !weight.IsZero() && !b.failed {
				terms = append(terms, b.scale(inputs[i], b.rational(weight)))
			}
		}
		act, _ := layer.Activation(row).Linear()
		outputs[row] = b.compose(act, b.sum(terms)).Restrict(span)
	}
	return outputs
}

func (b *budget) rational(c expr.Const) *big.Rat {
	if r, ok := c.Rat(); ok {
		return r
	}
	b.fail()
	return new(big.Rat)
}

// program returns the outputs of p, which has one input.
func (b *budget) program(p *expr.Program, span piecewise.Span) []*piecewise.Func {
	values := make([]*piecewise.Func, len(p.Nodes))
	for i, node := range p.Nodes {
		if values[i] = b.node(node, values, span).Restrict(span); b.failed {
			return nil
		}
	}
	outputs := make([]*piecewise.Func, len(p.Outputs))
	for i, node := range p.Outputs {
		outputs[i] = values[node]
	}
	return outputs
}

func (b *budget) node(node expr.Node, values []*piecewise.Func, span piecewise.Span) *piecewise.Func {
	var f, g *piecewise.Func
	if node.Op.Arity() > 0 {
		f = values[node.A]
	}
	if node.Op.Arity() > 1 {
		g = values[node.B]
	}
	switch node.Op {
	case expr.OpNumber:
		return piecewise.Constant(node.Value)
	case expr.OpVar:
		return piecewise.Identity()
	case expr.OpAdd:
		return b.add(f, g)
	case expr.OpSub:
		return b.add(f, g.Neg())
	case expr.OpNeg:
		return b.scale(f, big.NewRat(-1, 1))
	case expr.OpMax:
		return b.max(f, g, span)
	case expr.OpMin:
		return b.max(f.Neg(), g.Neg(), span).Neg()
	case expr.OpMul:
		if c, ok := constantValue(f); ok {
			return b.scale(g, c)
		}
		if c, ok := constantValue(g); ok {
			return b.scale(f, c)
		}
	case expr.OpDiv:
		if c, ok := constantValue(g); ok && c.Sign() != 0 {
			return b.scale(f, c.Inv(c))
		}
	case expr.OpPowInt, expr.OpRotX:
		if node.N == 1 {
			return f
		}
	case expr.OpRotY:
		if node.N == 1 {
			return g
		}
	case expr.OpActivate:
		if act, ok := node.Act.Linear(); ok {
			return b.compose(act, f)
		}
	case expr.OpPi, expr.OpE, expr.OpPow:
	}
	return b.fail()
}

func constantValue(f *piecewise.Func) (*big.Rat, bool) {
	slope, intercept := f.Piece(0)
	return intercept, f.Pieces() == 1 && slope.Sign() == 0
}
