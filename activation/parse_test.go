package activation

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func parse(t testing.TB, s string) Activation {
	t.Helper()
	a, err := Parse(s)
	require.NoError(t, err)
	return a
}

func TestParseGivesACanonicalSpelling(t *testing.T) {
	for text, want := range map[string]string{
		"Identity": "identity", "linear": "identity", " ReLU\r\n": "relu", "leaky_relu : 1/4": "leakyrelu:0.25",
		"Leaky ReLU:−2": "leakyrelu:-2", "leaky-relu:0": "leakyrelu:0", "leakyrelu:1/3": "leakyrelu:1/3",
		"elu": "elu:1", "celu": "celu:1", "softplus": "softplus:1", "elu:5.2E21": "elu:5.2e21", "SELU:2, 3": "selu:2,3",
		"selu":      "selu:1.0507009873554804934193349852946,1.6732632423543772848170429916717",
		"hard_tanh": "hardtanh", "ReLU6": "relu6", "GELU: Tanh": "gelu:tanh", "gelu": "gelu", "logistic": "sigmoid",
		"Swish": "silu", "Hard_Swish": "hardswish",
		"clip:-Inf, 2": "clip:-inf,2", "clip:0,+∞": "clip:0,inf", "clip:1,1": "clip:1,1",
	} {
		a := parse(t, text)
		assert.Equal(t, want, a.String())
		assert.True(t, a.Equal(parse(t, want)), text)
	}
}

func TestParseNamesTheCause(t *testing.T) {
	for text, cause := range map[string]string{
		"leakyrelu": "as in leakyrelu:0.1", "clip": "two parameters", "selu:1": "two parameters", "elu:1,5": "one parameter",
		"relu:1": "no parameter", "elu:0": "positive", "celu:-1": "positive", "selu:1,0": "positive", "softplus:-0": "positive",
		"elu:": "not a number", "elu:inf": "not a number", "elu:NaN": "not a number", "clip:inf,inf": "not a number",
		"clip:2,1": "reversed", "gelu:erf": "gelu:tanh", "sigmiod": "did you mean sigmoid?", "leakyrleu:0.1": "did you mean leakyrelu?",
		"ELU(0.5)": "value at a point, so write elu:0.5", "nn.LeakyReLU(negative_slope=0.2)": "write leakyrelu:0.2", "ReLU()": "write relu",
		"nn.Tanh": "prefix", "GELU(approximate='tanh')": "write gelu:tanh", "Hardtanh(-2,2)": "write clip:-2,2",
		"log": "log is not an activation", "tanh'": "unknown activation",
		"softmax": "use one of identity, relu", "": "unknown activation", "-relu": "unknown activation",
	} {
		_, err := Parse(text)
		assert.ErrorContains(t, err, cause, text)
	}
}

func TestParseFamily(t *testing.T) {
	for text, fixed := range map[string]bool{"elu": false, "leakyrelu": false, "selu": false, "elu:1": true, "relu": true, "gelu:tanh": true} {
		f, err := ParseFamily(text)
		require.NoError(t, err)
		assert.Equal(t, fixed, f.Fixed != nil, text)
		assert.Equal(t, text, f.String())
	}
	_, err := ParseFamily("elu:0")
	assert.ErrorContains(t, err, "positive")
}

func TestNewCopiesAndChecksItsParameters(t *testing.T) {
	beta := big.NewRat(1, 2)
	a, err := New(ELU, beta)
	require.NoError(t, err)
	beta.SetInt64(7)
	assert.Equal(t, "elu:0.5", a.String())

	_, err = New(ELU, nil)
	assert.ErrorContains(t, err, "one parameter")
	_, err = New(Kind(len(descriptors)))
	assert.ErrorContains(t, err, "no activation")
}

func TestEqualTellsActivationsApart(t *testing.T) {
	for s := range formulas {
		for other := range formulas {
			assert.Equal(t, s == other, parse(t, s).Equal(parse(t, other)), "%s %s", s, other)
		}
	}
}
