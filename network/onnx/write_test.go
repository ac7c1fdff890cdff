package onnx

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/network"
)

var activations = strings.Fields(`identity relu leakyrelu:0.1 leakyrelu:-2 elu:0.3 celu:0.7 selu softplus softplus:0.3
	hardtanh relu6 clip:-0.1,inf clip:-inf,0.2 clip:-inf,inf tanh sigmoid gelu gelu:tanh`)

func fromLayers(t *testing.T, layers string) *network.Network {
	net, err := network.ParseJSON([]byte(`{"format": "minwidth-network", "version": 1, "layers": [` + layers + `]}`))
	require.NoError(t, err)
	return net
}

// writable returns networks of two inputs: one for each activation, random mixtures and graphs, and each form.
func writable(t *testing.T) (nets []graph.Function) {
	add := func(activation string) {
		nets = append(nets, fromLayers(t, `{"weights": [[0.1, "1/3"], ["sqrt(2)", 0.2], [-0.9, 0.7]], "bias": [0, 0.3, 0.1], "activation": `+activation+`},
			{"weights": [[1, -0.4, 0.6], [0.5, 0.2, 0.8]], "bias": ["pi", 0], "activation": "identity"}`))
	}
	rng := rand.New(rand.NewPCG(1, 2))
	pick := func() string { return activations[rng.IntN(len(activations))] }
	for _, name := range activations {
		add(fmt.Sprintf("%q", name))
		add(fmt.Sprintf("[%q, %q, %q]", name, pick(), pick()))
		add(fmt.Sprintf("[%q, %q, %[1]q]", name, pick()))
	}
	for range 30 {
		nets = append(nets, nettest.RandomGraph(rng, 2, 2, 8, false))
	}
	for _, form := range forms {
		net, err := read(model(form.opset, form.input, form.lines), "")
		require.NoError(t, err)
		nets = append(nets, net)
	}
	return nets
}

func TestTheFileIsTheRoundedNetwork(t *testing.T) {
	for _, net := range writable(t) {
		rounded, moved, err := RoundFunction(net)
		require.NoError(t, err)
		data, err := marshal(net)
		require.NoError(t, err)
		back, err := parse(data, "")
		require.NoError(t, err)
		assert.Equal(t, jsonOf(t, rounded), jsonOf(t, back))
		if _, isChain := net.(*network.Network); isChain {
			assert.Equal(t, net.Width(), rounded.Width())
		}
		assert.Less(t, moved.Relative, 0x1p-24)
		for _, point := range [][]float64{{1, -2}, {-1, 0.5}} {
			assertNear(t, valuesAt(t, net, point), valuesAt(t, rounded, point), jsonOf(t, net))
		}
	}
}

func TestRounding(t *testing.T) {
	// The first weight is just above a tie, onto which a float64 would round.
	rounded, moved, err := Round(fromLayers(t, `{"weights": [["1+2^-24+2^-80", 0.1]], "bias": [3], "activation": "relu"}`))
	require.NoError(t, err)
	assert.Equal(t, []expr.Const{expr.FromFloat64(1 + 0x1p-23), expr.FromFloat64(float64(float32(0.1)))}, rounded.Layers[0].Weights)
	assert.Equal(t, "rounding to float32 moved 2 of 3 numbers, by at most 5.97e-8 (relative 5.97e-8)", moved.String())

	_, moved, err = Round(rounded)
	require.NoError(t, err)
	assert.Equal(t, Rounding{Total: 3}, moved)

	_, moved, err = Round(fromLayers(t, `{"weights": [[1e-400]], "bias": [0], "activation": "relu"}`))
	require.NoError(t, err)
	assert.Equal(t, 1.0, moved.Relative)
}

func TestWhatFloat32CannotHoldIsNotWritten(t *testing.T) {
	path := filepath.Join(t.TempDir(), "net.onnx")
	for layer, want := range map[string]string{
		`[[4e38]], "activation": "relu"`:        "layer 1: a number exceeds 3.4e+38",
		`[[-1e400]], "activation": "relu"`:      "exceeds",
		`[[1]], "activation": "elu:1e40"`:       "exceeds",
		`[[1]], "activation": "softplus:1e-50"`: "rounds to 0",
	} {
		assert.ErrorContains(t, WriteFile(path, fromLayers(t, `{"bias": [0], "weights": `+layer+`}`)), want)
		assert.NoFileExists(t, path)
	}
}

// TestRuntime runs written files, and the forms that the reader knows, in the real onnxruntime.
func TestRuntime(t *testing.T) {
	command := python(t, "testdata/runtime.py")
	type run struct {
		Path  string    `json:"path"`
		Check bool      `json:"check"`
		At    []float64 `json:"at"`
	}
	var runs []run
	for _, net := range writable(t) {
		path := filepath.Join(t.TempDir(), "net.onnx")
		require.NoError(t, WriteFile(path, net))
		runs = append(runs, run{path, true, []float64{1, -2}}, run{path, false, []float64{-1, 0.5}})
	}
	for _, form := range forms {
		if form.opset >= 7 {
			runs = append(runs, run{save(t, model(form.opset, form.input, form.lines)), false, []float64{1, -2}})
		}
	}
	request, err := json.Marshal(runs)
	require.NoError(t, err)
	command.Stdin = bytes.NewReader(request)
	answer, err := command.Output()
	require.NoError(t, err)
	var outputs [][]float64
	require.NoError(t, json.Unmarshal(answer, &outputs))
	require.Len(t, outputs, len(runs))
	for i, r := range runs {
		net, _, err := ReadFunction(r.Path)
		require.NoError(t, err)
		assertNear(t, outputs[i], valuesAt(t, net, r.At), jsonOf(t, net))
	}
	t.Logf("%d runs agree", len(runs))
}

func BenchmarkReadASmallNetwork(b *testing.B) {
	path := "../../../shared/samples/acasxu/onnx/ACASXU_run2a_1_1_batch_2000.onnx"
	for b.Loop() {
		if _, _, err := ReadFunction(path); err != nil {
			b.Skip("the sample files are not beside the checkout")
		}
	}
}

func BenchmarkReadAMillionWeights(b *testing.B) {
	weights := make([]float32, 1000*1000)
	for i := range weights {
		weights[i] = float32(math.Sin(float64(i)))
	}
	m := model(13, "0,1000", "a = MatMul x weights; y = Relu a")
	w := writer{graph: m.Graph}
	m.Graph.Node[0].Input[1] = w.floats(weights, 1000, 1000)
	path := save(b, m)
	b.ReportAllocs()
	for b.Loop() {
		_, err := ReadFile(path)
		require.NoError(b, err)
	}
}
