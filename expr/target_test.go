package expr

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func mustTarget(t testing.TB, s string, inputs int) *Program {
	t.Helper()
	p, err := ParseTarget(s, inputs)
	require.NoError(t, err)
	return p
}

func approximate(v Value) float64 {
	mid, _ := v.Enclosure.MidRad()
	f, _ := mid.Float64()
	return f
}

func TestTargetsMeanWhatMathematicsSays(t *testing.T) {
	x, y := 0.75, -1.5
	point := []Const{FromFloat64(x), FromFloat64(y)}
	for text, want := range map[string]float64{
		"-X^2": -x * x, "2^-x": math.Pow(2, -x), "x**y**2": math.Pow(x, y*y), "x^(1/2)": math.Sqrt(x), "y^-3": 1 / (y * y * y),
		"x1 − x_2 × π": x - y*math.Pi, "x-(y-1)": x - y + 1, "x/(y*2)": x / y / 2, "x/y*2": x / y * 2, "(-x)^2": x * x, "(x^2)^y": math.Pow(x*x, y),
		"-(x+y)": -x - y, "x*(1/3)": x / 3, "x/(1/3)": 3 * x, "x^(-1/3)": 1 / math.Cbrt(x), "(1/3)^x": math.Pow(3, -x), "x²+y²": x*x + y*y,
		"e^x*e": math.Exp(x + 1), "Ln(x)+log1p(x)+expm1(y)": math.Log(x) + math.Log1p(x) + math.Expm1(y),
		"sin(x)*cos(y)+tan(x)": math.Sin(x)*math.Cos(y) + math.Tan(x), "atan(y)+tanh(x)*erf(y)": math.Atan(y) + math.Tanh(x)*math.Erf(y),
		"min(x,y,0)*max(x,abs(y))": y * -y, "leakyrelu:0.1(y)": y / 10, "Leaky_ReLU (y, 1/10)": y / 10, "elu(y)": math.Expm1(y),
		"selu:2, 3(y)": 6 * math.Expm1(y), "clip(y,-1,1)": -1, "clip(y,-inf,-2)": -2, "max(clip:0,inf(y),-1)": 0,
		"gelu:tanh(x)": x / 2 * (1 + math.Tanh(math.Sqrt(2/math.Pi)*(x+0.044715*x*x*x))), "sigmoid(y);": 1 / (1 + math.Exp(-y)),
		"roty:3(x,y)": math.Hypot(x, y) * math.Sin(3*math.Atan2(y, x)),
	} {
		p := mustTarget(t, text, 2)
		assert.InDelta(t, want, approximate(p.At(point, 80)[0]), 1e-14, text)
		assert.InDelta(t, want, approximate(mustTarget(t, p.String(), 2).At(point, 80)[0]), 1e-14, "%s printed as %v", text, p)
	}
}

func TestWholeTargets(t *testing.T) {
	for text, want := range map[string]string{
		" LeakyReLU: 0.1 ": "leakyrelu:0.1", "relu(x)": "relu", "tanh": "tanh", "x": "identity", "identity": "identity", "GELU:tanh": "gelu:tanh",
	} {
		act, ok := mustTarget(t, text, 1).Activation()
		require.True(t, ok, text)
		assert.Equal(t, want, act.String())
	}
	_, ok := mustTarget(t, "relu(2*x)", 1).Activation()
	assert.False(t, ok)
	assert.Equal(t, "relu(x);relu(y)", mustTarget(t, "relu", 2).String())
	assert.Equal(t, "rot:-3", mustTarget(t, "ROT : −3", 2).String())
	assert.Equal(t, "x1+x4", mustTarget(t, "x+x4", 4).String())
}

func TestProgramsAreSharedAndFolded(t *testing.T) {
	var ops []Op
	for _, n := range mustTarget(t, "(x+y)*(y+x)/(1+2*3); 0*log(x+y)", 2).Nodes {
		ops = append(ops, n.Op)
	}
	assert.Equal(t, []Op{OpVar, OpVar, OpAdd, OpPowInt, OpNumber, OpDiv, OpNumber, OpActivate, OpMul}, ops)
}

func TestBadTargets(t *testing.T) {
	for text, want := range map[string]string{
		"2x": "write a product with *", "2(x+1)": "with *", "(x)(y)": "with *", "sin x": "sin(x)", "x(y+1)": "x*(...)", "xy": "x*y",
		"sqtr(x)": "did you mean sqrt?", "rellu": "did you mean relu?", "leakyrleu:0.1": "did you mean leakyrelu?", "t": "inputs are x and y",
		"z": "no variable z", "x3": "no variable x3", "x0": "no variable x0", "cos": "needs an argument", "2*relu": "needs an argument",
		"x+": "ends too early", "x+*y": `unexpected "*y"`, "sin()": `unexpected ")"`, "(x": "never closed", "x)": "never opened", " ": "empty",
		"x,y": `joined by ";"`, "|x|": "abs(x)", "x$": `unexpected "$"`, "x<1": "unexpected", "x\x00": "unexpected", "\xff": "unexpected",
		"atan2(x)": "two arguments", "pow(x,y,2)": "two arguments", "hypot(x)": "two or more", "x+atan2(0,0)": "undefined",
		"sin(x,y)": "one argument", "max(x)": "two or more", "sin:2(x)": "takes no parameter", "leakyrelu": "leakyrelu", "leakyrelu(x)": "leakyrelu",
		"leakyrelu(x,y)": "rational number", "elu:1(x,2)": "already", "rot:1.5": "whole number", "rot": "whole number", "2*rot:2": "whole target",
		"x²⁻¹": `unexpected "²⁻¹"`, "x²^3": `unexpected "²^3"`, "x⁻y": "unexpected", "x² ³": "unexpected",
		"x+1/0": "1/0 is undefined", "x+nan": "NaN", "x*inf": "finite", "x+9^9^9^9": "too large", "x^1e30": "too large", "x*1e99999": "limit",
	} {
		_, err := ParseTarget(text, 2)
		assert.ErrorContains(t, err, want, text)
	}
	_, err := ParseTarget("rot:2", 3)
	assert.ErrorContains(t, err, "2 inputs, not 3")
}

func TestLimits(t *testing.T) {
	for _, nest := range []func(int) string{
		func(n int) string { return strings.Repeat("(", n) + "x" + strings.Repeat(")", n) },
		func(n int) string { return strings.Repeat("1+sin(", n) + "x" + strings.Repeat(")", n) },
		func(n int) string { return strings.Repeat("-", n) + "x" },
		func(n int) string { return strings.Repeat("x^", n) + "x" },
	} {
		mustTarget(t, mustTarget(t, nest(MaxNesting), 1).String(), 1)
		_, err := ParseTarget(nest(MaxNesting+1), 1)
		assert.ErrorIs(t, err, errNesting)
	}
	_, err := ParseTarget(strings.Repeat("x+", MaxLength)+"x", 1)
	assert.ErrorContains(t, err, "longer than")

	long := strings.Repeat("x+", 9_999) + "x"
	p := mustTarget(t, long, 1)
	assert.Equal(t, long, p.String())
	assert.Equal(t, "1000", p.At([]Const{mustConst(t, "0.1")}, 64)[0].Exact.RatString())
}

func BenchmarkFirstTarget(b *testing.B) {
	for b.Loop() {
		_, err := parse(lazyParser[expressions]()(), "exp(-(x1^2+x2^2))*cos(x3)+x1*x4")
		require.NoError(b, err)
	}
}
