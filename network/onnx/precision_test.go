package onnx

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/network/onnx/internal/onnxpb"
)

func TestTypeIsTheLeastPreciseInUse(t *testing.T) {
	for _, c := range []struct {
		input       dataType
		lines, want string
		covered     bool
	}{
		{onnxpb.TensorProto_FLOAT, "y = Relu x", "float32", true},
		{onnxpb.TensorProto_DOUBLE, "y = Relu x", "float64", true},
		{onnxpb.TensorProto_DOUBLE, "a = Cast x to=1; y = Cast a to=11", "float32", true},
		{onnxpb.TensorProto_FLOAT16, "y = Relu x", "float16", false},
		{onnxpb.TensorProto_BFLOAT16, "y = Relu x", "bfloat16", false},
		{onnxpb.TensorProto_FLOAT16, "a = Cast x to=1; y = Relu a", "float16", false}, // the input is rounded
	} {
		m := model(13, "0,2", c.lines)
		m.Graph.Input[0].GetType().GetTensorType().ElemType = new(int32(c.input))
		net, err := read(m, "")
		require.NoError(t, err)
		assert.Equal(t, c.want, net.Graph().Source.Type, c)
		assert.Equal(t, c.covered, net.Graph().Source.Float32Error() == nil, c)
	}
}

func TestSourceHasTheShapesOfOneSample(t *testing.T) {
	for _, batch := range []string{"0", "1", "5"} {
		net, err := read(model(13, batch+",2", "y = Gemm x 2,3:1,2,3,4,5,6"), "")
		require.NoError(t, err)
		assert.Equal(t, [][]int{{1, 2}}, net.Graph().Source.InputShapes, batch)
		assert.Equal(t, [][]int{{1, 3}}, net.Graph().Source.OutputShapes, batch)
	}
}

func TestWeightsThatAreOnlyStoredIn16BitsAreCovered(t *testing.T) {
	m := model(13, "0,2", "w = Cast :0 to=1; y = Mul x w")
	m.Graph.Initializer[0].DataType = new(int32(onnxpb.TensorProto_FLOAT16))
	m.Graph.Initializer[0].RawData = []byte{0x55, 0x35}
	net, err := read(m, "")
	require.NoError(t, err)
	assert.Equal(t, "float32", net.Graph().Source.Type)
	assert.NoError(t, net.Graph().Source.Float32Error())
}

func TestConstantsThatTheLayersHideAreNotCovered(t *testing.T) {
	for lines, want := range map[string]string{
		"y = BatchNormalization x :1 :0 :0 :1e-40 epsilon=0.0":   "variance", // divides by 0 if flushed
		"y = BatchNormalization x :1 :0 :0 :3e38 epsilon=3.0e38": "variance",
		"y = Gemm x 2,1:1,1 :1e38 beta=1.0e-39":                  "subnormal", // loses 0.1 if flushed
		"y = Gemm x 2,1:1,1 :1e-39 beta=1.0e38":                  "subnormal",
	} {
		net, err := read(model(15, "0,2", lines), "")
		require.NoError(t, err, lines)
		assert.ErrorContains(t, net.Graph().Source.Float32Error(), want, lines)
	}
	for _, lines := range []string{"y = BatchNormalization x :1 :0 :0 :1e-40", "y = Gemm x 2,1:1,1 :1e-39"} {
		net, err := read(model(15, "0,2", lines), "")
		require.NoError(t, err, lines)
		assert.NoError(t, net.Graph().Source.Float32Error(), lines)
	}
}

func TestComputedWeightsSayHowFarARunMayBeOff(t *testing.T) {
	net, err := read(model(13, "0,2", "n = ReduceL2 2,1:1,2; w = Div 2,1:1,2 n; y = MatMul x w"), "")
	require.NoError(t, err)
	assert.GreaterOrEqual(t, net.Graph().Source.Roundings, 2, "a root and a quotient")
	assert.NoError(t, net.Graph().Source.Float32Error())

	// In float32 the weight is 0, and on the reals it is 1.
	net, err = read(model(13, "0,1", "a = Add 1,1:1 :1e20; w = Sub a :1e20; y = MatMul x w"), "")
	require.NoError(t, err)
	assert.Equal(t, []float64{3}, valuesAt(t, net, []float64{3}))
	assert.ErrorContains(t, net.Graph().Source.Float32Error(), "computed from constants")
}

func TestUnknownMeaningsAreRefused(t *testing.T) {
	_, err := read(model(27, "0,2", "y = Relu x"), "")
	require.NoError(t, err)
	_, err = read(model(28, "0,2", "y = Relu x"), "")
	assert.ErrorContains(t, err, "opset 28")

	m := model(13, "0,2", "y = Scaler x offset=1.5,2.0 scale=3.0,4.0")
	m.OpsetImport[1].Version = new(int64(6))
	_, err = read(m, "")
	assert.ErrorContains(t, err, "ai.onnx.ml opset 6")

	m = model(13, "0,2", "y = Relu x")
	m.Functions = []*onnxpb.FunctionProto{{Name: new("Relu")}}
	_, err = read(m, "")
	assert.ErrorContains(t, err, "its own operator")
}
