package onnx

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/network/onnx/internal/onnxpb"
)

// writer builds a graph, one node after another.
type writer struct {
	graph            *onnxpb.GraphProto
	opset, irVersion int64
	moved            Rounding
	err              error // the first number that float32 cannot hold
}

func write(net *network.Network) (*onnxpb.ModelProto, Rounding, error) {
	if err := net.Validate(); err != nil {
		return nil, Rounding{}, err
	}
	w := writer{opset: 13, irVersion: 7, graph: &onnxpb.GraphProto{
		Name:   new("network"),
		Input:  []*onnxpb.ValueInfoProto{batchOf("input", net.Inputs())},
		Output: []*onnxpb.ValueInfoProto{batchOf("output", net.Outputs())},
	}}
	x := "input"
	for i := range net.Layers {
		l := &net.Layers[i]
		if x = w.activations(l, w.affine(l, x)); w.err != nil {
			return nil, w.moved, fmt.Errorf("layer %d: %w", i+1, w.err)
		}
	}
	if x == "input" {
		w.node("Identity", x)
	}
	w.last().Output[0] = "output"
	return &onnxpb.ModelProto{
		IrVersion: &w.irVersion, ProducerName: new("minwidth"), Graph: w.graph,
		OpsetImport: []*onnxpb.OperatorSetIdProto{{Domain: new(""), Version: &w.opset}},
	}, w.moved, nil
}

// batchOf declares any number of rows of that size.
func batchOf(name string, size int) *onnxpb.ValueInfoProto {
	return &onnxpb.ValueInfoProto{Name: &name, Type: &onnxpb.TypeProto{Value: &onnxpb.TypeProto_TensorType{
		TensorType: &onnxpb.TypeProto_Tensor{
			ElemType: new(int32(onnxpb.TensorProto_FLOAT)),
			Shape: &onnxpb.TensorShapeProto{Dim: []*onnxpb.TensorShapeProto_Dimension{
				{Value: &onnxpb.TensorShapeProto_Dimension_DimParam{DimParam: "batch"}},
				{Value: &onnxpb.TensorShapeProto_Dimension_DimValue{DimValue: int64(size)}},
			}},
		},
	}}}
}

func (w *writer) affine(l *network.Layer, x string) string {
	if l.Scaling {
		if diagonal, ok := l.Diagonal(); ok {
			return w.unless(0, "Add", w.unless(1, "Mul", x, w.round(diagonal...)), w.round(l.Bias...))
		}
	}
	x = w.node("Gemm", x, w.floats(w.round(l.Weights...), l.Outputs, l.Inputs), w.floats(w.round(l.Bias...), l.Outputs))
	w.set(&onnxpb.AttributeProto{Name: new("transB"), Type: onnxpb.AttributeProto_INT.Enum(), I: new(int64(1))})
	return x
}

// unless applies op to x and a vector, unless that is neutral throughout.
func (w *writer) unless(neutral float32, op, x string, vector []float32) string {
	if all(vector, neutral) {
		return x
	}
	return w.node(op, x, w.floats(vector, len(vector)))
}

func (w *writer) round(numbers ...expr.Const) []float32 {
	return mapped(numbers, func(c expr.Const) float32 {
		rounded := w.moved.round(c)
		if math.IsInf(float64(rounded), 0) && w.err == nil {
			w.err = fmt.Errorf("a number exceeds %.2g, the largest float32; write a .json file instead", math.MaxFloat32)
		}
		return rounded
	})
}

// node appends a node, and returns the name of its output.
func (w *writer) node(op string, inputs ...string) string {
	name := fmt.Sprintf("%s_%d", op, len(w.graph.Node))
	w.graph.Node = append(w.graph.Node, &onnxpb.NodeProto{Name: &name, OpType: &op, Input: inputs, Output: []string{name}})
	return name
}

func (w *writer) last() *onnxpb.NodeProto { return w.graph.Node[len(w.graph.Node)-1] }

// set gives the last node an attribute.
func (w *writer) set(a *onnxpb.AttributeProto) { w.last().Attribute = append(w.last().Attribute, a) }

func (w *writer) floats(data []float32, dims ...int) string {
	raw := slices.Grow([]byte(nil), 4*len(data))
	for _, x := range data {
		raw = binary.LittleEndian.AppendUint32(raw, math.Float32bits(x))
	}
	return w.initializer(onnxpb.TensorProto_FLOAT, raw, dims...)
}

// initializer appends a constant, and returns its name.
func (w *writer) initializer(kind dataType, raw []byte, dims ...int) string {
	name := fmt.Sprintf("constant_%d", len(w.graph.Initializer))
	w.graph.Initializer = append(w.graph.Initializer,
		&onnxpb.TensorProto{Name: &name, DataType: new(int32(kind)), Dims: converted[int64](dims), RawData: raw})
	return name
}
