package c99_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/c99"
	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/supnorm"
)

const warnings = " -Wall -Wextra -pedantic -Werror"

// subject is a network with its code, and points at which to run that.
type subject struct {
	label, source string
	net           graph.Function
	domain        *expr.Domain
	points        [][]float64
}

// suite is the subjects of one program. The function of subject i is named fi.
type suite struct {
	rng      *rand.Rand
	points   int
	subjects []subject
}

func newSuite(points int) *suite { return &suite{rng: rand.New(rand.NewPCG(19, 99)), points: points} }

func (s *suite) add(t *testing.T, label string, net graph.Function, domain string) {
	source, err := c99.Source(net, fmt.Sprint("f", len(s.subjects)), "*/ ??/\n#error \\")
	require.NoError(t, err, label)
	next := subject{label: label, source: string(source), net: net, domain: nettest.Domain(t, domain)}
	for range s.points {
		next.points = append(next.points, nettest.Sample(s.rng, next.domain))
	}
	s.subjects = append(s.subjects, next)
}

// addEveryKind has each activation, function and operation that can be written.
func (s *suite) addEveryKind(t *testing.T, randomGraphs int) {
	others := []string{"leakyrelu:0.1", "elu:0.3", "celu:0.7", "softplus:3", "clip:-0.1,0.7"}
	for _, name := range slices.Concat(activation.Names(), others) {
		if _, err := activation.Parse(name); err == nil {
			s.add(t, name, nettest.Gaussian(t, s.rng, []int{2, 3, 2}, name), "[-3,3]^2")
		}
	}
	for _, name := range activation.ElementaryNames() {
		switch name {
		case "cbrt", "sinc":
		case "acosh":
			s.add(t, name, formula(t, "acosh(x)", 1), "1.1,9")
		default:
			s.add(t, name, formula(t, name+"(x)", 1), "0.1,0.9")
		}
	}
	for _, text := range []string{
		"x^y; x^-3; y^0; y^5", "min(x,y); max(x,pi); -x; 3", "x*y - y*x + x/y - 0.1*x", "0*x+y/3",
	} {
		s.add(t, text, formula(t, text, 2), "[0.5,2]^2")
	}
	b := graph.NewBuilder(4)
	mixed := []activation.Activation{
		activation.Of(activation.SiLU), activation.Of(activation.SiLU), activation.Of(activation.Abs), {},
	}
	e := b.Entries(b.Apply(b.Input(), mixed...))
	s.add(t, "mixed", b.Finish(e[3], e[0], graph.Entry{Index: 2}, e[2], e[1], e[0]), "[-2,2]^4")
	for i := range randomGraphs {
		s.add(t, fmt.Sprint("graph ", i), nettest.RandomGraph(s.rng, 2, 2, 8, true), "[-1,1]^2")
	}
}

func (s *suite) addBenchmark(t *testing.T, name, domain string) {
	net, err := network.ReadFunction("../bench/nets/" + name + ".json")
	require.NoError(t, err)
	s.add(t, name, net, fmt.Sprintf("[%s]^%d", domain, net.Inputs()))
}

// write makes a folder with code.c, which has every source as edit leaves it, and with the driver.
func (s *suite) write(t *testing.T, edit func(source string) string) (dir string) {
	var code, list strings.Builder
	for i, next := range s.subjects {
		code.WriteString(edit(next.source))
		fmt.Fprintf(&list, "NETWORK(f%d, %d, %d, %d)\n", i, next.net.Inputs(), next.net.Outputs(), s.points)
	}
	driver, err := os.ReadFile("testdata/driver.c")
	require.NoError(t, err)
	dir = t.TempDir()
	files := map[string]string{"code.c": code.String(), "networks.h": list.String(), "driver.c": string(driver)}
	for name, text := range files {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	return dir
}

func unchanged(source string) string { return source }

func (s *suite) input() (data []byte) {
	for _, next := range s.subjects {
		for _, x := range slices.Concat(next.points...) {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(float32(x)))
		}
	}
	return data
}

// execute runs a command line, which has no quotes, and returns its standard output.
func execute(t *testing.T, dir, line string, input []byte) []byte {
	words := strings.Fields(line)
	command := exec.CommandContext(t.Context(), words[0], words[1:]...)
	var messages bytes.Buffer
	command.Dir, command.Stdin, command.Stderr = dir, bytes.NewReader(input), &messages
	output, err := command.Output()
	require.NoError(t, err, "%s\n%s", line, &messages)
	return output
}

// expectation encloses a subject's real outputs at its points, and has the largest deviation so far.
// An enclosure is wide only where the test of a choice is too near 0 to tell.
type expectation struct {
	outputs              [][2]float64
	allowance, deviation float64
}

func (s *suite) expectations(t *testing.T) []expectation {
	const prec = 96
	all := make([]expectation, len(s.subjects))
	for i, next := range s.subjects {
		allowance, err := supnorm.AllowanceIn(t.Context(), certificate.C99, next.domain, next.net)
		require.NoError(t, err, next.label)
		require.NotNil(t, allowance.Bound, next.label)
		all[i].allowance, _ = allowance.Bound.Float64()
		for _, point := range next.points {
			var box []*interval.Interval
			for _, x := range point {
				box = append(box, interval.New(prec).SetFloat64(x))
			}
			for _, y := range next.net.Enclose(box, prec) {
				low, _ := y.Lo().Float64()
				high, _ := y.Hi().Float64()
				all[i].outputs = append(all[i].outputs, [2]float64{low, high})
			}
		}
	}
	return all
}

func (s *suite) holdInside(t *testing.T, all []expectation, output []byte) {
	reader := bytes.NewReader(output)
	for i := range all {
		got := make([]float32, len(all[i].outputs))
		require.NoError(t, binary.Read(reader, binary.LittleEndian, got))
		deviation := 0.0
		for k, want := range all[i].outputs {
			deviation = max(deviation, want[0]-float64(got[k]), float64(got[k])-want[1])
		}
		assert.True(t, deviation <= all[i].allowance, "%s: %g exceeds %g",
			s.subjects[i].label, deviation, all[i].allowance)
		all[i].deviation = max(all[i].deviation, deviation)
	}
}

func TestCodeStaysWithinItsAllowance(t *testing.T) {
	if _, err := exec.LookPath("cc"); err != nil {
		t.Skip("there is no C compiler named cc")
	}
	s := newSuite(40)
	s.addEveryKind(t, 3)
	dir := s.write(t, unchanged)
	execute(t, dir, "cc -std=c99 code.c driver.c -o driver"+warnings, nil)
	s.holdInside(t, s.expectations(t), execute(t, dir, filepath.Join(dir, "driver"), s.input()))
}
