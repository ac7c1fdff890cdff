package exact

import (
	"context"
	"math/big"
	"strconv"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/piecewise"
)

// ConstantDifference returns net - target in each output, if it can show by algebra that
// this is one rational on the whole domain. The target must be defined there: log(x) - log(x)
// counts as 0.
//
// Both sides are brought to sums of the same atoms. That uses the identities among the
// piecewise-linear functions, the symmetries and usual formulas of the smooth activations,
// and the signs that the domain's box fixes. It returns false if something is left over, if
// ctx ends, or after some tens of milliseconds of work; it takes up to a second only if the
// difference looks constant at a few points.
func ConstantDifference(ctx context.Context, f graph.Function, target *expr.Program, domain *expr.Domain) ([]*big.Rat, bool) {
	net, err := network.Chain(f)
	if err != nil {
		return nil, false
	}
	if !sizesAgree(net, target, domain) {
		return nil, false
	}
	work := workWorthDoing(net, target, domain.Sides)
	if work == 0 {
		return nil, false
	}
	return differenceByAlgebra(ctx, net, target, domain, work)
}

func differenceByAlgebra(ctx context.Context, net *network.Network, target *expr.Program, domain *expr.Domain, maxWork int) ([]*big.Rat, bool) {
	a := &algebra{atoms: map[string]*atom{}, maxWork: maxWork}
	values := make([]form, len(domain.Sides))
	for i, side := range domain.Sides {
		if side.IsFlat() {
			values[i] = a.constant(*side.Lo)
		} else {
			values[i] = a.intern("x"+strconv.Itoa(i), cover(side)).form()
		}
	}
	wanted := a.program(target, values)
	for i := range net.Layers {
		if values = a.layer(&net.Layers[i], values); a.failed || ctx.Err() != nil {
			return nil, false
		}
	}
	differences := make([]*big.Rat, len(values))
	for i, value := range values {
		difference := a.sub(value, wanted[i])
		if a.failed || !difference.isConstant() {
			return nil, false
		}
		differences[i] = difference.constant
	}
	return differences, true
}

func (a *algebra) layer(layer *network.Layer, inputs []form) []form {
	outputs := make([]form, layer.Outputs)
	for row := 0; row < len(outputs) && !a.failed; row++ {
		parts := []form{a.constant(layer.Bias[row])}
		for i, weight := range layer.Row(row) {
			if !weight.IsZero() && !a.failed {
				parts = append(parts, a.mul(a.constant(weight), inputs[i]))
			}
		}
		outputs[row] = a.activate(layer.Activation(row), a.sum(parts...))
	}
	return outputs
}

// constant spells an irrational c as a target would, so that the two can cancel.
func (a *algebra) constant(c expr.Const) form {
	if r, ok := c.Rat(); ok {
		return constant(r)
	}
	return a.program(c.Program(), nil)[0]
}

func (a *algebra) program(p *expr.Program, inputs []form) []form {
	values := make([]form, len(p.Nodes))
	for i, node := range p.Nodes {
		switch {
		case !a.afford(node.Value):
			values[i] = a.fail()
		case node.Op.Arity() == 0:
			values[i] = a.leaf(node, inputs)
		case node.Op.Arity() == 1:
			values[i] = a.unary(node, values[node.A])
		default:
			values[i] = a.binary(node, values[node.A], values[node.B])
		}
	}
	outputs := make([]form, len(p.Outputs))
	for i, node := range p.Outputs {
		outputs[i] = values[node]
	}
	return outputs
}

func (a *algebra) leaf(node expr.Node, inputs []form) form {
	switch node.Op { //nolint:exhaustive // the operations without operands; any other fails
	case expr.OpNumber:
		return constant(node.Value)
	case expr.OpVar:
		return inputs[node.N]
	case expr.OpPi:
		return a.pi()
	case expr.OpE:
		return a.exp(integer(1))
	}
	return a.fail()
}

func (a *algebra) pi() form { return a.intern("pi", spanAround(interval.New(spanPrec).SetPi())).form() }

func (a *algebra) unary(node expr.Node, u form) form {
	switch node.Op {
	case expr.OpNeg:
		return a.neg(u)
	case expr.OpActivate:
		return a.activate(node.Act, u)
	case expr.OpPowInt:
		return a.power(u, node.N)
	}
	return a.fail()
}

func (a *algebra) binary(node expr.Node, u, v form) form {
	switch node.Op {
	case expr.OpAdd:
		return a.sum(u, v)
	case expr.OpSub:
		return a.sub(u, v)
	case expr.OpMul:
		return a.mul(u, v)
	case expr.OpDiv:
		return a.mul(u, a.reciprocal(v))
	case expr.OpMax:
		return a.max(u, v)
	case expr.OpMin:
		return a.min(u, v)
	case expr.OpPow:
		if u.equal(a.exp(integer(1))) {
			return a.exp(v)
		}
		return a.intern("pow", spanAround(interval.New(spanPrec).Pow(enclose(u.values), enclose(v.values))), u, v).form()
	case expr.OpAtan2:
		return a.intern("atan2", spanAround(interval.New(spanPrec).Atan2(enclose(u.values), enclose(v.values))), u, v).form()
	case expr.OpRotX:
		if node.N == 1 || node.N == -1 {
			return u
		}
		return a.intern("rotx", piecewise.Span{}, u, v, integer(node.N)).form()
	case expr.OpRotY:
		if node.N == 1 || node.N == -1 {
			return a.scale(v, big.NewRat(node.N, 1))
		}
		return a.intern("roty", piecewise.Span{}, u, v, integer(node.N)).form()
	case expr.OpNumber, expr.OpPi, expr.OpE, expr.OpVar, expr.OpNeg, expr.OpPowInt, expr.OpActivate:
	}
	return a.fail()
}
