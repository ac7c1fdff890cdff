package onnx

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
)

// activated applies one activation to all of x, or one to each neuron.
func (x value) activated(acts ...activation.Activation) value {
	if !slices.ContainsFunc(acts, func(a activation.Activation) bool { return !a.Equal(acts[0]) }) {
		if acts = acts[:1]; acts[0].Kind() == activation.Identity {
			return x
		}
	}
	return x.then(stage{activations: acts})
}

// known returns an activation whose parameters are valid.
func known(kind activation.Kind, params ...*big.Rat) activation.Activation {
	a, _ := activation.New(kind, params...)
	return a
}

// activation reads the operators that are one activation with its attributes.
func (n *node) activation() (value, error) {
	var kind activation.Kind
	var params []float64
	switch n.GetOpType() {
	case "Relu":
		kind = activation.ReLU
	case "Tanh":
		kind = activation.Tanh
	case "Sigmoid":
		kind = activation.Sigmoid
	case "Softsign":
		kind = activation.Softsign
	case "Sin":
		kind = activation.Sin
	case "HardSwish":
		kind = activation.HardSwish
	case "Mish":
		kind = activation.Mish
	case "Softplus":
		kind, params = activation.Softplus, []float64{1}
	case "LeakyRelu":
		kind, params = activation.LeakyReLU, []float64{n.float("alpha", 0.01)}
	case "Celu":
		kind, params = activation.CELU, []float64{n.float("alpha", 1)}
	case "Elu":
		if kind, params = activation.ELU, []float64{n.float("alpha", 1)}; params[0] == 0 {
			kind, params = activation.ReLU, nil
		}
	case "Selu":
		var gamma, alpha float32 = 1.05070102214813232421875, 1.67326319217681884765625
		if n.opset < 6 {
			gamma, alpha = 1.0507, 1.6732
		}
		kind, params = activation.SELU, []float64{n.float("gamma", gamma), n.float("alpha", alpha)}
	case "Gelu":
		switch mode := n.text("approximate", "none"); mode {
		case "none":
			kind = activation.GELU
		case "tanh":
			kind = activation.GELUTanh
		default:
			return value{}, fmt.Errorf("the approximation %q is not supported; use none or tanh", mode)
		}
	}
	a, err := activation.New(kind, mapped(params, rat)...)
	return n.operands[0].activated(a), err
}

// hardSigmoid reads α·x + β, clipped to [0,1].
func (n *node) hardSigmoid() (value, error) {
	x := n.operands[0]
	each := func(c float64) []expr.Const { return slices.Repeat([]expr.Const{expr.FromFloat64(c)}, x.stage.size) }
	x = x.then(stage{scale: each(n.float("alpha", 0.2)), bias: each(n.float("beta", 0.5))})
	return x.activated(clamp(0, 1)), n.spend(x.stage.size)
}

// clip reads bounds that are attributes before opset 11 and operands after. An absent one is infinite.
func (n *node) clip() (value, error) {
	bounds := [2]float64{math.Inf(-1), math.Inf(1)}
	for i, name := range [2]string{"min", "max"} {
		attribute, operand := n.attribute(name, floatAttribute), n.operands[i+1]
		switch {
		case attribute == nil && operand.isAbsent():
		case n.opset < 11 && operand.isAbsent():
			bounds[i] = float64(attribute.GetF())
		case n.opset >= 11 && attribute == nil && len(operand.data) == 1:
			bounds[i] = operand.data[0]
		default:
			return value{}, fmt.Errorf("its %s is not one number in the form of opset %d; export the model again", name, n.opset)
		}
	}
	low, high := bounds[0], bounds[1]
	if !(low < math.Inf(1) && high > math.Inf(-1)) {
		return value{}, fmt.Errorf("it clips to [%v, %v]; export a model with finite numbers", low, high)
	}
	return n.operands[0].activated(clamp(min(low, high), high)), nil // the upper bound prevails
}

// extreme reads Min or Max with a constant, which is a clip with one end.
func (n *node) extreme() (value, error) {
	x, c := n.operands[0], n.operands[1]
	if x.stage == nil {
		x, c = c, x
	}
	if c.stage != nil {
		return x, errBranches
	}
	ends, x, err := n.broadcast(c, x)
	if err != nil {
		return x, err
	}
	return x.activated(mapped(ends, func(end float64) activation.Activation {
		if n.GetOpType() == "Min" {
			return clamp(math.Inf(-1), end)
		}
		return clamp(end, math.Inf(1))
	})...), nil
}

// clamp returns the activation that clips to low <= high, by its most familiar name.
func clamp(low, high float64) activation.Activation {
	switch [2]float64{low, high} {
	case [2]float64{math.Inf(-1), math.Inf(1)}:
		return activation.Activation{}
	case [2]float64{0, math.Inf(1)}:
		return known(activation.ReLU)
	case [2]float64{0, 6}:
		return known(activation.ReLU6)
	case [2]float64{-1, 1}:
		return known(activation.HardTanh)
	}
	return known(activation.Clip, rat(low), rat(high)) // rat gives nil for an infinite end
}

func (n *node) prelu() (value, error) {
	x, slope := n.operands[0], n.operands[1]
	if n.opset < 7 { // one slope for each channel
		slope = slope.alignedAt(x, 1)
	}
	slopes, _, err := n.broadcast(slope, x)
	if err != nil {
		return x, err
	}
	return x.activated(mapped(slopes, func(s float64) activation.Activation {
		switch s {
		case 0:
			return known(activation.ReLU)
		case 1:
			return activation.Activation{}
		}
		return known(activation.LeakyReLU, rat(s))
	})...), nil
}

// where reads a constant choice, for each neuron, between two activations of one tensor.
func (n *node) where() (value, error) {
	x, y := n.operands[1], n.operands[2]
	if x.stage == nil || y.stage == nil || !slices.Equal(x.shape, y.shape) {
		return x, errors.New("it is supported only as a choice between activations of one tensor; export the model without it")
	}
	common := x.stage.before
	switch {
	case x.stage == y.stage || x.stage == y.stage.before:
		common = x.stage
	case y.stage == x.stage.before:
	case y.stage.before != common:
		return x, errBranches
	}
	var choices [2][]activation.Activation
	for i, s := range [2]*stage{x.stage, y.stage} {
		if choices[i] = s.activations; s == common {
			choices[i] = []activation.Activation{{}}
		} else if s.activations == nil {
			return x, errBranches
		}
	}
	mask, x, err := n.broadcast(n.operands[0], x)
	if err != nil {
		return x, err
	}
	acts := make([]activation.Activation, len(mask))
	for i, first := range mask {
		chosen := choices[1]
		if first != 0 {
			chosen = choices[0]
		}
		acts[i] = chosen[i%len(chosen)]
	}
	x.stage = common
	return x.activated(acts...), nil
}
