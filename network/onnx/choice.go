package onnx

import (
	"maps"
	"math"
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/network/onnx/internal/onnxpb"
)

// indicator describes a node that is 1 where test ≥ 0 and 0 elsewhere, or the opposite.
type indicator struct {
	test    graph.ID
	negated bool
}

func truth(holds bool) value {
	return value{kind: onnxpb.TensorProto_BOOL, data: []float64{choose(holds, 1.0, 0)}}
}

func (n *node) choice(i indicator, then, otherwise graph.ID) graph.ID {
	if i.negated {
		then, otherwise = otherwise, then
	}
	operands := []graph.ID{i.test, then, otherwise}
	return n.add(graph.Node{Kind: graph.Choice, Size: n.Node(then).Size, Operands: operands})
}

// indicated returns the truths, in the shape s, that an indicator describes.
func (n *node) indicated(s shape, i indicator) value {
	size := n.Node(i.test).Size
	id := n.choice(i, n.filled(size, one), n.filled(size, expr.Const{}))
	n.indicators[id] = i
	return n.holding(truth(true).withShape(s), id)
}

// indicatorOf describes a tensor of truths, by the comparison that made it if there is just one.
func (n *node) indicatorOf(condition value) indicator {
	id := n.vector(condition)
	if i, ok := n.indicators[id]; ok {
		return i
	}
	moved := n.Node(id)
	if moved.Kind == graph.Gather && len(moved.Operands) == 1 {
		if i, ok := n.indicators[moved.Operands[0]]; ok {
			i.test = n.gatherFrom(i.test, moved.Size, func(k int) int { return moved.Entries[k].Index })
			return i
		}
	}
	return indicator{test: n.operate(expr.OpSub, id, n.filled(moved.Size, expr.FromFloat64(0.5)))}
}

// atLeast returns the truths of a ≥ b, or of a < b if negated.
func (n *node) atLeast(a, b value, negated bool) value {
	a, b = n.broadcast(a, b)
	return n.relation(a, b, func(x, y float64) bool { return x >= y != negated }, func() value {
		return n.indicated(a.shape, indicator{n.operate(expr.OpSub, n.vector(a), n.vector(b)), negated})
	})
}

// relation compares two tensors of one shape: at once if they are stored, and else in the graph.
func (n *node) relation(a, b value, holds func(x, y float64) bool, inGraph func() value) value {
	if !a.isStored() || !b.isStored() {
		return inGraph()
	}
	checkFinite(a.data)
	checkFinite(b.data)
	n.spend(len(a.data))
	result := value{shape: a.shape, kind: onnxpb.TensorProto_BOOL}
	for i := range a.data {
		result.data = append(result.data, choose(holds(a.data[i], b.data[i]), 1.0, 0))
	}
	return result
}

// comparison reads Greater, Less and their like, as first ≥ second, with the operands in that
// order or swapped, or as the opposite.
func comparison(swapped, negated bool) func(*node) value {
	return func(n *node) value {
		a, b := n.pair()
		if swapped {
			a, b = b, a
		}
		return n.atLeast(a, b, negated)
	}
}

func (n *node) equals(a, b value) value {
	return n.selected(n.atLeast(a, b, false), n.atLeast(b, a, false), truth(false))
}

func (n *node) opposite(condition value) value {
	if condition.isStored() {
		return n.selected(condition, truth(false), truth(true))
	}
	i := n.indicatorOf(condition)
	return n.indicated(condition.shape, indicator{i.test, !i.negated})
}

func (n *node) equal() value { return n.equals(n.pair()) }

func (n *node) not() value { return n.opposite(n.operands[0]) }

func (n *node) and() value {
	a, b := n.pair()
	return n.selected(a, b, truth(false))
}

func (n *node) or() value {
	a, b := n.pair()
	return n.selected(a, truth(true), b)
}

func (n *node) xor() value {
	a, b := n.pair()
	return n.selected(a, n.opposite(b), b)
}

func (n *node) where() value { return n.selected(n.operands[0], n.operands[1], n.operands[2]) }

// selected returns then where the condition holds, and otherwise elsewhere.
func (n *node) selected(condition, then, otherwise value) value {
	s := commonShape(condition.shape, then.shape, otherwise.shape)
	condition, then, otherwise = n.expanded(condition, s), n.expanded(then, s), n.expanded(otherwise, s)
	if !condition.isStored() {
		return n.holding(then, n.choice(n.indicatorOf(condition), n.vector(then), n.vector(otherwise)))
	}
	if !n.isConstant(then) && !n.isConstant(otherwise) {
		if id, ok := n.mixedFunctions(condition, n.vector(then), n.vector(otherwise)); ok {
			return n.holding(then, id)
		}
	}
	return n.picked(n.joined(then, otherwise), s, func(i int) int {
		return choose(condition.data[i] != 0, i, s.size()+i)
	})
}

// mixedFunctions reads a constant choice, for each neuron, between two functions of one vector.
func (n *node) mixedFunctions(mask value, then, otherwise graph.ID) (graph.ID, bool) {
	arguments := func(id graph.ID) []graph.ID {
		return append([]graph.ID{id}, choose(n.Node(id).Kind == graph.Apply, n.Node(id).Operands, nil)...)
	}
	for _, x := range arguments(then) {
		if !slices.Contains(arguments(otherwise), x) {
			continue
		}
		functions := make([]activation.Activation, n.Node(x).Size)
		for i, first := range n.coefficients(mask, 0) {
			if chosen := choose(first.IsZero(), otherwise, then); chosen != x {
				functions[i] = n.Node(chosen).Function(i)
			}
		}
		return n.apply(x, functions...), true
	}
	return 0, false
}

// isNaN is false, and stays undefined where its operand is.
func (n *node) isNaN() value {
	x := n.operands[0]
	if x.isStored() {
		n.spend(len(x.data))
		x.kind = onnxpb.TensorProto_BOOL
		x.data = mapped(x.data, func(c float64) float64 { return choose(math.IsNaN(c), 1.0, 0) })
		return x
	}
	return n.selected(n.atLeast(x, x.scalar(0), false), truth(false), truth(false))
}

func (n *node) sign() value {
	x := n.operands[0]
	zero := x.scalar(0)
	notPositive := n.selected(n.atLeast(x, zero, true), x.scalar(-1), zero)
	return n.selected(n.atLeast(zero, x, true), x.scalar(1), notPositive)
}

func (n *node) thresholdedReLU() value {
	x := n.operands[0]
	return n.selected(n.atLeast(x.scalar(n.float("alpha", 1)), x, true), x, x.scalar(0))
}

// shrink reads x + bias below -λ, x - bias above λ, and 0 between.
func (n *node) shrink() value {
	x := n.operands[0]
	bias, lambda := x.scalar(n.float("bias", 0)), n.float("lambd", 0.5)
	upper := n.selected(n.atLeast(x.scalar(lambda), x, true), n.combine(expr.OpSub, x, bias), x.scalar(0))
	return n.selected(n.atLeast(x, x.scalar(-lambda), true), n.combine(expr.OpAdd, x, bias), upper)
}

// branch reads If: the branch that a constant condition takes, or else a choice between both.
func (n *node) branch() value {
	condition := n.operands[0].reshaped(nil)
	var results []value
	if condition.isStored() {
		results = n.subgraph(choose(condition.data[0] != 0, "then_branch", "else_branch"))
	} else {
		then, otherwise := n.subgraph("then_branch"), n.subgraph("else_branch")
		if !slices.EqualFunc(then, otherwise, func(a, b value) bool { return slices.Equal(a.shape, b.shape) }) {
			refuse("its branches give tensors of different shapes; export the model without it")
		}
		n.countSamples(slices.Concat(n.operands, then, otherwise))
		for k := range then {
			results = append(results, n.selected(condition, then[k], otherwise[k]))
		}
	}
	return n.several(results...)
}

// subgraph runs an attribute that is a graph. It sees the tensors outside, and its own stay inside.
func (n *node) subgraph(name string) []value {
	source := n.attribute(name, onnxpb.AttributeProto_GRAPH).GetG()
	outer := n.values
	defer func() { n.values = outer }()
	n.spend(foldCost * len(outer))
	n.values = maps.Clone(outer)
	for _, t := range source.GetInitializer() {
		n.define(t.GetName(), must(n.tensor(t)))
	}
	return n.reader.run(source)
}
