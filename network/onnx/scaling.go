package onnx

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/expr"
)

// plus adds finite numbers to x. They become the bias of a matrix that has none.
func (x value) plus(shift []float64) value {
	if x.stage.weights != nil && x.stage.bias == nil {
		biased := *x.stage
		biased.bias = mapped(shift, expr.FromFloat64)
		x.stage = &biased
		return x
	}
	if all(shift, 0) {
		return x
	}
	return x.then(stage{bias: mapped(shift, expr.FromFloat64)})
}

// times multiplies x by finite numbers.
func (x value) times(scale []float64) value {
	if all(scale, 1) {
		return x
	}
	return x.then(stage{scale: mapped(scale, expr.FromFloat64)})
}

func (x value) negated() value { return x.times(slices.Repeat([]float64{-1}, x.stage.size)) }

func negatives(list []float64) []float64 { return mapped(list, func(x float64) float64 { return -x }) }

func (n *node) neg() (value, error) {
	x := n.operands[0]
	return x.negated(), n.spend(x.stage.size)
}

// arithmetic reads Add, Sub, Mul and Div.
func (n *node) arithmetic() (value, error) {
	op, x, c := n.GetOpType(), n.operands[0], n.operands[1]
	if x.stage != nil && c.stage != nil {
		if op == "Mul" {
			return n.gelu(x, c)
		}
		return x, errBranches
	}
	switch axis := n.int("axis", -1); {
	case axis < -1 || axis >= 0 && n.opset >= 7:
		return x, fmt.Errorf("axis %d has no meaning at opset %d; export the model again", axis, n.opset)
	case axis >= 0:
		c = c.alignedAt(x, int(min(axis, maxRank)))
	}
	reversed := x.stage == nil
	if reversed {
		x, c = c, x
	}
	numbers, x, err := n.broadcast(c, x)
	switch {
	case err != nil:
		return x, err
	case op == "Add":
		return x.plus(numbers), nil
	case op == "Sub" && reversed:
		return x.negated().plus(numbers), nil
	case op == "Sub":
		return x.plus(negatives(numbers)), nil
	case op == "Mul":
		return x.times(numbers), nil
	case reversed:
		return x, errors.New("it divides by a tensor that depends on the input; export only fully connected layers, scalings and activations")
	case slices.Contains(numbers, 0):
		return x, errors.New("it divides by zero; give every feature a nonzero scale")
	case all(numbers, 1):
		return x, nil
	}
	return x.then(stage{scale: mapped(numbers, func(d float64) expr.Const { return expr.FromRat(new(big.Rat).Inv(rat(d))) })}), nil
}

var errBranches = errors.New("it joins two branches, so the graph is not a chain of layers; export it without skip connections or gates")

// scaler reads (x - offset)·scale.
func (n *node) scaler() (value, error) {
	x := n.operands[0]
	offset, _, err := n.broadcast(n.floats("offset"), x)
	if err != nil {
		return x, err
	}
	scale, _, err := n.broadcast(n.floats("scale"), x)
	if err != nil {
		return x, err
	}
	return x.plus(negatives(offset)).times(scale), nil
}

// batchNormalization reads scale·(x/σ - mean/σ) + bias, where σ² = variance + epsilon. Runtimes
// scale x and the mean before they subtract, so the layers must show the size of both terms.
func (n *node) batchNormalization() (value, error) {
	x := n.operands[0]
	if n.int("training_mode", 0) != 0 || n.opset < 7 && n.int("is_test", 0) == 0 || !all(n.GetOutput()[1:], "") {
		return x, errTraining
	}
	var lists [4][]float64
	for i := range lists {
		var err error
		if lists[i], _, err = n.broadcast(n.operands[i+1].alignedAt(x, 1), x); err != nil {
			return x, err
		}
	}
	scale, bias, mean, variance := lists[0], lists[1], lists[2], lists[3]
	stored := n.float("epsilon", 1e-5)
	if slices.Min(variance)+stored < leastVariance || slices.Max(variance)+stored > math.MaxFloat32 {
		n.leaveUncovered("a variance plus epsilon may underflow or overflow")
	}
	epsilon := rat(stored)
	if new(big.Rat).Add(rat(slices.Min(variance)), epsilon).Sign() <= 0 {
		return x, errors.New("a variance plus epsilon is not positive; export the model again")
	}
	normal := stage{scale: make([]expr.Const, len(mean)), bias: make([]expr.Const, len(mean))}
	for i := range mean {
		square := rat(variance[i])
		square.Inv(square.Add(square, epsilon))
		normal.scale[i] = timesRoot(big.NewRat(1, 1), square)
		if mean[i] != 0 {
			normal.bias[i] = timesRoot(rat(-mean[i]), square)
		}
	}
	return x.then(normal).then(stage{scale: mapped(scale, expr.FromFloat64), bias: mapped(bias, expr.FromFloat64)}), nil
}

var errTraining = errors.New("it is in training mode; export the model for inference, as after model.eval()")

// timesRoot returns factor·sqrt(square), for a positive square.
func timesRoot(factor, square *big.Rat) expr.Const {
	c, _ := expr.ParseConst(fmt.Sprintf("%s*sqrt(%s)", factor.RatString(), square.RatString())) // defined, and of moderate size
	return c
}
