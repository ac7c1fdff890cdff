package onnx

import (
	"encoding/json"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/network/onnx/internal/onnxpb"
)

const (
	matrix = "2,2:1,2,3,4"
	root2  = float64(float32(math.Sqrt2))
)

func geluWith(k, x float64) float64 { return x * (1 + math.Erf(k*x)) / 2 }

func sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// forms gives each graph's outputs at (1, -2), worked out from the operators' definitions.
// onnxruntime runs those whose opset is 7 or later.
var forms = []struct {
	opset        int64
	input, lines string
	want         []float64
}{
	{13, "0,2", "y = Identity x", []float64{1, -2}},
	{13, "0,2", "y = Gemm x " + matrix, []float64{-5, -6}},
	{13, "1,2", "y = Gemm x " + matrix + " 1,2:10,20 transB=1 alpha=3.0 beta=0.5", []float64{-4, -5}},
	{13, "1,2", "y = Gemm x " + matrix + " :7 alpha=0.0", []float64{7, 7}},
	{13, "2,1", "y = Gemm x " + matrix + " _ transA=1", []float64{-5, -6}},
	{13, "1,2", "y = Gemm 2,3:1,2,3,4,5,6 x 3,1:1,2,3 transA=1 transB=1", []float64{-6, -6, -6}},
	{6, "1,2", "y = Gemm x " + matrix + " 2:1,2 broadcast=1", []float64{-4, -4}},
	{13, "2", "y = MatMul " + matrix + " x", []float64{-3, -5}},
	{13, "2,0", "a = MatMul " + matrix + " x; y = Add 2,1:1,2 a", []float64{-2, -3}},
	{13, "0,1,2", "y = MatMul x 2:3,4", []float64{-5}},
	{13, "3,2", "a = Sub x 2:1,1; b = Reshape a i2:3,2; y = MatMul b 2,1:1,2", []float64{-6}},
	{13, "0,2", "w = Transpose " + matrix + "; y = MatMul x w", []float64{-3, -5}},
	{8, "1,1,1,2", "a = Sub x 1,1,1,2:1,1; b = Conv a 2,1,1,2:1,2,3,4 2:1,2 pads=0,0,0,0; y = Conv b 1,2,1,1:1,-1", []float64{5}},
	{13, "0,2", "a = Sub :1 x; b = Div a 2:3,4; c = Neg b; y = Mul 2:5,8 c", []float64{0, -6}},
	{6, "1,2,1", "y = Add x 2:1,5 broadcast=1 axis=1", []float64{2, 3}},
	{13, "0,2", "y = Scaler x offset=1.5,2.0 scale=3.0,4.0", []float64{-1.5, -16}},
	{15, "0,2", "y = BatchNormalization x 2:2,3 2:1,-1 2:4,0 2:1,3 epsilon=1.0", []float64{1 - 6/math.Sqrt2, -4}},
	{13, "0,2,1", "a = Squeeze x i1:-1; b = Unsqueeze a i1:1; c = Transpose b perm=0,2,1; d = Flatten c; e = Dropout d; y = Cast e to=1", []float64{1, -2}},
	{13, "0,1,2", "s = Shape x; n = Gather s i:0; u = Unsqueeze n i1:0; c = Concat u i1:-1 axis=0; a = Reshape x c; y = Gemm a " + matrix, []float64{-5, -6}},
	{13, "0,2", "c = Constant value_floats=2.0,3.0; unused = Softmax x; y = Mul x c", []float64{2, -6}},
	{13, "0,2", "y = LeakyRelu x", []float64{1, -2 * float64(float32(0.01))}},
	{13, "0,2", "y = Selu x", []float64{1.05070102214813232421875, 1.05070102214813232421875 * 1.67326319217681884765625 * math.Expm1(-2)}},
	{5, "0,2", "y = Selu x", []float64{float64(float32(1.0507)), float64(float32(1.0507)) * float64(float32(1.6732)) * math.Expm1(-2)}},
	{13, "0,2", "a = Celu x alpha=2.0; y = Elu a alpha=3.0", []float64{1, 3 * math.Expm1(2*math.Expm1(-1))}},
	{13, "0,2", "a = Mul x :2; b = Softplus a; y = Div b :2", []float64{math.Log1p(math.Exp(2)) / 2, math.Log1p(math.Exp(-4)) / 2}},
	{10, "0,2", "y = Clip x min=-0.5", []float64{1, -0.5}},
	{13, "0,2", "y = Clip x _ :0.5", []float64{0.5, -2}},
	{13, "0,2", "y = Clip x :3 :2", []float64{2, 2}},
	{13, "0,2", "a = Max x :-1; y = Min 2:0.5,3 a", []float64{0.5, -1}},
	{13, "0,2", "y = HardSigmoid x alpha=0.375", []float64{0.875, 0}},
	{13, "0,2", "a = Sub x :2; y = PRelu a 2:0.5,-1", []float64{-0.5, 4}},
	{16, "0,2", "a = Tanh x; y = Where b2:0,1 a x", []float64{1, math.Tanh(-2)}},
	{20, "0,2", "y = Gelu x", []float64{geluWith(1/math.Sqrt2, 1), geluWith(1/math.Sqrt2, -2)}},
	{20, "0,2", "y = Gelu x approximate=tanh", []float64{(1 + math.Tanh(math.Sqrt(2/math.Pi)*1.044715)) / 2, -1 + math.Tanh(math.Sqrt(2/math.Pi)*2.35772)}},
	{13, "0,2", "a = Div x :1.41421356; b = Erf a; c = Add b :1; d = Mul x c; y = Mul d :0.5", []float64{geluWith(1/root2, 1), geluWith(1/root2, -2)}},
	{13, "0,2", "h = Mul :0.5 x; a = Mul x :-0.75; b = Erf a; c = Sub :1 b; y = Mul c h", []float64{geluWith(0.75, 1), geluWith(0.75, -2)}},
	{13, "0,2", "s = Mul x :3; b = Erf s; c = Mul b :0.5; d = Add c :0.5; y = Mul s d", []float64{geluWith(1, 3), geluWith(1, -6)}},

	{13, "0,2", "a = Relu x; y = Add a x", []float64{2, -2}},
	{13, "0,2", "a = Sigmoid x; y = Mul a x", []float64{sigmoid(1), -2 * sigmoid(-2)}},
	{13, "0,2", "k = Mul x :1.75; a = Sigmoid k; y = Mul x a", []float64{sigmoid(1.75), -2 * sigmoid(-3.5)}},
	{13, "0,2", "a = Softplus x; b = Tanh a; y = Mul x b", []float64{math.Tanh(math.Log1p(math.E)), -2 * math.Tanh(math.Log1p(math.Exp(-2)))}},
	{13, "0,2", "a = HardSigmoid x alpha=0.125; y = Mul x a", []float64{0.625, -0.5}},
	{13, "0,2", "a = Add x :3; b = Clip a :0 :6; c = Div b :6; y = Mul x c", []float64{4.0 / 6, -2.0 / 6}},
	{13, "0,2", "a = Add x :2; b = Clip a :0 :6; y = Mul x b", []float64{3, 0}},
	{13, "0,2", "a = Abs x; b = Add a :1; y = Div x b", []float64{0.5, -2.0 / 3}},
	{13, "0,2", "a = Relu x; b = Neg x; c = Relu b; d = Mul 2:-0.5,-0.25 c; y = Add a d", []float64{1, -0.5}},
	{13, "0,2", "a = Erf x; b = Add a :2; y = Mul x b", []float64{2 + math.Erf(1), -2 * (2 + math.Erf(-2))}},
	{16, "0,2", "a = Softplus x; b = Greater x :1; y = Where b x a", []float64{math.Log1p(math.E), math.Log1p(math.Exp(-2))}},
	{16, "0,2", "a = LessOrEqual x :1; b = Less x :-2; c = Not b; d = And a c; y = Where d 2:3,4 x", []float64{3, 4}},
	{16, "0,2", "a = Relu x; b = Tanh a; y = Where b2:0,1 b x", []float64{1, 0}},
	{13, "0,2", "a = Abs x; b = Pow a :1.5; c = Pow x 2:-2,3; y = Add b c", []float64{2, math.Sqrt(8) - 8}},
	{13, "0,2", "y = Div :1 x", []float64{1, -0.5}},
	{13, "0,2", "y = Softmax x", []float64{sigmoid(3), sigmoid(-3)}},
	{13, "0,2", "y = LogSoftmax x", []float64{math.Log(sigmoid(3)), math.Log(sigmoid(-3))}},
	{17, "0,2", "y = LayerNormalization x 2:2,3 2:1,1 epsilon=1.75", []float64{2.5, -1.25}},
	{18, "0,2", "a,b = Split x axis=1 num_outputs=2; c = Max a b; d = Mul a b; y = Concat d c axis=1", []float64{-2, 1}},
	{13, "0,2", "y = Slice x i1:-1 i1:-9e18 i1:1 i1:-1", []float64{-2, 1}},
	{13, "0,2", "a = Transpose x; y = MatMul a x", []float64{1, -2, -2, 4}},
	{13, "0,2", "a = Reshape x i2:2,1; y = MatMul a 1,1:3", []float64{3, -6}},
	{13, "3,2", "a = Softmax x; b = MatMul a 2,1:1,0; y = Concat b x axis=1", []float64{sigmoid(3), 1, -2}},
	{6, "2,1", "a = MatMul x 1,1:3; y = ReduceSum a", []float64{-3}},
	{13, "0,2", "n = ReduceL2 2,2:3,4,1,1 axes=1,; w = Div 2,2:3,4,1,1 n; y = Gemm x w transB=1", []float64{-1, -1 / math.Sqrt2}},
	{13, "0,2", "c = Tanh :2; y = Mul x c", []float64{math.Tanh(2), -2 * math.Tanh(2)}},
	{13, "0,2", "s = Shape x; n = Gather s i1:1; a = Add n i1:1; h = Div a i1:2; y = Slice x h n i1:1", []float64{-2}},
	{13, "0,2", "y = LinearRegressor x coefficients=1.0,2.0,3.0,4.0 intercepts=0.5,1.0 targets=2", []float64{-2.5, -4}},
}

func TestForms(t *testing.T) {
	for _, form := range forms {
		net, err := parse(encode(t, model(form.opset, form.input, form.lines)), "")
		require.NoError(t, err, form.lines)
		got := valuesAt(t, net, []float64{1, -2})
		require.Len(t, got, len(form.want), form.lines)
		assert.InDeltaSlice(t, form.want, got, 1e-14, form.lines)
	}
}

func TestRefusals(t *testing.T) {
	for lines, want := range map[string]string{
		"y = DequantizeLinear x :1":       `node "y" (DequantizeLinear): it is a quantised operator`,
		"y = LSTM x":                      "it is a recurrence",
		"y = MaxPool x":                   "it is a real convolution",
		"y = Floor x":                     "whole numbers",
		"y = Cast x to=7":                 "whole numbers",
		"y = Det x":                       "the operator is not supported",
		"y = Gather x x":                  "floats where integers belong",
		"y = Gather x i:2":                "out of range",
		"a,y = Split x i2:1,2 axis=1":     "do not make up the axis",
		"y = Slice x i1:0 i1:1 i1:1 i1:0": "do not agree",
		"c = Mul i:4294967296 i:4294967296; y = Reshape x c":                  "beyond the type",
		"c = Div :1 :3; d = Mul c :3; e = Cast d to=7; y = Gather x e axis=1": "depends on how the runtime rounds",
		"y = MatMul x x":                              "do not multiply",
		"y = Gelu x":                                  "needs opset 20",
		"y = Relu x alpha=2.0":                        `attribute "alpha" is not supported`,
		"y = Elu x alpha=2":                           "has type INT, not FLOAT",
		"y = Elu x alpha=-2.0":                        "must be positive",
		"y = Clip x min=0.0":                          "form of opset 13",
		"y = Clip x :NaN":                             "finite numbers",
		"y = MatMul x 2,1:1,Inf":                      "+Inf",
		"y = MatMul x 2,2:1,2,3":                      "do not match its shape",
		"y = Add x 3:1,2,3":                           "does not broadcast",
		"y = Div x 2:1,0":                             "divides by zero",
		"y = Cast x to=10":                            "from FLOAT to FLOAT16",
		"y = Reshape x i1:3":                          "cannot take the shape [3]",
		"a = Reshape x i3:1,1,2; y = Conv a 1,1,1:3":  "kernel of the input's full size",
		"y = BatchNormalization x 2:1,1 :0 :0 2:1,-1": "not positive",
		"y = Dropout x :0.5 b:1":                      "training mode",
		"y = Elu x alpha=1.0 alpha=2.0":               `attribute "alpha" is given twice`,
		"y = Add x :1 axis=0":                         "no meaning at opset 13",
		"a = Reshape x i3:1,1,2; y = Conv a 1,1,2:3,4 kernel_shape=1,": "kernel_shape",
		"y = Relu z":                   `tensor "z"`,
		"y = Relu x; y = Tanh x":       "defined twice",
		"y = Identity :1":              "does not depend on the input",
		"y = MatMul x 100000,100000:1": "exceeds the limit",
	} {
		_, err := parse(encode(t, model(13, "0,2", lines)), "")
		assert.ErrorContains(t, err, want, lines)
	}
	_, err := readChain(model(13, "0,7000", "y = Mul x :2"))
	assert.ErrorIs(t, err, network.ErrScalingTooWide)
}

func TestAmbiguousModelsAreRefused(t *testing.T) {
	m := model(13, "0,2", "y = Mul x :2")
	m.Graph.Initializer = append(m.Graph.Initializer, m.Graph.Initializer[0])
	_, err := read(m, "")
	require.NoError(t, err, "the two agree")
	m.Graph.Initializer[1] = model(13, "0,2", "y = Mul x :3").Graph.Initializer[0]
	_, err = read(m, "")
	assert.ErrorContains(t, err, "defined twice")

	m = model(13, "0,2", "y = Selu x")
	m.OpsetImport[1].Domain = new("ai.onnx")
	_, err = read(m, "")
	assert.ErrorContains(t, err, "both opset 13 and opset 1")

	_, err = read(model(6, "1,2,2", "y = Add x 2:1,5 broadcast=1 axis=-2"), "")
	assert.ErrorContains(t, err, "axis -2 has no meaning")
}

func TestEveryTruncationIsRefused(t *testing.T) {
	m := model(13, "0,2", "a = Gemm x "+matrix+"; y = Relu a")
	m.OpsetImport = m.OpsetImport[:1]
	data := encode(t, m)
	for length := range data {
		_, err := parse(data[:length], "")
		require.Error(t, err)
		assert.Regexp(t, "empty|truncated", err.Error())
	}
}

// Changing bytes seldom gives another graph, so this mixes the words of the valid ones.
func TestMixedGraphsAreReadOrRefused(t *testing.T) {
	var words []string
	operators := slices.Sorted(maps.Keys(operators))
	for _, form := range forms {
		for line := range strings.SplitSeq(form.lines, ";") {
			fields := strings.Fields(line)
			operators, words = append(operators, fields[2]), append(words, fields[3:]...)
		}
	}
	words = append(words, "0:", "2,0:", "i0:", "i2:0,-1", "i1:-7", ":0", ":Inf", "axis=9", "axis=-1", "i4:0,1,0,-1", "i1,1:0", "i2:1,2", "b:1", "equation=ij,kj", "equation=a...a",
		"x", "x", "a", "a")
	rng := rand.New(rand.NewPCG(3, 4))
	pick := func(list []string) string { return list[rng.IntN(len(list))] }
	accepted := 0
	for range 40_000 {
		form := forms[rng.IntN(len(forms))]
		lines := strings.Split(form.lines, ";")
		for range 1 + rng.IntN(2) {
			line := &lines[rng.IntN(len(lines))]
			fields := strings.Fields(*line)
			if i := 2 + rng.IntN(len(fields)-1); i == 2 {
				fields[i] = pick(operators)
			} else {
				fields = slices.Replace(fields, i, min(i+1, len(fields)), []string{pick(words)}[:min(rng.IntN(5), 1)]...)
			}
			*line = strings.Join(fields, " ")
		}
		text, input := strings.Join(lines, ";"), pick([]string{form.input, form.input, "", "2,2", "2,1,2"})
		require.NotPanics(t, func() {
			if _, err := read(model(form.opset, input, text), ""); err == nil {
				accepted++
			}
		}, "%s: %s", input, text)
	}
	assert.Greater(t, accepted, 1000)
}

func TestScalingsAreLayersButNotHiddenOnes(t *testing.T) {
	net, err := readChain(model(13, "0,3", "a = Sub x :1; b = Div a :3; c = MatMul b 3,1:1,2,3; d = Add c :4; e = Mul d :2; f = Softplus e; "+
		"g = Div f :2; h = MatMul g 1,2:1,2; y = Mul h :0.1"))
	require.NoError(t, err)
	assert.Len(t, net.Layers, 7)
	assert.Equal(t, "1/3", net.Layers[1].Weights[0].String())
	assert.Equal(t, "0.100000001490116119384765625", net.Layers[6].Weights[0].String())
	back, err := network.ParseJSON([]byte(jsonOf(t, net)))
	require.NoError(t, err)
	for _, n := range []*network.Network{net, back} {
		assert.Equal(t, []int{1, 1}, []int{n.Width(), n.Depth()})
		assert.Len(t, n.Activations(), 1)
	}
}

func TestBranchesBecomeOneFunction(t *testing.T) {
	for lines, want := range map[string]string{
		"a = Sigmoid x; y = Mul a x":                                      "silu",
		"a = Softplus x; b = Tanh a; y = Mul x b":                         "mish",
		"a = HardSigmoid x alpha=0.16666667; y = Mul x a":                 "hardswish",
		"a = Abs x; b = Add a :1; y = Div x b":                            "softsign",
		"a = Relu x; b = Neg x; c = Relu b; d = Mul :-0.5 c; y = Add a d": "leakyrelu:0.5",
	} {
		net, err := readChain(model(13, "0,2", lines))
		require.NoError(t, err, lines)
		assert.Equal(t, want, net.Activations()[0].String(), lines)
	}
}

func TestZerosAreNeitherHeldNorCounted(t *testing.T) {
	const size = 3300 // Its square is past the limit on weights.
	weights := make([]float32, size*size)
	for i := range size {
		weights[i*size+size-1-i] = 2
	}
	m := model(13, "0,3300", "a = MatMul x weights; y = Relu a")
	w := writer{graph: m.Graph}
	m.Graph.Node[0].Input[1] = w.floats(weights, size, size)
	net, err := read(m, "")
	require.NoError(t, err)
	assert.Equal(t, 2*size, net.Parameters())
	assert.Equal(t, 6.0, valuesAt(t, net, append(make([]float64, size-1), 3))[0])
}

func TestTensorEncodings(t *testing.T) {
	for kind, c := range map[dataType]struct {
		tensor *onnxpb.TensorProto
		want   []float64
	}{
		onnxpb.TensorProto_FLOAT16:  {&onnxpb.TensorProto{Int32Data: []int32{0x3555, 0x8001}}, []float64{0.333251953125, -0x1p-24}},
		onnxpb.TensorProto_BFLOAT16: {&onnxpb.TensorProto{RawData: []byte{0x49, 0x40, 0x00, 0xc0}}, []float64{3.140625, -2}},
		onnxpb.TensorProto_DOUBLE:   {&onnxpb.TensorProto{DoubleData: []float64{0.1, 1e300}}, []float64{0.1, 1e300}},
		onnxpb.TensorProto_INT8:     {&onnxpb.TensorProto{RawData: []byte{0xff, 7}}, []float64{-1, 7}},
	} {
		c.tensor.DataType, c.tensor.Dims = new(int32(kind)), []int64{2}
		v, err := new(reader).tensor(c.tensor)
		require.NoError(t, err, kind)
		assert.Equal(t, c.want, v.data, kind)
	}
}

func TestExternalDataStayInTheFolder(t *testing.T) {
	outer := t.TempDir()
	folder := filepath.Join(outer, "model")
	require.NoError(t, os.Mkdir(folder, 0o700))
	m := model(13, "0,1", "y = Mul x :3")
	tensor := m.Graph.Initializer[0]
	stored := append([]byte("pad"), tensor.RawData...)
	require.NoError(t, os.WriteFile(filepath.Join(folder, "in"), stored, 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(folder, "short"), stored[1:], 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(outer, "out"), stored, 0o600))
	_ = os.Symlink("../out", filepath.Join(folder, "link")) // where links are not allowed, the name is refused as missing
	tensor.RawData, tensor.DataLocation = nil, onnxpb.TensorProto_EXTERNAL.Enum()
	readFrom := func(location string) (graph.Function, error) {
		tensor.ExternalData = []*onnxpb.StringStringEntryProto{{Key: new("location"), Value: &location}, {Key: new("offset"), Value: new("3")}}
		return read(m, folder)
	}
	net, err := readFrom("in")
	require.NoError(t, err)
	assert.Equal(t, []float64{6}, valuesAt(t, net, []float64{2}))
	for _, location := range []string{"../out", filepath.Join(outer, "out"), "link", "short", "missing", ".", ""} {
		_, err := readFrom(location)
		assert.ErrorContains(t, err, "in the model's own folder", location)
	}
}

func TestExportersSamples(t *testing.T) {
	const folder = "../../../shared/samples/"
	if _, err := os.Stat(folder); err != nil {
		t.Skip("the exporters' sample files are not beside the checkout")
	}
	checkSamples(t, folder+"onnx")
	checkSamples(t, folder+"graphs")
}

// checkSamples compares each model in a folder, and its copy in JSON, with expected.json.
func checkSamples(t *testing.T, folder string) {
	text, err := os.ReadFile(filepath.Join(folder, "expected.json"))
	require.NoError(t, err)
	var expected map[string][]struct{ At, Outputs []float64 }
	require.NoError(t, json.Unmarshal(text, &expected))
	require.NotEmpty(t, expected)
	for name, cases := range expected {
		net, _, err := ReadFunction(filepath.Join(folder, name))
		if !assert.NoError(t, err) {
			continue
		}
		back, err := network.Parse([]byte(jsonOf(t, net)))
		require.NoError(t, err)
		for _, c := range cases {
			assertNear(t, c.Outputs, valuesAt(t, net, c.At), name)
			assert.Equal(t, valuesAt(t, net, c.At), valuesAt(t, back, c.At), name)
		}
	}
}

// assertNear allows for the rounding of a float32 runtime.
func assertNear(t *testing.T, want, got []float64, name string) {
	require.Len(t, got, len(want), name)
	for i := range want {
		assert.LessOrEqual(t, math.Abs(want[i]-got[i]), 1e-5*max(1, math.Abs(want[i])), name)
	}
}

func FuzzParse(f *testing.F) {
	for _, form := range forms {
		f.Add(encode(f, model(form.opset, form.input, form.lines)))
	}
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, data []byte) {
		net, err := parse(data, folder)
		if err != nil {
			require.NotContains(t, err.Error(), "\n")
			return
		}
		require.NoError(t, net.Validate())
		if net.Parameters() > 1000 {
			return
		}
		if rounded, _, err := RoundFunction(net); err == nil {
			_, moved, err := RoundFunction(rounded)
			require.NoError(t, err)
			require.Equal(t, net.Outputs(), rounded.Outputs())
			require.Less(t, moved.Relative, 1.001)
		}
	})
}
