package onnx

import (
	"math"

	"github.com/minwidth/minwidth/network/onnx/internal/onnxpb"
)

// These operators make stored tensors.

const (
	floatAttribute = onnxpb.AttributeProto_FLOAT
	int64Type      = onnxpb.TensorProto_INT64
)

func (n *node) constant() value {
	if len(n.GetAttribute()) != 1 {
		refuse("it does not have exactly one value; export the model again")
	}
	switch name := n.GetAttribute()[0].GetName(); name {
	case "value_float":
		return vector(onnxpb.TensorProto_FLOAT, []float32{n.attribute(name, floatAttribute).GetF()}).withShape(nil)
	case "value_floats":
		return n.floats(name)
	case "value_int":
		return value{kind: int64Type, data: []float64{fromInt64(n.int(name, 0))}}
	case "value_ints":
		return vector(int64Type, mapped(n.ints(name), fromInt64))
	}
	return must(n.tensor(n.attribute("value", onnxpb.AttributeProto_TENSOR).GetT()))
}

func (n *node) constantOfShape() value {
	filler := vector(onnxpb.TensorProto_FLOAT, []float64{0})
	if given := n.attribute("value", onnxpb.AttributeProto_TENSOR); given != nil {
		filler = must(n.tensor(given.GetT()))
	}
	return n.expanded(filler.reshaped(nil), must(newShape(n.integers(n.operands[0]))))
}

func (n *node) shapeOf() value {
	s := n.operands[0].shape
	start, length := sliceOf(int64(len(s)), n.int("start", 0), n.int("end", maxRank), 1)
	return vector(int64Type, s[start:start+length])
}

func (n *node) sizeOf() value {
	return vector(int64Type, []int{n.operands[0].shape.size()}).withShape(nil)
}

// sequence reads Range, of whole numbers that no type rounds.
func (n *node) sequence() value {
	var given [3]float64
	for i, operand := range n.operands {
		given[i] = n.stored(operand.reshaped(nil)).data[0]
		if given[i] != math.Trunc(given[i]) || math.Abs(given[i]) > 1<<23 || floatIndex(operand.kind) > 1 {
			refuse("its numbers depend on how the runtime rounds; export the model with constant folding")
		}
	}
	start, limit, step := given[0], given[1], given[2]
	if step == 0 {
		refuse("its step is 0; export the model again")
	}
	list := make([]float64, int(max(math.Ceil((limit-start)/step), 0)))
	n.spend(len(list))
	for i := range list {
		list[i] = start + float64(i)*step
	}
	return vector(n.operands[0].kind, list)
}
