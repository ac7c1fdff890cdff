package onnx

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/network/onnx/internal/onnxpb"
)

// writer builds a model, one operator after another. Each node of the graph becomes a tensor with
// a row for each sample, or with one row if it is constant.
type writer struct {
	graph            *onnxpb.GraphProto
	opset, irVersion int64
	moved            Rounding
	stored           int // the numbers in all matrices, with their zeros

	source  *graph.Graph
	tensors []string // for each node
	varies  []bool   // for each node, whether it depends on the input
}

var errFileTooLarge = fmt.Errorf("with the zeros of its matrices the file exceeds the limit of %d MiB; "+
	"write a .json file instead", network.MaxFileBytes>>20)

func write(f graph.Function) (*onnxpb.ModelProto, Rounding, error) {
	if err := f.Validate(); err != nil {
		return nil, Rounding{}, err
	}
	g := f.Graph()
	w := writer{opset: 13, irVersion: 7, source: g, tensors: []string{"input"}, varies: []bool{true}}
	w.graph = &onnxpb.GraphProto{
		Name:   new("network"),
		Input:  []*onnxpb.ValueInfoProto{batchOf("input", g.Inputs())},
		Output: []*onnxpb.ValueInfoProto{batchOf("output", g.Outputs())},
	}
	_, isChain := f.(*network.Network)
	layer := 0
	for id := 1; id < len(g.Nodes); id++ {
		if g.Nodes[id].Kind == graph.Affine {
			layer++
		}
		if err := w.add(&g.Nodes[id]); err != nil {
			place := choose(isChain, fmt.Sprintf("layer %d", layer), g.Describe(graph.ID(id)))
			return nil, w.moved, fmt.Errorf("%s: %w", place, err)
		}
	}
	if output := w.gather(g.Results, true); len(w.graph.Node) == 0 || output != w.last().Output[0] {
		w.node("Identity", output)
	}
	w.last().Output[0] = "output"
	return &onnxpb.ModelProto{
		IrVersion: &w.irVersion, ProducerName: new("minwidth"), Graph: w.graph,
		OpsetImport: []*onnxpb.OperatorSetIdProto{{Domain: new(""), Version: &w.opset}},
	}, w.moved, nil
}

func (w *writer) add(n *graph.Node) (err error) {
	defer catch(&err)
	varies := slices.ContainsFunc(n.Operands, func(id graph.ID) bool { return w.varies[id] })
	w.tensors, w.varies = append(w.tensors, w.tensorOf(n, varies)), append(w.varies, varies)
	return nil
}

func (w *writer) tensorOf(n *graph.Node, varies bool) string {
	operands := w.tensorsOf(n.Operands)
	switch n.Kind {
	case graph.Constant:
		return w.floats(w.round(n.Constants...), 1, n.Size)
	case graph.Gather:
		return w.gather(n.Entries, varies)
	case graph.Affine:
		return w.affine(n, operands[0])
	case graph.Apply:
		return w.activations(n.Functions, operands[0])
	case graph.Arithmetic:
		return w.arithmetic(n, operands)
	case graph.Choice:
		return w.node("Where", w.atLeastZero(n.Operands[0]), operands[1], operands[2])
	case graph.Input:
	}
	panic("onnx: a node is of no kind that can be written")
}

func (w *writer) tensorsOf(ids []graph.ID) []string {
	return mapped(ids, func(id graph.ID) string { return w.tensors[id] })
}

// atLeastZero compares the two sides of a difference, as that rounds nothing.
func (w *writer) atLeastZero(test graph.ID) string {
	if n := &w.source.Nodes[test]; n.Kind == graph.Arithmetic && n.Op == expr.OpSub {
		return w.node("GreaterOrEqual", w.tensorsOf(n.Operands)...)
	}
	return w.node("GreaterOrEqual", w.tensors[test], w.scalar(0))
}

// gather joins the entries' nodes and picks from them, with a row for each sample if so told.
func (w *writer) gather(entries []graph.Entry, forEachSample bool) string {
	var parts []string
	starts, total := map[graph.ID]int{}, 0
	indices, whole := make([]int, len(entries)), true
	for i, e := range entries {
		if _, joined := starts[e.Node]; !joined {
			part := w.tensors[e.Node]
			if forEachSample && !w.varies[e.Node] {
				samples := w.node("Mul", w.node("Shape", "input"), w.integers(1, 0))
				part = w.node("Expand", part, w.node("Add", samples, w.integers(0, 1)))
			}
			parts, starts[e.Node] = append(parts, part), total
			total += w.source.Nodes[e.Node].Size
		}
		indices[i] = starts[e.Node] + e.Index
		whole = whole && indices[i] == i
	}
	x := parts[0]
	if len(parts) > 1 {
		x = w.node("Concat", parts...)
		w.setInt("axis", 1)
	}
	if !whole || len(entries) < total {
		x = w.node("Gather", x, w.integers(indices...))
		w.setInt("axis", 1)
	}
	return x
}

var arithmeticOperators = map[expr.Op]string{
	expr.OpAdd: "Add", expr.OpSub: "Sub", expr.OpMul: "Mul", expr.OpDiv: "Div", expr.OpNeg: "Neg",
	expr.OpPow: "Pow", expr.OpMin: "Min", expr.OpMax: "Max",
}

func (w *writer) arithmetic(n *graph.Node, operands []string) string {
	if n.Op == expr.OpPowInt {
		return w.node("Pow", operands[0], w.floats(w.round(expr.FromInt(n.N))))
	}
	if arithmeticOperators[n.Op] == "" {
		fail(errNoOperator(n.Op))
	}
	return w.node(arithmeticOperators[n.Op], operands...)
}

func errNoOperator(operation fmt.Stringer) error {
	return fmt.Errorf("ONNX has no operator for %s; write a .json file instead", operation)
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

func (w *writer) affine(n *graph.Node, x string) string {
	m := n.Matrix
	if n.Scaling {
		if diagonal, ok := m.Diagonal(); ok {
			return w.unless(0, "Add", w.unless(1, "Mul", x, w.round(diagonal...)), w.round(n.Constants...))
		}
	}
	if w.stored += min(m.Rows, maxElements/m.Cols+1) * m.Cols; w.stored > maxElements {
		fail(errFileTooLarge)
	}
	weights := make([]float32, m.Rows*m.Cols)
	for i := range m.Rows {
		row := m.Row(i)
		for k, weight := range w.round(row.Weights...) {
			weights[i*m.Cols+row.Column(k)] = weight
		}
	}
	x = w.node("Gemm", x, w.floats(weights, m.Rows, m.Cols), w.floats(w.round(n.Constants...), m.Rows))
	w.setInt("transB", 1)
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
		if math.IsInf(float64(rounded), 0) {
			refuse("a number exceeds %.2g, the largest float32; write a .json file instead", math.MaxFloat32)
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

func (w *writer) setInt(name string, value int64) {
	w.set(&onnxpb.AttributeProto{Name: &name, Type: onnxpb.AttributeProto_INT.Enum(), I: &value})
}

func (w *writer) integers(list ...int) string {
	raw, _ := binary.Append(nil, binary.LittleEndian, converted[int64](list)) // fails only for other types
	return w.initializer(int64Type, raw, len(list))
}

func (w *writer) scalar(x float32) string { return w.floats([]float32{x}) }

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
