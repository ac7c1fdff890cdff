package onnx

import (
	"errors"
	"math"
	"slices"

	"github.com/minwidth/minwidth/network/onnx/internal/onnxpb"
)

// These operators compute nothing: they change a tensor's shape or type, or the order of its axes.

func (n *node) identity() value { return n.operands[0] }

func (n *node) dropout() value {
	if !all(n.stored(n.operands[2]).data, 0) || n.opset < 7 && n.int("is_test", 0) == 0 {
		fail(errTraining)
	}
	return n.identity()
}

func (n *node) cast() value {
	if n.opset < 6 {
		return n.castTo(dataType(onnxpb.TensorProto_DataType_value[n.text("to", "")]))
	}
	return n.castTo(dataType(n.int("to", 0)))
}

func (n *node) castLike() value { return n.castTo(n.operands[1].kind) }

var errIntegers = errors.New("it makes whole numbers of values that depend on the input, as quantisation does; " +
	"export the model in floating point")

// castTo leaves computed real values alone, and rounds stored ones as the operator does.
func (n *node) castTo(kind dataType) value {
	x := n.operands[0]
	from := x.kind
	n.spend(len(x.data))
	switch bytes, _ := encoding(kind); {
	case kind == from:
	case from == onnxpb.TensorProto_BOOL && bytes > 0, kind == onnxpb.TensorProto_DOUBLE:
	case kind == onnxpb.TensorProto_FLOAT:
		x.data = mapped(x.data, func(c float64) float64 { return float64(float32(c)) })
	case kind == onnxpb.TensorProto_BOOL:
		return n.opposite(n.equals(x, x.scalar(0)))
	case bytes == 0 || isFloat(kind):
		refuse("a cast from %s to %s rounds too coarsely to be ignored; export the model in one floating-point type",
			from, kind)
	case !n.isConstant(x):
		fail(errIntegers)
	default:
		x = n.stored(x)
		x.data = mapped(x.data, func(c float64) float64 { return checkRange(math.Trunc(c), kind) })
	}
	x.kind = kind
	return x
}

func (x value) reshaped(dims []int64) value {
	s, err := newShape(dims)
	if err != nil || s.size() != x.shape.size() {
		refuse("a tensor of shape %v cannot take the shape %v; export the model with a fixed number of features",
			x.shape, dims[:min(len(dims), maxRank)])
	}
	return x.withShape(s)
}

func (n *node) flatten() value {
	x := n.operands[0]
	axis := len(x.shape)
	if given := n.int("axis", 1); given != int64(axis) {
		axis = x.shape.axis(given)
	}
	return x.withShape(shape{x.shape[:axis].size(), x.shape[axis:].size()})
}

func (n *node) reshape() value {
	x, dims := n.operands[0], slices.Clone(n.intsOrOperand("shape", 1))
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

func (n *node) squeeze() value {
	x, axes := n.operands[0], n.intsOrOperand("axes", 1)
	marked := x.shape.marked(axes)
	var dims []int64
	for i, d := range x.shape {
		if !marked[i] && (len(axes) > 0 || d != 1) {
			dims = append(dims, int64(d))
		}
	}
	return x.reshaped(dims)
}

func (n *node) unsqueeze() value {
	x, axes := n.operands[0], n.intsOrOperand("axes", 1)
	dims := ones(len(x.shape) + len(axes))
	for k, axis := range pickedAxes(dims.marked(axes), false) {
		dims[axis] = x.shape[k]
	}
	return x.reshaped(converted[int64](dims))
}

func (n *node) transpose() value {
	x, order := n.operands[0], n.ints("perm")
	if len(order) == 0 {
		for axis := range slices.Backward(x.shape) {
			order = append(order, int64(axis))
		}
	}
	if !all(x.shape.marked(order), true) || slices.ContainsFunc(order, func(axis int64) bool { return axis < 0 }) {
		refuse("its perm is not a permutation of the axes; export the model again")
	}
	return n.permuted(x, converted[int](order))
}

func (n *node) expand() value {
	x := n.operands[0]
	return n.expanded(x, commonShape(x.shape, must(newShape(n.integers(n.operands[1])))))
}
