package onnx

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/network/onnx/internal/onnxpb"
)

// model builds a graph from x to y out of lines such as "y = Gemm x 2,1:0.5,3 alpha=2.0".
// A constant is SHAPE:VALUES, with i or b before it for int64 or bool, and _ is an absent input.
// An attribute is a float if it has a point, and a list if it has a comma.
func model(opset int64, input, lines string) *onnxpb.ModelProto {
	w := writer{graph: &onnxpb.GraphProto{
		Name: new("test"), Input: []*onnxpb.ValueInfoProto{batchOf("x", 1)}, Output: []*onnxpb.ValueInfoProto{{Name: new("y")}},
	}}
	declared := w.graph.Input[0].GetType().GetTensorType().GetShape()
	batch := declared.Dim[0]
	declared.Dim = mapped(numbers[int64](input), func(d int64) *onnxpb.TensorShapeProto_Dimension {
		if d == 0 {
			return batch
		}
		return &onnxpb.TensorShapeProto_Dimension{Value: &onnxpb.TensorShapeProto_Dimension_DimValue{DimValue: d}}
	})
	for line := range strings.SplitSeq(lines, ";") {
		words := strings.Fields(line)
		w.node(words[2])
		n := w.last()
		n.Name, n.Output = &words[0], strings.Split(words[0], ",")
		if _, isML := operators[mlDomain+"."+words[2]]; isML {
			n.Domain = new("ai.onnx.ml")
		}
		for _, word := range words[3:] {
			if name, text, ok := strings.Cut(word, "="); ok {
				w.set(attributeOf(name, text))
			} else if dims, data, ok := strings.Cut(word, ":"); ok {
				n.Input = append(n.Input, constantOf(&w, dims, data))
			} else {
				n.Input = append(n.Input, strings.TrimPrefix(word, "_"))
			}
		}
	}
	return &onnxpb.ModelProto{IrVersion: new(int64(9)), Graph: w.graph, OpsetImport: []*onnxpb.OperatorSetIdProto{
		{Domain: new(""), Version: &opset}, {Domain: new("ai.onnx.ml"), Version: new(int64(1))},
	}}
}

func constantOf(w *writer, dims, data string) string {
	if dims, ok := strings.CutPrefix(dims, "i"); ok {
		name := w.initializer(onnxpb.TensorProto_INT64, nil, numbers[int](dims)...)
		w.graph.Initializer[len(w.graph.Initializer)-1].Int64Data = numbers[int64](data)
		return name
	}
	if dims, ok := strings.CutPrefix(dims, "b"); ok {
		return w.initializer(onnxpb.TensorProto_BOOL, mapped(numbers[int](data), func(b int) byte { return byte(b) }), numbers[int](dims)...)
	}
	return w.floats(numbers[float32](data), numbers[int](dims)...)
}

func attributeOf(name, text string) *onnxpb.AttributeProto {
	a := &onnxpb.AttributeProto{Name: &name}
	switch float, list := strings.Contains(text, "."), strings.Contains(text, ","); {
	case text[0] > '9':
		a.Type, a.S = onnxpb.AttributeProto_STRING.Enum(), []byte(text)
	case float && list:
		a.Type, a.Floats = onnxpb.AttributeProto_FLOATS.Enum(), numbers[float32](text)
	case float:
		a.Type, a.F = floatAttribute.Enum(), &numbers[float32](text)[0]
	case list:
		a.Type, a.Ints = onnxpb.AttributeProto_INTS.Enum(), numbers[int64](text)
	default:
		a.Type, a.I = onnxpb.AttributeProto_INT.Enum(), &numbers[int64](text)[0]
	}
	return a
}

func numbers[T numeric](text string) []T {
	return mapped(strings.FieldsFunc(text, func(r rune) bool { return r == ',' }), func(word string) T {
		x, err := strconv.ParseFloat(word, 64)
		if err != nil {
			panic(err)
		}
		return T(x)
	})
}

func encode(t testing.TB, m *onnxpb.ModelProto) []byte {
	data, err := proto.Marshal(m)
	require.NoError(t, err)
	return data
}

func save(t testing.TB, m *onnxpb.ModelProto) string {
	path := filepath.Join(t.TempDir(), "net.onnx")
	require.NoError(t, os.WriteFile(path, encode(t, m), 0o600))
	return path
}

func valuesAt(t *testing.T, net graph.Function, point []float64) []float64 {
	outputs, err := net.At(t.Context(), mapped(point, expr.FromFloat64), 64)
	require.NoError(t, err)
	return mapped(outputs, func(v expr.Value) float64 {
		x, _ := v.Enclosure.Lo().Float64()
		return x
	})
}

func jsonOf(t *testing.T, net graph.Function) string {
	text, err := network.Marshal(net)
	require.NoError(t, err)
	return string(text)
}
