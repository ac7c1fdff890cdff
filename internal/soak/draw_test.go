package soak

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/network"
)

var (
	linear = []string{"identity", "relu", "leakyrelu:0.1", "leakyrelu:-2", "hardtanh", "relu6", "clip:-0.1,inf", "clip:-1/3,1/2"}
	// common are the activations that the Arb baseline has too.
	common    = []string{"relu", "leakyrelu:0.2", "elu:1", "elu:1.7", "celu:0.3", "selu:1.05,1.67", "softplus:1", "softplus:3", "tanh", "sigmoid"}
	variables = []string{"x1", "x2", "x3", "x4", "x5", "x6"}
)

// source draws the parts of a problem.
type source struct {
	*rand.Rand
	t *testing.T
}

func (s source) pick(choices ...string) string { return nettest.Pick(s.Rand, choices...) }
func (s source) oneIn(n int) bool              { return s.IntN(n) == 0 }

// between is uniform, and includes both ends.
func (s source) between(low, high int) int { return low + s.IntN(high-low+1) }

// few is from 1 to most, each half as likely as the one before.
func (s source) few(most int) int {
	n := 1
	for n < most && s.oneIn(2) {
		n++
	}
	return n
}

// depth is from 4 to 1,000, and mostly small.
func (s source) depth() int { return min(int(4*math.Pow(300, math.Pow(s.Float64(), 2))), 1000) }

func (s source) constant(format string, args ...any) expr.Const {
	c, err := expr.ParseConst(fmt.Sprintf(format, args...))
	require.NoError(s.t, err)
	return c
}

// number is of ordinary size: a float64, a short decimal or a fraction.
func (s source) number() expr.Const {
	switch s.IntN(4) {
	case 0:
		return s.constant("%.2f", s.NormFloat64())
	case 1:
		return s.constant("%d/%d", s.between(-9, 9), s.between(3, 9))
	}
	return expr.FromFloat64(s.NormFloat64())
}

// coarse numbers put kinks on the edges and the middles of boxes, and on one another.
func (s source) coarse() expr.Const {
	return s.constant("%s", s.pick("0", "0", "1", "1", "-1", "-1", "2", "-2", "1/2", "-1/2", "1/4", "-1/3"))
}

// scaled is about 10^exponent.
func (s source) scaled(exponent int) expr.Const {
	return s.constant("%.4fe%d", s.NormFloat64(), exponent)
}

// exponent is from -300 to 300, and often where a product leaves the range of float64.
func (s source) exponent() int {
	size := []int{s.IntN(301), s.IntN(301), s.IntN(20), s.between(145, 165), 300}[s.IntN(5)]
	return size * (2*s.IntN(2) - 1)
}

// extreme is of any size, subnormal and beyond included.
func (s source) extreme() expr.Const {
	switch s.IntN(6) {
	case 0:
		return expr.FromFloat64(float64(s.between(-99, 99)<<s.IntN(24)) * math.SmallestNonzeroFloat64)
	case 1:
		return s.scaled(s.between(-330, -305))
	case 2:
		return s.scaled(s.exponent())
	}
	return s.number()
}

// sizes runs from the inputs to the outputs.
func (s source) sizes(inputs, depth, width, outputs int) []int {
	sizes := []int{inputs}
	for range depth {
		sizes = append(sizes, s.between(1, width))
	}
	return append(sizes, outputs)
}

// entry gives a layer's weight in a row and column, or its bias if the column is negative.
type entry func(layer, row, column int) expr.Const

func each(draw func() expr.Const) entry { return func(_, _, _ int) expr.Const { return draw() } }

// network mostly has one activation for each layer, and none on the last.
func (s source) network(sizes []int, activations []string, draw entry) *network.Network {
	layers, mixed := make([]network.Layer, len(sizes)-1), s.oneIn(5)
	for i := range layers {
		l := &layers[i]
		l.Inputs, l.Outputs = sizes[i], sizes[i+1]
		for row := range l.Outputs {
			for column := range l.Inputs {
				l.Weights = append(l.Weights, draw(i, row, column))
			}
			l.Bias = append(l.Bias, draw(i, row, -1))
			if row == 0 || mixed {
				a, err := activation.Parse(s.pick(activations...))
				require.NoError(s.t, err)
				l.Activations = append(l.Activations, a)
			}
		}
	}
	if !s.oneIn(5) {
		layers[len(layers)-1].Activations = []activation.Activation{{}}
	}
	net, err := network.New(layers)
	require.NoError(s.t, err)
	return net
}

// Shapes of formulas, in which each @ is an operand. All are defined everywhere.
var (
	linearShapes = []string{"@+@", "@-@", "@/3", "-2*@", "@+0.1", "abs(@)", "relu(@)", "min(@,@)", "max(@,1/2)", "hardtanh(@)"}
	commonShapes = []string{"@+@", "@-@", "@*@", "@/3", "@^2", "sin(3*@)", "cos(@)", "exp(-@^2)", "log(1+@^2)", "sqrt(2+sin(@))", "1/(1+@^2)", "tanh(@)", "abs(@)"}
	allShapes    = append([]string{
		"atan(@)", "erf(@)", "expm1(cos(@))", "log1p(abs(@))", "sqrt(abs(@))", "tan(sin(@))", "(2+cos(@))^sin(@)", "abs(@)^1.5", "@^3",
		"(1+@^2)^-2", "min(@,@)", "max(@,@)", "pi*@", "gelu(@)", "elu(@)", "softplus(@)", "sigmoid(@)",
		"sinh(sin(@))", "cosh(cos(@))", "asin(sin(@))", "acos(softsign(@))", "asinh(@)", "acosh(1+@^2)", "atanh(sin(@)/2)",
		"log2(1+@^2)", "cbrt(@)", "erfc(@)", "sinc(@)", "hypot(@,@)", "atan2(@,2+sin(@))", "silu(@)", "mish(@)", "hardswish(@)",
	}, commonShapes...)
)

func (s source) formula(shapes []string, inputs, nesting int) string {
	if nesting == 0 {
		return s.pick(variables[:inputs]...)
	}
	text := s.pick(shapes...)
	for range strings.Count(text, "@") {
		text = strings.Replace(text, "@", "("+s.formula(shapes, inputs, s.IntN(nesting))+")", 1)
	}
	return text
}

// joined draws n texts.
func joined(n int, separator string, draw func() string) string {
	texts := make([]string, n)
	for i := range texts {
		texts[i] = draw()
	}
	return strings.Join(texts, separator)
}

// formulas is a target with one for each output.
func (s source) formulas(shapes []string, net graph.Function) string {
	return joined(net.Outputs(), ";", func() string { return s.formula(shapes, net.Inputs(), s.IntN(4)) })
}

// side is of ordinary size, or with one chance in three far shorter.
func (s source) side() string {
	low, length := s.between(-2000, 1000), s.between(1, 3000)
	if s.oneIn(3) {
		zeros := s.between(1, 14)
		return fmt.Sprintf("[%de-3,%de-%d]", low, int64(low)*int64(math.Pow10(zeros))+int64(length), 3+zeros)
	}
	return fmt.Sprintf("[%de-3,%de-3]", low, low+length)
}

// farSide has an end that is irrational, huge or tiny, and often past the range of float64.
func (s source) farSide() string {
	end := s.pick("exp(100)", "exp(88)", "pi*1e38", "sqrt(2)*1e300", "exp(1000)",
		"1e39", "1e400", "exp(-100)", "pi*1e-400", "sqrt(2)")
	return strings.ReplaceAll(s.pick("[0,@]", "[-@,0]", "[-@,@]", "[@,2*@]", "[-@,1/3]", "[-@,-@/3]", "[@,@]"), "@", end)
}

func (s source) farSideOrHalfLine() string {
	if s.oneIn(4) {
		return s.pick("[-exp(100),inf)", "(-inf,exp(100)]", "[exp(100),inf)",
			"(-inf,-pi*1e38]", "[exp(-100),inf)", "(-inf,pi]")
	}
	return s.farSide()
}

func (s source) box(inputs int) string { return joined(inputs, "x", s.side) }

func (s source) coarseBox(inputs int) string {
	return joined(inputs, "x", func() string {
		return s.pick("[-1,1]", "[0,1]", "[-1,0]", "[-2,2]", "[0,6]", "[1/2,1]", "[-1/3,1/3]", "[0,0]", "[1,1]")
	})
}

func (s source) halfLineOrLine() string {
	return s.pick("(-inf,inf)", "[0,inf)", "(-inf,0]", "[-9,inf)", "(-inf,1/3]", "[1e6,inf)")
}
