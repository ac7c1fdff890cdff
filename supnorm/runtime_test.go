package supnorm_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/network/onnx"
)

func needRuntime(t *testing.T) {
	if os.Getenv("ONNX_PYTHON") == "" {
		t.Skip("needs onnxruntime and PyTorch; run make float32-check")
	}
}

func python(t *testing.T, arguments ...string) *exec.Cmd {
	run := exec.CommandContext(t.Context(), os.Getenv("ONNX_PYTHON"), arguments...)
	run.Stderr = os.Stderr
	return run
}

// runtimeRatio checks that onnxruntime, and any other runtime named, stays within the allowance of
// net on the file. It returns the allowance over the largest deviation seen.
func runtimeRatio(t *testing.T, file string, net graph.Function, domain *expr.Domain, count int, also ...string) float64 {
	rng, g := rand.New(rand.NewPCG(4, 4)), net.Graph()
	var inputs []float32
	var exact []float64
	for range count {
		x := nettest.Sample(rng, domain)
		for _, coordinate := range x {
			inputs = append(inputs, float32(coordinate))
		}
		exact = append(exact, nettest.Emulator{Double: true}.Run(g, x)...)
	}
	stdin, err := binary.Append(nil, binary.LittleEndian, inputs)
	require.NoError(t, err)
	run := python(t, append([]string{"testdata/run.py", file, strconv.Itoa(net.Inputs())}, also...)...)
	run.Stdin = bytes.NewReader(stdin)
	stdout, err := run.Output()
	require.NoError(t, err)
	outputs := make([]float32, (2+len(also))*len(exact))
	_, err = binary.Decode(stdout, binary.LittleEndian, outputs)
	require.NoError(t, err)

	seen := 0.0
	for ofOneRun := range slices.Chunk(widened(outputs), len(exact)) {
		seen = max(seen, nettest.Distance(exact, ofOneRun))
	}
	allowance := allowanceOf(t, net, domain)
	t.Logf("allowance %.3g, largest deviation %.3g, ratio %.3g", allowance, seen, allowance/seen)
	assert.LessOrEqual(t, seen, allowance)
	return allowance / seen
}

func written(t *testing.T, net *network.Network) string {
	file := filepath.Join(t.TempDir(), "net.onnx")
	require.NoError(t, onnx.WriteFile(file, net))
	return file
}

func TestRuntimeOnTheBenchmark(t *testing.T) {
	needRuntime(t)
	text, err := os.ReadFile("../bench/cases.json")
	require.NoError(t, err)
	var cases []struct{ Name, Net, Domain string }
	require.NoError(t, json.Unmarshal(text, &cases))
	for _, c := range cases {
		if strings.HasSuffix(c.Name, "-1e-30") {
			continue
		}
		t.Run(c.Name, func(t *testing.T) {
			net, err := network.ReadFile("../bench/" + c.Net)
			require.NoError(t, err)
			rounded, _, err := onnx.Round(net)
			require.NoError(t, err)
			// The file is compared with the original, and then with the network that it denotes.
			for _, reference := range []*network.Network{net, rounded} {
				ratio := runtimeRatio(t, written(t, net), reference, nettest.Domain(t, c.Domain), 100_000, "pytorch")
				assert.Less(t, ratio, 100.0)
			}
		})
	}
}

func TestRuntimeOnCancellation(t *testing.T) {
	needRuntime(t)
	for _, layers := range cancelling {
		t.Run(layers, func(t *testing.T) {
			net := nettest.Parse(t, layers)
			assert.Less(t, runtimeRatio(t, written(t, net), net, nettest.Domain(t, "[-1,1]"), 100_000), 20.0)
		})
	}
}

// On a narrow side the allowance is nearly that of the kernel alone.
func TestRuntimeKernels(t *testing.T) {
	needRuntime(t)
	for _, name := range nettest.Activations {
		for _, side := range []string{"[-20,-1]", "[-1,0]", "[0,1]", "[1,20]"} {
			t.Run(name+side, func(t *testing.T) {
				net := nettest.Parse(t, name+" 1,0")
				runtimeRatio(t, written(t, net), net, nettest.Domain(t, side), 200_000)
			})
		}
	}
}

// onRandomModels tries the files that a script writes.
func onRandomModels(t *testing.T, script string, count int, sides string) {
	needRuntime(t)
	folder := t.TempDir()
	require.NoError(t, python(t, script, folder, strconv.Itoa(count)).Run())
	for seed := range count {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			file := filepath.Join(folder, strconv.Itoa(seed)+".onnx")
			net, _, err := onnx.ReadFunction(file)
			require.NoError(t, err)
			runtimeRatio(t, file, net, nettest.Domain(t, sides), 2000)
		})
	}
}

func TestRuntimeRewrites(t *testing.T) {
	onRandomModels(t, "testdata/chains.py", 200, "[-1.5,-1.4]x[0.5,0.6]x[2,2.1]x[-0.1,0]")
}

func TestRuntimeFusions(t *testing.T) {
	onRandomModels(t, "testdata/graphs.py", 64, "[-1.5,-1.49]x[0.5,0.51]x[2,2.01]x[-0.01,0]")
}

func TestRuntimeOnExportedFiles(t *testing.T) {
	needRuntime(t)
	files, _ := filepath.Glob("../../shared/samples/*/*.onnx")
	if len(files) == 0 {
		t.Skip("needs ../shared/samples beside the checkout")
	}
	for _, file := range files {
		if strings.Contains(file, "f64") {
			continue // not float32
		} else if strings.Contains(file, "acasxu") {
			continue // like those in the folder onnx
		}
		t.Run(filepath.Base(file), func(t *testing.T) {
			net, _, err := onnx.ReadFunction(file)
			require.NoError(t, err)
			sides := fmt.Sprintf("[-1/2,1]^%d", net.Inputs())
			if strings.Contains(file, "polar-") {
				sides = "[40,90]x[0,4000]x[900,1200]x[1,2]"
			}
			ratio := runtimeRatio(t, file, net, nettest.Domain(t, sides), 2000)
			assert.False(t, math.IsInf(ratio, 0) && strings.Contains(file, "graphs"))
		})
	}
}
