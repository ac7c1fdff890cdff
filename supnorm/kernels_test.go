package supnorm_test

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/nettest"
)

// checkMargin takes a line of testdata/kernels.py, and demands an allowance of twice its error.
func checkMargin(t *testing.T, line string) {
	var name, runtime string
	var z, output float64
	_, err := fmt.Sscan(line, &name, &runtime, &z, &output)
	require.NoError(t, err, line)
	// A bias alone is not rounded, so the allowance is that of the activation.
	net := nettest.Parse(t, fmt.Sprintf("%s 0,%s", name, expr.FromFloat64(z)))
	seen := math.Abs(output - nettest.Evaluator(net)([]float64{0})[0])
	if seen > 0 {
		margin := allowanceOf(t, net, nettest.Domain(t, "[0,0]")) / seen
		t.Logf("%s in %s at %.7g: error %.3g, margin %.2f", name, runtime, z, seen, margin)
		assert.GreaterOrEqual(t, margin, 2.0, line)
	}
}

// The file has the worst outputs of onnxruntime 1.24 and PyTorch 2.10, as kernels.py found them.
func TestMarginOverRecordedKernels(t *testing.T) {
	text, err := os.ReadFile("testdata/kernels.txt")
	require.NoError(t, err)
	require.NotEmpty(t, text)
	for line := range strings.Lines(string(text)) {
		checkMargin(t, line)
	}
}

// A processor that lacks an instruction set uses the best that it has.
func TestRuntimeMargin(t *testing.T) {
	needRuntime(t)
	// 1.0000000596 is the parameter that float32 rounds the most.
	names := "tanh sigmoid gelu gelu:tanh selu elu elu:1.05 elu:1.0000000596 celu:0.3 celu:1.05 celu:1.0000000596 " +
		"softplus softplus:3.3 softplus:1.0000000596 " +
		"silu mish hardswish softsign sin cos erf abs exp log sqrt reciprocal"
	for name, limits := range map[string][]string{
		"best":   nil,
		"avx2":   {"ATEN_CPU_CAPABILITY=avx2", "ONEDNN_MAX_CPU_ISA=AVX2", "MKL_ENABLE_INSTRUCTIONS=AVX2"},
		"scalar": {"ATEN_CPU_CAPABILITY=default", "ONEDNN_MAX_CPU_ISA=SSE41", "MKL_ENABLE_INSTRUCTIONS=SSE4_2"},
	} {
		t.Run(name, func(t *testing.T) {
			arguments := append([]string{"testdata/kernels.py", cmp.Or(os.Getenv("STRIDE"), "61")}, strings.Fields(names)...)
			run := python(t, arguments...)
			run.Env = append(os.Environ(), limits...)
			text, err := run.Output()
			require.NoError(t, err)
			require.NotEmpty(t, text)
			for line := range strings.Lines(string(text)) {
				checkMargin(t, line)
			}
		})
	}
}
