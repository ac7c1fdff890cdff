package exact

import (
	"cmp"
	"context"
	"math/big"
	"strconv"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/piecewise"
)

// ConstantDifference returns net - target in each output, if it can show by algebra that
// this is one rational on the whole domain. Both must be defined there: log(x) - log(x)
// counts as 0.
//
// Both sides are brought to sums of the same atoms. That uses the identities among the
// piecewise-linear functions, the symmetries and usual formulas of the smooth activations,
// and the signs that the domain's box fixes. It returns false if something is left over, if
// ctx ends, or after some tens of milliseconds of work; it takes up to a second only if the
// difference looks constant at a few points.
func ConstantDifference(
	ctx context.Context, net graph.Function, target *expr.Program, domain *expr.Domain,
) ([]*big.Rat, bool) {
	if !sizesAgree(net, target, domain) {
		return nil, false
	}
	work := workWorthDoing(net, target, domain.Sides)
	if work == 0 {
		return nil, false
	}
	return differenceByAlgebra(ctx, net, target, domain, work)
}

func differenceByAlgebra(
	ctx context.Context, net graph.Function, target *expr.Program, domain *expr.Domain, maxWork int,
) ([]*big.Rat, bool) {
	a := &algebra{atoms: map[string]*atom{}, maxWork: maxWork}
	w := walker{a, ctx}
	values := make([]form, len(domain.Sides))
	for i, side := range domain.Sides {
		if side.IsFlat() {
			values[i] = w.Constant(*side.Lo)
		} else {
			values[i] = a.intern("x"+strconv.Itoa(i), cover(side)).form()
		}
	}
	wanted, targetErr := graph.Walk(graph.FromProgram(target), w, values)
	values, err := graph.Walk(net.Graph(), w, values)
	if targetErr != nil || err != nil {
		return nil, false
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

// walker is the [graph.Algebra] of forms.
type walker struct {
	*algebra
	ctx context.Context
}

func (w walker) Err() error { return cmp.Or(errIf(w.failed), w.ctx.Err()) }

// Constant spells an irrational c as a target would, so that the two can cancel.
func (w walker) Constant(c expr.Const) form {
	if r, ok := c.Rat(); ok {
		return constant(r)
	}
	p := c.Program()
	switch p.Nodes[p.Outputs[0]].Op { //nolint:exhaustive // any other is walked
	case expr.OpPi:
		return w.pi()
	case expr.OpE:
		return w.exp(integer(1))
	}
	b := graph.NewBuilder(1)
	values, err := graph.Walk(b.Finish(b.Program(p, b.Input())...), w, []form{integer(0)})
	if err != nil {
		return w.fail()
	}
	return values[0]
}

func (w walker) Sum(row graph.Row, bias expr.Const, x []form) form {
	parts := []form{w.Constant(bias)}
	for k, weight := range row.Weights {
		if !weight.IsZero() && !w.failed {
			parts = append(parts, w.mul(w.Constant(weight), x[row.Column(k)]))
		}
	}
	return w.sum(parts...)
}

func (w walker) Operate(operation expr.Node, u, v form) form {
	switch {
	case !w.afford(nil):
		return w.fail()
	case operation.Op.Arity() == 1:
		return w.unary(operation, u)
	}
	return w.binary(operation, u, v)
}

// Choose fails. An atom's values are recorded for the whole domain, on which a branch need not be defined.
func (w walker) Choose(_, _, _ form) form { return w.fail() }

func (a *algebra) pi() form { return a.intern("pi", spanAround(interval.New(spanPrec).SetPi())).form() }

func (a *algebra) unary(node expr.Node, u form) form {
	switch node.Op { //nolint:exhaustive // the method declines any other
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
	case expr.OpNumber, expr.OpPi, expr.OpE, expr.OpVar, expr.OpNeg, expr.OpPowInt, expr.OpActivate, expr.OpLookup,
		expr.OpProvided:
	}
	return a.fail()
}
