package c99_test

import (
	"cmp"
	"fmt"
	"math/big"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/c99"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/supnorm"
)

const cortexM4 = "arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb -mfpu=fpv4-sp-d16 -mfloat-abi=hard"

func onlyInCheck(t *testing.T) {
	if os.Getenv("C_CHECK") == "" {
		t.Skip("this takes minutes and several compilers; run make c-check")
	}
}

func TestEveryFloat(t *testing.T) {
	onlyInCheck(t)
	program := filepath.Join(t.TempDir(), "exhaust")
	const flags = "-std=c++17 -O3 -march=native -mprefer-vector-width=512 -ffp-contract=off -fno-math-errno"
	execute(t, "testdata", "g++ "+flags+" exhaust.cc -o "+program, nil)
	inUnits := func(n *big.Rat) float64 {
		units, _ := cmp.Or(n, new(big.Rat)).Float64()
		return units * 0x1p-24
	}
	for _, file := range nettest.Must(os.ReadDir("functions")) {
		f, err := activation.ParseFunction(strings.TrimSuffix(file.Name(), ".c"))
		if _, isExact := f.Hinge(); err != nil || isExact {
			continue
		}
		kind := f.Kind()
		t.Run(kind.String(), func(t *testing.T) {
			e, ok := c99.Runtime().FunctionError(f)
			require.True(t, ok)
			stride := cmp.Or(os.Getenv("STRIDE"), "1")
			line := fmt.Sprintf("%s %s %x %x %s", program, kind, inUnits(e.Relative), inUnits(e.Always), stride)
			var share float64
			var count int64
			_, err := fmt.Sscan(string(execute(t, ".", line, nil)), &share, &count)
			require.NoError(t, err)
			t.Logf("%.4f of its bound, on %d floats", share, count)
			assert.Less(t, share, 0.9999)
		})
	}
}

func TestEveryCompiler(t *testing.T) {
	onlyInCheck(t)
	s := newSuite(500)
	s.addEveryKind(t, 12)
	for _, name := range []string{"wave-tanh", "deep-leaky", "narrow-elu", "saddle-relu", "bump-softplus", "hill-gelu"} {
		s.addBenchmark(t, name, "-1,1")
	}
	dir, all := s.write(t, unchanged), s.expectations(t)
	execute(t, dir, "gcc -c driver.c -o native.o", nil)
	execute(t, dir, "arm-linux-gnueabihf-gcc -c driver.c -o arm.o", nil)
	for _, compiler := range []string{
		"gcc -std=c99 -O0", "gcc -std=c99 -O3", "gcc -O3 -march=native -ffp-contract=fast",
		"clang -std=c99 -O0", "clang -std=c99 -O3", "clang -O3 -march=native -ffp-contract=fast",
		"arm-linux-gnueabihf-gcc -std=c99 -O0", "arm-linux-gnueabihf-gcc -O3 -mfpu=vfpv4",
		"clang --target=arm-linux-gnueabihf -ffreestanding -O3 -mfpu=vfpv4 -ffp-contract=fast",
		cortexM4 + " -std=c99 -O0", cortexM4 + " -O3",
	} {
		t.Run(compiler, func(t *testing.T) {
			execute(t, dir, compiler+" -c code.c"+warnings, nil)
			// The code has no variable, and needs at most what a compiler may call for any loop that copies.
			for symbol := range strings.Lines(string(execute(t, dir, "nm code.o", nil))) {
				assert.Regexp(t, ` [TtRrn] | U (mem(cpy|set|move)|__aeabi_\w+|_GLOBAL_OFFSET_TABLE_)\n| \$[adt]`, symbol)
			}
			if !strings.Contains(compiler, "arm-") {
				// Linking with -ffast-math makes the processor flush subnormal numbers.
				for _, link := range []string{"gcc", "gcc -ffast-math"} {
					execute(t, dir, link+" code.o native.o -o driver", nil)
					s.holdInside(t, all, execute(t, dir, "./driver", s.input()))
				}
				return
			}
			// Without its attributes, a Cortex-M4's code links into a Linux program.
			execute(t, dir, "arm-linux-gnueabihf-objcopy -R .ARM.attributes code.o", nil)
			execute(t, dir, "arm-linux-gnueabihf-gcc -static -z noexecstack code.o arm.o -o driver", nil)
			s.holdInside(t, all, execute(t, dir, "qemu-arm ./driver", s.input()))
		})
	}
	for i, next := range s.subjects {
		general, err := supnorm.Float32Allowance(t.Context(), next.domain, next.net)
		require.NoError(t, err)
		t.Logf("%-24s deviation %.3g, allowance %.3g, with --float32 %s",
			next.label, all[i].deviation, all[i].allowance, general)
	}
}

func TestUncoveredArithmeticDoesNotCompile(t *testing.T) {
	onlyInCheck(t)
	s := newSuite(0)
	s.add(t, "tanh", formula(t, "tanh(x)", 1), "0,1")
	dir := s.write(t, unchanged)
	for _, compiler := range []string{
		"gcc -ffast-math", "gcc -Ofast", "gcc -funsafe-math-optimizations", "gcc -freciprocal-math",
		"gcc -ffinite-math-only", "gcc -mfpmath=387", "gcc -mfpmath=both", cortexM4 + " -ffast-math",
		"clang -ffast-math", "clang -ffast-math -fno-finite-math-only", "clang -funsafe-math-optimizations",
		"clang -freciprocal-math", "clang -m32 -mno-sse -ffreestanding",
	} {
		words := strings.Fields(compiler + " -c code.c")
		command := exec.CommandContext(t.Context(), words[0], words[1:]...)
		command.Dir = dir
		messages, err := command.CombinedOutput()
		assert.Error(t, err, compiler)
		assert.Contains(t, string(messages), "the proof", compiler)
	}
}

var kernelCall = regexp.MustCompile(`\bf\d+_(exp|expm1|sigmoid|tanh|erf|atan|log|log1p|sqrt|sin|cos|min|max|abs)\(`)

// withLibm keeps the loops of a source, and has them call libm and plain comparisons.
func withLibm(source string) string {
	const header = `#include <math.h>
#define sigmoidf(x) (1.0f / (1.0f + expf(-(x))))
#define minf(a, b) ((a) > (b) ? (b) : (a))
#define maxf(a, b) ((a) < (b) ? (b) : (a))
#define absf fabsf
`
	body := strings.LastIndex(source, "\nvoid ")
	return header + source[:body] + kernelCall.ReplaceAllString(source[body:], "${1}f(")
}

// TestSpeed prints times, and asserts nothing about them.
func TestSpeed(t *testing.T) {
	onlyInCheck(t)
	s := newSuite(2000)
	for _, name := range []string{"tanh", "sigmoid", "elu", "softplus", "gelu", "silu", "sin", "relu", "leakyrelu:0.1"} {
		for _, width := range []int{5, 32} {
			s.add(t, fmt.Sprint(name, " ", width), nettest.Gaussian(t, s.rng, []int{2, width, width, 1}, name), "[-2,2]^2")
		}
	}
	own, libm := s.write(t, unchanged), s.write(t, withLibm)
	for _, compiler := range []string{"gcc -O2", "gcc -O3", "gcc -O3 -march=native", "clang -O3"} {
		var times [2][]string
		for i, dir := range []string{own, libm} {
			execute(t, dir, compiler+" code.c driver.c -lm -o driver", nil)
			times[i] = strings.Fields(string(execute(t, dir, "./driver 15", s.input())))
			require.Len(t, times[i], len(s.subjects))
		}
		for i, next := range s.subjects {
			a, _ := strconv.ParseFloat(times[0][i], 64)
			b, _ := strconv.ParseFloat(times[1][i], 64)
			t.Logf("%-22s %-17s %6.0f ns, with libm %6.0f ns: %.2f times as fast", compiler, next.label, a, b, b/a)
		}
	}
}
