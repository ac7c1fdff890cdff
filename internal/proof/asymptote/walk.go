package asymptote

import (
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// outputs returns those of a graph with one input.
func (h *halfLine) outputs(g *graph.Graph, x expansion) []expansion {
	values, detailed := graph.NewLazy[expansion](g, walker{h}, []expansion{x}), needDetail(g)
	for id := range g.Nodes {
		h.coarse = !detailed[id]
		values.At(graph.Entry{Node: graph.ID(id)})
	}
	outputs := make([]expansion, len(g.Results))
	for k, result := range g.Results {
		outputs[k] = values.At(result)
	}
	return outputs
}

// needDetail marks the nodes whose rate of decay may matter: those that reach an output
// through anything but sums, constant factors and activations that settle.
func needDetail(g *graph.Graph) []bool {
	detailed := make([]bool, len(g.Nodes))
	isConstant := func(id graph.ID) bool { return g.Nodes[id].Kind == graph.Constant }
	magnifies := func(f activation.Activation) bool {
		_, settles := f.Tail(+1)
		return !settles || f.IsElementary()
	}
	for id := len(g.Nodes) - 1; id > 0; id-- {
		n, needed := &g.Nodes[id], detailed[id]
		switch {
		case n.Kind == graph.Apply:
			needed = needed || slices.ContainsFunc(n.Functions, magnifies)
		case n.Kind == graph.Arithmetic && n.Op == expr.OpMul:
			needed = needed || !slices.ContainsFunc(n.Operands, isConstant)
		case n.Kind == graph.Arithmetic:
			needed = needed || n.Op != expr.OpAdd && n.Op != expr.OpSub && n.Op != expr.OpNeg
		}
		for _, operand := range n.Operands {
			detailed[operand] = detailed[operand] || needed
		}
	}
	return detailed
}

// walker is the [graph.Algebra] of expansions.
type walker struct{ *halfLine }

func (w walker) Constant(c expr.Const) expansion { return single(w.coefficientOf(c), level) }

func (w walker) Sum(row graph.Row, bias expr.Const, x []expansion) expansion {
	sum := w.Constant(bias)
	for k, weight := range row.Weights {
		if !weight.IsZero() {
			sum = w.add(sum, w.scale(x[row.Column(k)], w.coefficientOf(weight)))
		}
	}
	return sum
}

func (w walker) Operate(operation expr.Node, u, v expansion) expansion {
	if operation.Op.Arity() == 1 {
		return w.unary(operation, u)
	}
	return w.binary(operation, u, v)
}

// Choose knows nothing until the test has settled, since a branch may be undefined where it is not taken.
func (w walker) Choose(test, then, otherwise expansion) expansion {
	switch x := w.values(test); {
	case x.Lo().Sign() >= 0:
		return then
	case x.Hi().Sign() < 0:
		return otherwise
	}
	return w.unknown()
}

func (walker) Err() error { return nil }

func (h *halfLine) unary(node expr.Node, u expansion) expansion {
	switch node.Op { //nolint:exhaustive // of any other, nothing is known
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
	switch node.Op { //nolint:exhaustive // of any other, nothing is known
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
	case expr.OpLookup:
		return bounded(node.Enclose(h.interval(), h.values(u), h.values(v)))
	case expr.OpProvided:
		return u
	case expr.OpAtan2:
		return h.atan2(u, v)
	}
	return h.unknown()
}
