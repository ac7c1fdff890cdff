package onnx

import (
	"fmt"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/network/onnx/internal/onnxpb"
)

func python(t *testing.T, args ...string) *exec.Cmd {
	program := os.Getenv("ONNX_PYTHON")
	if program == "" {
		t.Skip("Python with onnx is needed: run make onnx-check")
	}
	command := exec.CommandContext(t.Context(), program, args...)
	command.Stderr = os.Stderr
	return command
}

func TestRuntimeOnFreshExports(t *testing.T) {
	folder := t.TempDir()
	require.NoError(t, python(t, "testdata/exporters.py", folder).Run())
	checkSamples(t, folder)
}

// nodeTest is one of ONNX's backend node tests.
type nodeTest struct {
	model           *onnxpb.ModelProto
	inputs, outputs []*onnxpb.TensorProto
}

// loadNodeTest returns nil for a test of an operator that is not read, or of anything but tensors.
func loadNodeTest(t *testing.T, folder string) *nodeTest {
	load := func(name string, message proto.Message) {
		data, err := os.ReadFile(filepath.Join(folder, name))
		require.NoError(t, err)
		require.NoError(t, proto.Unmarshal(data, message))
	}
	test := &nodeTest{model: new(onnxpb.ModelProto)}
	load("model.onnx", test.model)
	g := test.model.GetGraph()
	for _, source := range g.GetNode() {
		if _, isRead := operators[(&node{NodeProto: source}).operatorName()]; !isRead {
			return nil
		}
	}
	for _, info := range slices.Concat(g.GetInput(), g.GetOutput()) {
		if info.GetType().GetTensorType() == nil {
			return nil
		}
	}
	tensors := func(role string, infos []*onnxpb.ValueInfoProto) (list []*onnxpb.TensorProto) {
		for i, info := range infos {
			list = append(list, new(onnxpb.TensorProto))
			load(fmt.Sprintf("test_data_set_0/%s_%d.pb", role, i), list[i])
			list[i].Name = info.Name
		}
		return list
	}
	test.inputs, test.outputs = tensors("input", g.GetInput()), tensors("output", g.GetOutput())
	return test
}

// run reads the model with at most that many inputs left variable, and the rest as initialisers. It
// returns the outputs, which are NaN where they are undefined.
func (test *nodeTest) run(t *testing.T, variables int) (outputs []float64, err error) {
	m := proto.CloneOf(test.model)
	// One more input and output make any model depend on its input, and leave it no batch.
	extra := model(13, "", "y = Identity x").Graph.Input[0]
	extra.Name = new("extra scalar")
	m.Graph.Input, m.Graph.Output = append(m.Graph.Input, extra), append(m.Graph.Output, extra)
	var point []float64
	for _, input := range test.inputs {
		v, err := new(reader).tensor(input)
		finite := !slices.ContainsFunc(v.data, func(x float64) bool { return !isFinite(x) })
		if variables > 0 && err == nil && isFloat(v.kind) && finite && len(v.data) > 0 {
			point, variables = append(point, v.data...), variables-1
		} else {
			m.Graph.Initializer = append(m.Graph.Initializer, input)
		}
	}
	f, err := read(m, "")
	if err != nil {
		return nil, err
	}
	values, err := f.Graph().ValuesAt(t.Context(), mapped(append(point, 0), expr.FromFloat64), 64)
	require.NoError(t, err)
	return mapped(values[:len(values)-1], func(v expr.Value) float64 {
		if v.Enclosure.IsEmpty() || !v.Enclosure.Defined() {
			return math.NaN()
		}
		x, _ := v.Enclosure.Lo().Float64()
		return x
	}), nil
}

// A model may be refused, or undefined at a point, but never read as another function.
func TestRuntimeNodeTests(t *testing.T) {
	path, err := python(t, "-c", "import onnx; print(onnx.__path__[0])").Output()
	require.NoError(t, err)
	folders, err := filepath.Glob(filepath.Join(strings.TrimSpace(string(path)), "backend/test/data/node/test_*"))
	require.NoError(t, err)
	tested, agreed, refusals := map[string]bool{}, 0, 0
	for _, folder := range folders {
		test := loadNodeTest(t, folder)
		if test == nil {
			continue
		}
		for _, variables := range slices.Compact([]int{0, min(1, len(test.inputs)), len(test.inputs)}) {
			got, err := test.run(t, variables)
			if err != nil {
				refusals++
				continue
			}
			if test.agrees(t, got, fmt.Sprintf("%s with %d variables", filepath.Base(folder), variables)) {
				agreed++
			}
			for _, source := range test.model.GetGraph().GetNode() {
				tested[(&node{NodeProto: source}).operatorName()] = true
			}
		}
	}
	untested := slices.DeleteFunc(slices.Sorted(maps.Keys(operators)), func(name string) bool { return tested[name] })
	assert.Equal(t, []string{"Conv", "ai.onnx.ml.LinearRegressor", "ai.onnx.ml.Scaler"}, untested, "TestRuntime has these")
	t.Logf("%d readings agree, and %d are refused", agreed, refusals)
}

func (test *nodeTest) agrees(t *testing.T, got []float64, name string) bool {
	var want []float64
	tolerance := 1e-4
	for _, output := range test.outputs {
		v, err := new(reader).tensor(output)
		require.NoError(t, err, name)
		if want = append(want, v.data...); floatIndex(v.kind) > 1 {
			tolerance = 1e-2
		}
	}
	if !assert.Len(t, got, len(want), name) {
		return false
	}
	for i := range want {
		if math.IsNaN(got[i]) && isFinite(want[i]) {
			t.Logf("%s: output %d is undefined on the reals, and %v in the test", name, i, want[i])
			return false
		}
		if math.IsNaN(got[i]) != !isFinite(want[i]) || math.Abs(got[i]-want[i]) > tolerance*max(1, math.Abs(want[i])) {
			t.Errorf("%s: output %d is %v, and should be %v", name, i, got[i], want[i])
			return false
		}
	}
	return true
}
