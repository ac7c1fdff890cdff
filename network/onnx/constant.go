package onnx

import (
	"errors"
	"slices"

	"github.com/minwidth/minwidth/network/onnx/internal/onnxpb"
)

const floatAttribute = onnxpb.AttributeProto_FLOAT

func (n *node) constant() (value, error) {
	if len(n.GetAttribute()) != 1 {
		return value{}, errors.New("it does not have exactly one value; export the model again")
	}
	switch name := n.GetAttribute()[0].GetName(); name {
	case "value_float":
		return value{kind: onnxpb.TensorProto_FLOAT, data: []float64{float64(n.attribute(name, floatAttribute).GetF())}}, nil
	case "value_floats":
		return n.floats(name), nil
	case "value_int":
		return n.tensor(&onnxpb.TensorProto{DataType: new(int32(onnxpb.TensorProto_INT64)), Int64Data: []int64{n.int(name, 0)}})
	case "value_ints":
		list := n.ints(name)
		return n.tensor(&onnxpb.TensorProto{DataType: new(int32(onnxpb.TensorProto_INT64)), Int64Data: list, Dims: []int64{int64(len(list))}})
	}
	return n.tensor(n.attribute("value", onnxpb.AttributeProto_TENSOR).GetT())
}

// Shape, Gather and Concat serve to work out the operand of a Reshape, as for x.view(x.size(0), -1).

func (n *node) shapeOf() (value, error) {
	s := n.operands[0].shape
	rank := int64(len(s))
	position := func(i int64) int64 {
		if i < 0 {
			return max(i+rank, 0)
		}
		return min(i, rank)
	}
	start, end := position(n.int("start", 0)), position(n.int("end", rank))
	return vector(onnxpb.TensorProto_INT64, s[start:max(start, end)]), nil
}

var errNotLists = errors.New("it is supported only on lists of constants; export the model with constant folding")

func (n *node) gather() (value, error) {
	list, indices := n.operands[0], n.operands[1]
	if len(list.shape) != 1 {
		return list, errNotLists
	}
	picked := value{shape: indices.shape, kind: list.kind}
	for _, index := range indices.data {
		i, err := axisOf(int64(index), len(list.data))
		if err != nil {
			return list, errors.New("an index is out of range; export the model again")
		}
		picked.data = append(picked.data, list.data[i])
	}
	return picked, n.spend(len(picked.data))
}

func (n *node) concat() (value, error) {
	for _, v := range n.operands {
		if len(v.shape) != 1 {
			return v, errNotLists
		}
		if err := n.spend(len(v.data)); err != nil {
			return v, err
		}
	}
	return vector(n.operands[0].kind, slices.Concat(mapped(n.operands, func(v value) []float64 { return v.data })...)), nil
}
