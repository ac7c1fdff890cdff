package onnx

import (
	"math"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// plainFunction is an operator without attributes that applies one function to every entry.
type plainFunction struct {
	kind  activation.Kind
	since int64
}

var plainFunctions = map[string]plainFunction{
	"Relu": {activation.ReLU, 1}, "Tanh": {activation.Tanh, 1}, "Sigmoid": {activation.Sigmoid, 1},
	"Softsign": {activation.Softsign, 1}, "HardSwish": {activation.HardSwish, 14}, "Mish": {activation.Mish, 18},
	"Abs": {activation.Abs, 1}, "Reciprocal": {activation.Reciprocal, 1}, "Sqrt": {activation.Sqrt, 1},
	"Exp": {activation.Exp, 1}, "Log": {activation.Log, 1}, "Erf": {activation.Erf, 9},
	"Sin": {activation.Sin, 7}, "Cos": {activation.Cos, 7}, "Tan": {activation.Tan, 7},
	"Asin": {activation.Asin, 7}, "Acos": {activation.Acos, 7}, "Atan": {activation.Atan, 7},
	"Sinh": {activation.Sinh, 9}, "Cosh": {activation.Cosh, 9},
	"Asinh": {activation.Asinh, 9}, "Acosh": {activation.Acosh, 9}, "Atanh": {activation.Atanh, 9},
}

// apply adds one function of all of x, or one for each entry.
func (n *node) apply(x graph.ID, functions ...activation.Activation) graph.ID {
	if !slices.ContainsFunc(functions, func(a activation.Activation) bool { return !a.Equal(functions[0]) }) {
		if functions = functions[:1]; functions[0].Kind() == activation.Identity {
			return x
		}
	}
	return n.add(graph.Node{Kind: graph.Apply, Size: n.Node(x).Size, Operands: []graph.ID{x}, Functions: functions})
}

func (n *node) applyKind(x graph.ID, kind activation.Kind) graph.ID {
	return n.apply(x, activation.Of(kind))
}

// activated applies a function, with these parameters, to the first operand.
func (n *node) activated(kind activation.Kind, params ...float64) value {
	x := n.operands[0]
	return n.holding(x, n.apply(n.vector(x), must(activation.New(kind, mapped(params, rat)...))))
}

// rat returns x exactly, or nil if it is infinite.
func rat(x float64) *big.Rat { return new(big.Rat).SetFloat64(x) }

// known returns an activation whose parameters are valid.
func known(kind activation.Kind, params ...*big.Rat) activation.Activation {
	a, _ := activation.New(kind, params...)
	return a
}

func (n *node) softplus() value { return n.activated(activation.Softplus, 1) }

func (n *node) leakyReLU() value { return n.activated(activation.LeakyReLU, n.float("alpha", 0.01)) }

func (n *node) celu() value { return n.activated(activation.CELU, n.float("alpha", 1)) }

func (n *node) elu() value {
	if alpha := n.float("alpha", 1); alpha != 0 {
		return n.activated(activation.ELU, alpha)
	}
	return n.activated(activation.ReLU)
}

func (n *node) selu() value {
	var gamma, alpha float32 = 1.05070102214813232421875, 1.67326319217681884765625
	if n.opset < 6 {
		gamma, alpha = 1.0507, 1.6732
	}
	return n.activated(activation.SELU, n.float("gamma", gamma), n.float("alpha", alpha))
}

func (n *node) gelu() value {
	mode := n.text("approximate", "none")
	if mode != "none" && mode != "tanh" {
		refuse("the approximation %q is not supported; use none or tanh", mode)
	}
	return n.activated(choose(mode == "tanh", activation.GELUTanh, activation.GELU))
}

// swish reads x·sigmoid(α·x).
func (n *node) swish() value {
	x := n.operands[0]
	gate := n.applyKind(n.vector(n.scaled(x, n.float("alpha", 1))), activation.Sigmoid)
	return n.combine(expr.OpMul, x, n.holding(x, gate))
}

// hardSigmoid reads α·x + β, clipped to [0,1].
func (n *node) hardSigmoid() value {
	x := n.vector(n.operands[0])
	each := func(c float64) []expr.Const { return repeated(expr.FromFloat64(c), n.Node(x).Size) }
	line := n.scaling(x, each(n.float("alpha", 0.2)), each(n.float("beta", 0.5)))
	return n.holding(n.operands[0], n.apply(line, clamp(0, 1)))
}

// clip reads bounds that are attributes before opset 11 and operands after. An absent one is infinite.
func (n *node) clip() value {
	x := n.operands[0]
	bounds := [2]value{x.scalar(math.Inf(-1)), x.scalar(math.Inf(1))}
	for i, name := range [2]string{"min", "max"} {
		attribute, operand := n.attribute(name, floatAttribute), n.operands[i+1]
		switch {
		case attribute == nil && operand.isAbsent():
		case n.opset < 11 && operand.isAbsent():
			bounds[i] = x.scalar(float64(attribute.GetF()))
		case n.opset >= 11 && attribute == nil && operand.shape.size() == 1:
			bounds[i] = operand.withShape(nil)
		default:
			refuse("its %s is not one number in the form of opset %d; export the model again", name, n.opset)
		}
	}
	if !bounds[0].isStored() || !bounds[1].isStored() {
		for i, op := range [2]expr.Op{expr.OpMax, expr.OpMin} {
			if !slices.Contains(bounds[i].data, math.Inf(2*i-1)) {
				x = n.combine(op, x, bounds[i])
			}
		}
		return x
	}
	return n.holding(x, n.apply(n.vector(x), clamp(bounds[0].data[0], bounds[1].data[0])))
}

// clippedAt makes a clip with one end of Min or Max, if c is stored.
func (n *node) clippedAt(op expr.Op, x, c value) (graph.ID, bool) {
	if !c.isStored() {
		return 0, false
	}
	id := n.vector(x)
	ends := firstSample(c.data, n.samples, func(first, later float64, _ int) bool { return first == later })
	n.spend(foldCost * len(ends))
	return n.apply(id, mapped(ends, func(end float64) activation.Activation {
		if op == expr.OpMin {
			return clamp(math.Inf(-1), end)
		}
		return clamp(end, math.Inf(1))
	})...), true
}

// clamp returns the activation that clips, by its most familiar name. The upper end prevails.
func clamp(low, high float64) activation.Activation {
	if !(low < math.Inf(1) && high > math.Inf(-1)) {
		refuse("it clips to [%v, %v]; export a model with finite numbers", low, high)
	}
	switch low = min(low, high); [2]float64{low, high} {
	case [2]float64{math.Inf(-1), math.Inf(1)}:
		return activation.Activation{}
	case [2]float64{0, math.Inf(1)}:
		return known(activation.ReLU)
	case [2]float64{0, 6}:
		return known(activation.ReLU6)
	case [2]float64{-1, 1}:
		return known(activation.HardTanh)
	}
	return known(activation.Clip, rat(low), rat(high))
}

func (n *node) prelu() value {
	x, slope := n.operands[0], n.operands[1]
	if n.opset < 7 { // one slope for each channel
		slope = slope.alignedAt(x, 1)
	}
	slope = n.expanded(slope, x.shape)
	if slopes := n.coefficients(slope, 0); slopes != nil {
		return n.holding(x, n.hinges(n.vector(x), slopes))
	}
	left := n.combine(expr.OpMul, slope, n.combine(expr.OpMin, x, x.scalar(0)))
	return n.combine(expr.OpAdd, n.activated(activation.ReLU), left)
}

// hinges adds a LeakyReLU for each of these rational slopes.
func (n *node) hinges(x graph.ID, slopes []expr.Const) graph.ID {
	n.spend(foldCost * len(slopes))
	return n.apply(x, mapped(slopes, func(slope expr.Const) activation.Activation {
		switch {
		case slope.IsZero():
			return known(activation.ReLU)
		case is(slope, 1):
			return activation.Activation{}
		}
		r, _ := slope.Rat()
		return known(activation.LeakyReLU, r)
	})...)
}
