package onnx

import (
	"errors"
	"fmt"
	"slices"

	"github.com/minwidth/minwidth/network/onnx/internal/onnxpb"
)

// These operators compute nothing, and apply to stages and constants alike.

func (n *node) identity() (value, error) { return n.operands[0], nil }

func (n *node) dropout() (value, error) {
	if !all(n.operands[2].data, 0) || n.opset < 7 && n.int("is_test", 0) == 0 {
		return value{}, errTraining
	}
	return n.identity()
}

// cast leaves the chain's real values alone, and rounds a constant as the operator does.
func (n *node) cast() (value, error) {
	x := n.operands[0]
	from := x.kind
	if n.opset < 6 {
		x.kind = dataType(onnxpb.TensorProto_DataType_value[n.text("to", "")])
	} else {
		x.kind = dataType(n.int("to", 0))
	}
	switch {
	case x.kind == from || x.kind == onnxpb.TensorProto_DOUBLE:
	case x.kind == onnxpb.TensorProto_FLOAT:
		x.data = mapped(x.data, func(c float64) float64 { return float64(float32(c)) })
	case x.kind == onnxpb.TensorProto_INT64 && !isFloat(from):
	default:
		return x, fmt.Errorf("a cast from %s to %s rounds too coarsely to be ignored; export the model in one floating-point type", from, x.kind)
	}
	return x, n.spend(len(x.data))
}

func (x value) reshaped(dims []int64) (value, error) {
	s, err := newShape(dims)
	if err != nil || s.size() != x.shape.size() {
		return x, fmt.Errorf("a tensor of shape %v cannot take the shape %v; export the model with a fixed number of features", x.shape, dims[:min(len(dims), maxRank)])
	}
	x.shape = s
	return x, nil
}

// axisOf counts a negative axis from the end.
func axisOf(axis int64, rank int) (int, error) {
	if axis < -int64(rank) || axis >= int64(rank) {
		return 0, fmt.Errorf("axis %d is out of range; export the model again", axis)
	}
	return (int(axis) + rank) % rank, nil
}

func (n *node) flatten() (value, error) {
	x := n.operands[0]
	axis := len(x.shape)
	if given := n.int("axis", 1); given != int64(axis) {
		var err error
		if axis, err = axisOf(given, len(x.shape)); err != nil {
			return x, err
		}
	}
	x.shape = shape{x.shape[:axis].size(), x.shape[axis:].size()}
	return x, nil
}

func (n *node) reshape() (value, error) {
	x, dims := n.operands[0], slices.Clone(n.intsOrOperand("shape"))
	rest := int64(x.shape.size())
	for i := range dims {
		if dims[i] == 0 && i < len(x.shape) && n.int("allowzero", 0) == 0 {
			dims[i] = int64(x.shape[i])
		}
		rest /= max(dims[i], 1)
	}
	if i := slices.Index(dims, -1); i >= 0 {
		dims[i] = rest
	}
	return x.reshaped(dims)
}

// markAxes marks these axes among so many.
func markAxes(axes []int64, rank int) ([]bool, error) {
	marked := make([]bool, rank)
	for _, given := range axes {
		axis, err := axisOf(given, rank)
		if err != nil {
			return nil, err
		}
		if marked[axis] {
			return nil, fmt.Errorf("axis %d is given twice; export the model again", axis)
		}
		marked[axis] = true
	}
	return marked, nil
}

func (n *node) squeeze() (value, error) {
	x, axes := n.operands[0], n.intsOrOperand("axes")
	marked, err := markAxes(axes, len(x.shape))
	if err != nil {
		return x, err
	}
	var dims []int64
	for i, d := range x.shape {
		if !marked[i] && (len(axes) > 0 || d != 1) {
			dims = append(dims, int64(d))
		}
	}
	return x.reshaped(dims)
}

func (n *node) unsqueeze() (value, error) {
	x, axes := n.operands[0], n.intsOrOperand("axes")
	marked, err := markAxes(axes, len(x.shape)+len(axes))
	if err != nil {
		return x, err
	}
	dims, old := make([]int64, len(marked)), x.shape
	for i := range dims {
		if dims[i] = 1; !marked[i] {
			dims[i], old = int64(old[0]), old[1:]
		}
	}
	return x.reshaped(dims)
}

func (n *node) transpose() (value, error) {
	x, order := n.operands[0], n.ints("perm")
	if len(order) == 0 {
		for axis := range slices.Backward(x.shape) {
			order = append(order, int64(axis))
		}
	}
	if marked, err := markAxes(order, len(x.shape)); err != nil || !all(marked, true) || slices.ContainsFunc(order, func(a int64) bool { return a < 0 }) {
		return x, errors.New("its perm is not a permutation of the axes; export the model again")
	}
	old := x.shape
	x.shape = mapped(order, func(axis int64) int { return old[axis] })
	if x.stage == nil {
		x.data = x.shape.gather(x.data, mapped(order, func(axis int64) int { return old[axis+1:].size() }))
		return x, n.spend(len(x.data))
	}
	if !slices.IsSorted(slices.DeleteFunc(slices.Clone(order), func(axis int64) bool { return old[axis] == 1 })) {
		return x, errors.New("it reorders the neurons, which is not supported; export the model with a flat input")
	}
	return x, nil
}
